"""The HTML report, in a real browser. The page does not depend on the MPI."""

import json
import os
import re
import shutil

import pytest
from selenium.webdriver import ActionChains, Keys

from browser import Chromium
from harness import BUILD, PROGRAMS, ROOT, line_of, mpiexec, program, wait_until
from pages import RING, color, pixels, seconds_in, write_page

pytest_plugins = ["pages"]
pytestmark = pytest.mark.once

FIXTURES = ROOT / "tests/mpi/fixtures/version-1"
MARKUP = "</script><b>x"


def close_to(value):
    return pytest.approx(value, rel=1e-6, abs=1e-9)


@pytest.mark.any_browser
def test_the_browser_would_show_an_error_and_a_request(browser, tmp_path):
    (tmp_path / "bad.html").write_text('<img src="absent.png"><script>absent()</script>')
    browser.open(tmp_path / "bad.html")
    assert any("absent is not defined" in line for line in browser.console())
    if isinstance(browser, Chromium):
        assert (tmp_path / "absent.png").as_uri() in browser.requests()


def test_the_sections_come_in_order(page):
    # A program that only sleeps may or may not have a sample.
    assert [title for title in page.texts("section:not([hidden]) h2")
            if not title.startswith(("Routines", "Lines"))] == [
        "Findings", "Time per rank", "Ranks on cores", "Components", "Regions", "Functions",
        "Call sites", "Who talks to whom", "Message sizes", "Intervals", "Ranks over time",
        "Wait states", "Waits by region",
        "Waits in all", "Critical path", "Path by region", "Path by rank",
        *["Warnings"] * bool(page.texts("#warnings li")), "About the run", "Settings"]
    page.script("document.querySelector('#settings .more button').click()")
    assert {"Setting": "trace", "Value": "on"} in page.table("settings")


def test_the_headline_is_the_json_s(page, ring):
    figures = dict(zip(page.texts("#figures .note"), page.texts("#figures b")))
    efficiency = ring.report["efficiency"]
    assert seconds_in(figures["run time"]) == [pytest.approx(ring.report["run"]["seconds"], 0.01)]
    assert figures["load balance"] == f"{efficiency['load_balance']:.1%}"
    assert figures["parallel efficiency"] == f"{efficiency['parallel']:.1%}"


def test_the_figures_that_sort_the_tables_are_the_json_s(page, ring):
    report, ranks = ring.report, ring.report["run"]["ranks"]
    assert {row["Function"]: (row["Calls"], row["Per rank"] or 0, row["Sent"] or 0)
            for row in page.table("calls")} == {
        row["function"]: (row["calls"], close_to(row["seconds"] / ranks), row["bytes_sent"])
        for row in report["calls"]}
    assert [(row["Region"], row["Calls"], row["Least"], row["Most"], row["on rank 2"])
            for row in page.table("regions")] == [
        (f"{row['component']}: {'/'.join(row['path'])}", row["calls"], close_to(row["min_seconds"]),
         close_to(row["max_seconds"]), row["max_rank"]) for row in report["regions"]]


def text_tables(text):
    """Each block of lines as rows of cells, with the lines of callers joined to their site."""
    blocks = re.sub(r"\n +from ", " < ", text).split("\n\n")
    return [[re.split("  +", line.strip()) for line in block.splitlines()] for block in blocks]


def page_tables(page):
    """The same for each table of the page, with all its rows."""
    return page.script("""
        for (const more of document.querySelectorAll('.table .more button')) more.click();
        return [...document.querySelectorAll('table')].map(table =>
          [...table.rows].filter(row => !row.matches('.detail')).map(row =>
            [...row.cells].map(cell => cell.firstChild.textContent)));""")


def check_against_text(page, text):
    # The text's sketch of the course stands for the page's charts.
    blocks = [rows for rows in text_tables(text) if rows[0][-1] != "Course, from"]
    first = next(index for index, rows in enumerate(blocks) if len(rows[0]) > 1)
    *tables, (_, *figures), _ = blocks[first:]
    shown = [rows for rows in page_tables(page) if rows[0][0] != "Who"]
    for rows in shown:
        # The text indents a region under its parent, where the page gives the whole path.
        if rows[0][:2] == ["Region", "Per rank"]:
            for row in rows:
                row[0] = re.split(r"(?<!<)/", row[0])[-1]

    def contents(tables):
        return sorted([sorted(filter(None, row)) for row in rows] for rows in tables)

    assert len(tables) >= 6 and contents(shown) == contents(tables)
    facts = list(map(list, zip(page.texts("#about dt"), page.texts("#about dd"))))
    assert facts[:-1] == figures
    assert all(list(pair) in figures
               for pair in zip(page.texts("#figures .note"), page.texts("#figures b")))


