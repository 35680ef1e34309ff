"""The HTML report's pictures of samples, cores, intervals and steps."""

import os
import re

import pytest

from harness import ROOT, line_of, mpiexec, program
from pages import Sample, seconds_in, window, write_page
from users import Finger, Keyboard

pytest_plugins = ["pages"]
pytestmark = [pytest.mark.once, pytest.mark.any_browser]

SHARES = "sampling/shares.c"


@pytest.fixture(scope="module")
def stalled(module_box):
    """Of 100 steps on two ranks that share one CPU, rank 1 stalls in the 37th for a second."""
    planted = program("planted/over_time.c", relink=True)
    pinned = "taskset", "-c", min(os.sched_getaffinity(0))
    report = module_box.profile(mpiexec(2, *pinned, planted, "slow_step"), "--trace",
                                "--step", "step")
    return Sample(report, write_page(module_box, name="stalled.html"), module_box)


@pytest.fixture(params=[Finger, Keyboard])
def user(request, open_page, stalled):
    return request.param(open_page(stalled.file, screen=request.param.screen))


def column_heights(page, label):
    return page.script("""
        return [...document.querySelectorAll(`[aria-label='${arguments[0]}'] .bin`)].map(bin =>
          [...bin.querySelectorAll('rect')].reduce((sum, bar) => sum + bar.height.baseVal.value, 0)
        )""", label)


def test_the_columns_over_time_have_the_json_s_figures(open_page, stalled):
    page, report = open_page(stalled.file), stalled.report
    for label, values, top in [
            ("Share in MPI over time", [row["mpi_share"] for row in report["intervals"]], 1),
            ("Memory over time", [row["memory"] or 0 for row in report["intervals"]], None),
            ("Time of each step", [row["seconds"] / row["count"] for row in report["steps"]],
             max(row["longest_seconds"] for row in report["steps"]))]:
        assert column_heights(page, label) == pytest.approx(
            [120 * value / (top or max(values)) for value in values], abs=0.1)


def test_file_traffic_is_drawn_when_it_happened(open_page, box):
    report = box.profile(mpiexec(1, program("planted/writer.f90")))
    written = [row["bytes_read"] + row["bytes_written"] for row in report["intervals"]]
    assert column_heights(open_page(write_page(box)), "File traffic over time") == pytest.approx(
        [120 * each / max(written) for each in written], abs=0.1)


def test_the_steps_are_read_out_from_the_longest_on(user):
    longest = user.page.find("#steps .readout").text
    assert re.match(r"Step 37: |Steps .* the longest is step 37,", longest)
    assert seconds_in(longest)[0] >= 1
    assert re.match(r"Step 1: |Steps 1\u2013", user.read_cell("#steps", 0, 100))
    assert user.page.script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_slow_step_leads_to_its_stretch_of_the_timeline(user, stalled):
    step = stalled.report["slow_steps"][0]
    user.press("#slow_steps .moment", "in the timeline")
    readout = user.page.find("#timeline .readout").text
    assert re.match(r"rank 1: outside MPI, .* before MPI_Barrier at over_time.c", readout)
    assert 1 <= seconds_in(readout)[0] <= 1.01 * step["seconds"]
    left, right = window(user.page)
    assert left < seconds_in(readout)[1] < right - 1


def test_ranks_that_share_a_cpu_are_marked(open_page, stalled):
    page, cpu = open_page(stalled.file), min(os.sched_getaffinity(0))
    assert [page.find(f"#cores path.{look}").get_attribute("d").count("M")
            for look in ("computing", "queued")] == [0, 2]
    assert re.fullmatch(rf"rank 0 has 1 busy thread on CPUs {cpu}, .* CPU {cpu} has 2 .*",
                        page.find("#cores .readout").text)


def test_stacks_are_a_flame_graph_and_a_line_opens_to_its_source(open_page, box):
    built = program(SHARES, flags=["-O1", "-fopenmp"], relink=True)
    report = box.profile(mpiexec(1, built, "plain"), "--sample", "stacks")
    page = open_page(write_page(box))
    within = [stack["seconds"] for stack in report["stacks"] if "dynamics" in stack["frames"]]
    share = sum(within) / sum(stack["seconds"] for stack in report["stacks"])
    frame = page.labelled("#routines .box", "dynamics")
    assert frame.size["width"] / page.find("#routines .boxes").size["width"] == \
        pytest.approx(share, abs=0.005)
    frame.click()
    assert f"{share:.1%} of the work" in page.find("#routines .readout").text
    line = line_of(SHARES, "/* advection */")
    page.labelled("#lines .disclose", f"shares.c:{line} ").click()
    assert "advection" in page.find(f"#lines mark[data-line='{line}']").text


def test_a_section_without_data_is_a_line_that_names_its_setting(open_page, box):
    old = write_page(box, ROOT / "tests/mpi/fixtures/version-1/traced.pack", "--no-trace")
    page = open_page(old)
    lines = " ".join(page.texts(".absent"))
    assert all(setting in lines for setting in ("--sample on", "--step REGION", "--trace"))
    assert not any(page.find(name).is_displayed() for name in ("#cores", "#steps", "#timeline"))
    assert page.texts("#ranks .legend > span")[0] == "outside MPI"
