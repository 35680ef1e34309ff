"""The HTML report under axe-core, and on paper. `.ci/run browsers` runs this."""

import base64
import os
from pathlib import Path

import pytest

from browser import DESKTOP, PHONE
from harness import BUILD, ROOT
from pages import write_page

pytest_plugins = ["pages"]

SERIOUS_FAULTS = """
const done = arguments[0];
axe.run({resultTypes: ['violations']}).then(({violations}) => done(violations
  .filter(({impact}) => ['serious', 'critical'].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)));
"""


def serious_faults(page):
    page.script(Path(os.environ["TEST_AXE"]).read_text())
    return page.driver.execute_async_script(SERIOUS_FAULTS)


def test_the_checker_would_find_a_fault(page):
    page.script("document.body.replaceChildren(document.createElement('button'))")
    assert any(fault.startswith("button-name") for fault in serious_faults(page))


@pytest.mark.parametrize("screen, scheme", [(PHONE, "dark"), (DESKTOP, "light")])
def test_no_page_has_a_serious_fault(open_page, ring, box, screen, scheme):
    killed = write_page(box, ROOT / "tests/mpi/fixtures/version-1/killed.pack")
    for file in ring.file, killed:
        page = open_page(file, screen=screen)
        page.prefer(scheme)
        page.script("document.querySelector('.disclose')?.click()")
        page.settle()
        assert serious_faults(page) == []


def test_on_paper_headings_repeat_and_a_filter_is_stated(open_page, box):
    box.run([BUILD / "bin/simulate_run", ".", 400])
    page = open_page(write_page(box))
    page.find("#ranks input").send_keys("atmosphere")
    page.labelled("#ranks .more button", "Show").click()
    page.script("document.querySelectorAll('section:not(#ranks)').forEach(each => each.remove())")
    paper = page.driver.execute_cdp_cmd("Page.printToPDF", {})["data"]
    (box.path / "paper.pdf").write_bytes(base64.b64decode(paper))
    sheets = box.run(["pdftotext", "-layout", "paper.pdf", "-"]).stdout.split("\f")
    with_ranks = [sheet for sheet in sheets if "finished" in sheet and "(atmosphere" in sheet]
    assert len(with_ranks) > 1 and all("Outside MPI" in sheet for sheet in with_ranks)
    assert "The filter \u201catmosphere\u201d keeps" in "".join(sheets)