@pytest.mark.any_browser
def test_every_table_and_figure_reads_as_in_the_text_report(page, ring):
    check_against_text(page, ring.box.mpitap("report", "--all").stdout)


@pytest.mark.parametrize("name", ["traced", "killed", "threaded", "coupled"])
def test_that_holds_for_every_kind_of_run(open_page, box, name):
    run = FIXTURES / f"{name}.pack"
    check_against_text(open_page(write_page(box, run)), box.mpitap("report", "--all", run).stdout)


def test_the_charts_round_as_the_tables_do(page):
    assert page.script("return [320000, 3200, 1023, 1048500].map(formatBytes)") == [
        "312\u00a0KiB", "3.12\u00a0KiB", "1023\u00a0B", "1.00\u00a0MiB"]
    assert page.script("return formatShare(0.0625)") == "6.2%"


def test_start_up_does_not_head_the_call_sites(page):
    assert {row["Function"] for row in page.table("sites")[-2:]} == {"MPI_Init", "MPI_Finalize"}


def test_a_program_without_lines_gets_the_advice_of_the_text(open_page, box):
    bare = box.path / "bare"
    box.run(["strip", "--strip-debug", "-o", bare, program(RING, relink=True, name="ring")])
    box.profile(mpiexec(1, bare, 0))
    advice = "Build the program with -g to see its files and lines."
    assert advice in box.mpitap("report").stdout
    assert advice in open_page(write_page(box)).find("#caveats").text


def test_the_columns_of_the_ranks_are_as_tall_as_their_times(page, ring):
    heights = page.script("return [...document.querySelectorAll('#ranks .bin')].map(bin =>"
                          "[...bin.children].map(part => part.height.baseVal.value))")
    ranks = ring.report["ranks"]
    scale = max(map(sum, heights)) / max(rank["seconds"] for rank in ranks)
    parts = "computing_seconds", "queued_outside_seconds", "blocked_outside_seconds", "mpi_seconds"
    assert [[*outside, waiting + communicating] for *outside, waiting, communicating in heights] \
        == [pytest.approx([scale * rank[part] for part in parts], abs=0.01) for rank in ranks]
    assert page.texts("#ranks .borders text") == ["ring", "<img src=x>"]
    assert page.texts("#ranks .axes .title")[0] == "World rank"
    assert re.fullmatch(r"Time \(m?s\)", page.texts("#ranks .axes .title")[1])


@pytest.mark.any_browser
def test_markup_in_names_and_source_stays_text(page):
    assert MARKUP in page.texts("#regions .box .name")
    assert f"ring: step/{MARKUP}" in [row["Region"] for row in page.table("regions")]
    assert page.script("return document.title").startswith("ring + <img src=x> on 3 ranks")
    assert any("</script><i>source" in line for line in page.texts("#sites pre span"))
    assert page.texts("img, i, .box b, td b") == []


def test_tables_sort_both_ways_by_click_and_by_key(page):
    heading = page.labelled("#calls th button", "Calls")
    heading.click()
    calls = [row["Calls"] for row in page.table("calls")]
    assert calls == sorted(calls, reverse=True) and calls[0] == 6 and calls[-1] == 3
    heading.send_keys(Keys.ENTER)
    assert [row["Calls"] for row in page.table("calls")] == calls[::-1]
    assert page.texts("#calls th[aria-sort=ascending]") == ["Calls"]
    page.labelled("#calls th button", "Function").click()
    names = [row["Function"] for row in page.table("calls")]
    assert names == sorted(names, key=str.lower)


def test_tables_filter_by_every_word_in_any_case(page, ring):
    field = page.labelled("#sites input", "")
    field.send_keys("PASS_ON")
    assert {row["Function"] for row in page.table("sites")} == {"MPI_Isend", "MPI_Recv", "MPI_Wait"}
    field.send_keys(" recv")
    assert [row["Function"] for row in page.table("sites")] == ["MPI_Recv"]
    assert f"keeps 1 of {len(ring.report['sites'])} rows." in page.find("#sites").text
    field.send_keys(" (.*")
    assert page.table("sites") == []


def test_a_site_opens_to_its_source_line(page):
    line = line_of(RING, "MPI_Recv(")
    marked = page.find(f"#sites mark[data-line='{line}']")
    assert not marked.is_displayed()
    page.labelled("#sites .disclose", f"ring.c:{line} ").click()
    assert marked.text.strip().startswith("MPI_Recv(in,")


def test_source_can_be_left_out(open_page, ring):
    file = write_page(ring.box, "--no-source", name="bare.html")
    assert "sizeof in" in ring.file.read_text() and "sizeof in" not in file.read_text()
    assert len(open_page(file).table("sites")) == len(ring.report["sites"])


def test_source_that_was_edited_is_marked_and_missing_source_is_not_shown(open_page, box):
    source = shutil.copy(PROGRAMS / RING, box.path)
    built = program(source, relink=True)
    box.profile(mpiexec(1, built, 0))
    os.utime(source, (0, built.stat().st_mtime))
    page = open_page(write_page(box))
    assert page.texts("#sites pre") and page.texts("#sites .alert") == []
    os.utime(source, (0, built.stat().st_mtime + 3600))
    assert "is newer than the program" in open_page(write_page(box)).texts("#sites .alert")[0]
    os.remove(source)
    assert open_page(write_page(box)).texts("#sites pre") == []


def box_widths(page):
    """Of the first flame graph, as shares of its width."""
    return dict(page.script("const boxes = document.querySelector('.boxes');"
                            "return [...boxes.children].map(box => [box.querySelector('.name')"
                            ".textContent, box.offsetWidth / boxes.offsetWidth])"))


@pytest.mark.any_browser
def test_the_flame_graph_zooms_by_click_and_by_key(page, ring):
    step, solve = (ring.report.region(*path, component="ring")["seconds"]
                   for path in (["step"], ["step", "solve"]))
    whole = box_widths(page)
    assert whole["solve"] / whole["step"] == pytest.approx(solve / step, abs=0.005)
    page.labelled("#regions .box", "solve").click()
    assert box_widths(page) == {"ring": 1, "step": 1, "solve": 1}
    keys = ActionChains(page.driver)
    keys.send_keys(Keys.ESCAPE).perform()
    assert box_widths(page)["solve"] == pytest.approx(solve / step, abs=0.005)
    keys.send_keys(Keys.ARROW_UP, Keys.ENTER).perform()
    assert box_widths(page) == whole


def test_the_flame_graph_shows_the_spread_over_ranks(page):
    late = page.labelled("#regions .box", "late")
    assert re.fullmatch(r"late .* \+(9\d|100)%", late.text)
    ActionChains(page.driver).move_to_element(late).perform()
    assert re.match(r"late: mean .* on rank 1 \(ring 1\) to .* on rank 0 \(ring 0\);",
                    page.find(".flame .readout").text)


def test_the_heat_map_goes_by_bytes_or_by_messages(page):
    # 0 sends 3 x 1000 bytes to 1, 1 sends 2 x 2000 to 2, and 2 sends 1 x 3000 to 0.
    hottest = color(page, "heat-3")
    cells = pixels(page, "peers")
    assert [[bool(cell[3]) for cell in row] for row in cells] == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert cells[1][2] == hottest and cells[0][1] == cells[2][0] != hottest
    page.labelled("#peers label", "messages").click()
    cells = pixels(page, "peers")
    assert cells[0][1] == hottest and cells[2][0] == color(page, "heat-0")
    assert page.find("#peers .readout").text == "rank 0 to rank 1: 3 messages, 2.93 KiB."
    page.find("#peers svg").send_keys(Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
    assert page.find("#peers .readout").text == "rank 1 to rank 2: 2 messages, 3.91 KiB."


def test_message_sizes_can_be_shown_for_one_function(page):
    page.labelled("#sizes option", "MPI_Recv").click()
    ticks = [tick.replace("\u00a0", " ") for tick in page.texts("#sizes .tick.x")]
    heights = page.script("return [...document.querySelectorAll('#sizes .size')]"
                          ".map(column => column.height.baseVal.value)")
    assert {tick: 3 * height / max(heights) for tick, height in zip(ticks, heights) if height} == \
        pytest.approx({"1 KiB": 3, "2 KiB": 2, "4 KiB": 1})


def test_each_finding_links_to_its_evidence(page, ring):
    findings = ring.report["findings"]
    for finding, text in zip(findings, page.texts("#findings li > span"), strict=True):
        assert text.startswith(finding["text"]) and "\u2193" in text
    late = [finding["kind"] for finding in findings].index("late_sender")
    page.find(f"#findings li:nth-child({late + 1}) a").click()
    assert "late_sender" in page.find("#waits tr.marked").text
    wait_until(lambda: page.script("const {top} = document.querySelector('tr.marked')"
                                   ".getBoundingClientRect(); return top > 0 && top < innerHeight"))


def test_the_theme_follows_the_system_the_button_and_paper(open_page, ring):
    page = open_page(ring.file)
    page.prefer("dark")
    wait_until(lambda: page.find("#theme").text == "Light theme")

    def look():
        return page.find("body").value_of_css_property("background-color"), pixels(page, "peers")

    dark = look()
    page.script("dispatchEvent(new Event('beforeprint'))")
    paper = look()
    assert paper[0] == "rgba(255, 255, 255, 1)" != dark[0] and paper[1] != dark[1]
    page.script("dispatchEvent(new Event('afterprint'))")
    assert look() == dark
    page.find("#theme").click()
    assert look() == paper


def test_a_killed_job_shows_where_each_rank_was(open_page, box):
    job = box.start(mpiexec(3, program(RING, relink=True, name="ring"), 0, "hang"))
    job.wait_for("slept", 3)
    # The diagnosis needs a wait of some length, and after the kill that ends at the last heartbeat.
    wait_until(lambda: all(rank["function"] and rank["seconds"] > 2.5 for rank in json.loads(
        box.mpitap("status", "--format", "json").stdout)["ranks"][:2]))
    job.kill()
    page = open_page(write_page(box))
    assert "This job did not finish: 3 ranks died." in page.find("#caveats").text
    assert "It hung" in page.find("#caveats").text
    assert "efficiency" not in page.find("#figures").text
    assert "rank 2 had not reached" in page.find("#findings .alert").text
    assert page.texts("#places .alert") == box.report()["diagnoses"]
    alone, others = page.table("places")
    assert alone["Who"] == "rank 2" and "died; was outside MPI" in alone["Where"]
    assert others["Who"] == "ranks 0-1"
    assert f"MPI_Barrier at ring.c:{line_of(RING, 'MPI_Barrier')}" in others["Where"]
    assert page.texts("#warnings li") == box.report()["warnings"]


def test_ranks_have_their_places_in_the_components_that_were_asked_for(open_page, ring):
    page = open_page(write_page(ring.box, "--components", "a=0,b=1,c=2", name="split.html"))
    cells = page.texts("#regions td.rank") + page.texts("#sites td.rank")
    assert {cell for cell in cells if "(" in cell} == {"0 (a 0)", "1 (b 0)", "2 (c 0)"}


def test_the_cost_is_given_as_an_estimate(page, ring):
    [cost] = re.findall(r"mpitap's estimated cost\s+<?([\d.]+)%", page.find("#about").text)
    assert float(cost) == pytest.approx(100 * ring.report["run"]["cost_share"], abs=0.1)


def test_a_choice_of_ranks_is_said(open_page, ring):
    page = open_page(write_page(ring.box, "--ranks", "1", name="one.html"))
    assert "The figures cover 1 of 3 ranks." in page.find("#caveats").text
    assert len(page.texts("#ranks .bin")) == 1


def test_one_slow_rank_shows_among_many(open_page, box):
    box.run([BUILD / "bin/simulate_run", ".", 400])
    page = open_page(write_page(box))
    assert len(page.texts("#ranks .bin")) == 200
    assert page.texts("#ranks .mark text")[0].startswith(
        "rank 250 (atmosphere 250) works most: 580")
    assert len(page.table("sites")) == 15
    page.labelled("#sites .controls button", "Show 185 more").click()
    assert len(page.table("sites")) == 200
