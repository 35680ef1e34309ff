"""The timeline of the HTML report, down to single calls, and the limit on the page's size."""

import json
import re
import shlex

import pytest
from selenium.webdriver import Keys

from harness import BUILD, line_of, mpiexec, program, wait_until
from pages import RING, Sample, color, pixels, seconds_in, window, write_page

pytest_plugins = ["pages"]
pytestmark = pytest.mark.once

STEPS = 1500  # of ten calls on each rank


@pytest.fixture(scope="module")
def long_trace(tmp_path_factory, module_box):
    run = tmp_path_factory.mktemp("long")
    module_box.run([BUILD / "bin/simulate_trace", run, 8, 1, STEPS])
    file = write_page(module_box, run, "--page-limit", "400K", name="long.html")
    return Sample(run, file, module_box)


def data_of(file):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', file.read_text())[1])


def kept_calls(data):
    """(rank, start, end, function), in nanoseconds."""
    calls = data["calls"]
    for lane in calls["lanes"]:
        numbers, time = json.loads(f"[{lane['calls']}]"), 0
        for gap, length, kind in zip(numbers[::4], numbers[1::4], numbers[3::4]):
            time += gap + length
            if site := calls["sites"].get(calls["kinds"][kind].split(",")[0]):
                yield lane["first"], time - length, time, site[0]


def exported_calls(box, run):
    for line in box.mpitap("export", run, "--format", "text").stdout.splitlines():
        if found := re.match(r"([\d.]+) ([\d.]+) rank=(\d+) thread=0 (MPI_\w+)", line):
            start, length = (round(1e9 * float(found[index])) for index in (1, 2))
            yield int(found[3]), start, start + length, found[4]


def readout(page):
    return page.find("#timeline .readout").text


@pytest.mark.any_browser
def test_the_timeline_shows_who_waited(page, ring):
    rows = pixels(page, "timeline")
    start, end = window(page)
    waiting, computing = color(page, "waiting"), color(page, "computing")
    for rank in ring.report["ranks"]:
        line = rows[len(rows) * (2 * rank["rank"] + 1) // 6]
        shown = [line.count(each) / len(line) * (end - start) for each in (computing, waiting)]
        assert shown == pytest.approx([rank["seconds"] - rank["mpi_seconds"],
                                       rank["waiting_seconds"]], abs=0.03 * (end - start))


def test_a_row_of_several_ranks_shows_its_busiest_or_its_mean(open_page, box):
    box.run([BUILD / "bin/simulate_trace", ".", 330, 3, 4])
    page = open_page(write_page(box))
    computing, ranks = color(page, "computing"), box.report()["ranks"]

    def share_computing():
        traced = [pixel for row in pixels(page, "timeline") for pixel in row if pixel[3]]
        return traced.count(computing) / len(traced)

    busiest = share_computing()
    page.labelled("#timeline label", "its mean").click()
    assert busiest > share_computing() == pytest.approx(
        1 - sum(rank["mpi_seconds"] for rank in ranks) / sum(rank["seconds"] for rank in ranks),
        abs=0.03)


def test_a_wait_state_leads_to_the_call_that_waited_and_to_its_cause(page, ring):
    wait = ring.report["waits"][0]
    row = page.labelled("#waits td .moment", "worst")
    assert seconds_in(row.text) == [pytest.approx(wait["seconds"], rel=0.1)]
    row.click()
    assert f": {wait['function']} at ring.c:{wait['line']} " in readout(page)
    assert f"for rank {wait['caused_by']['rank']} (" in readout(page)


@pytest.mark.any_browser
def test_a_finding_leads_to_its_worst_moment(page, ring):
    late = [finding["kind"] for finding in ring.report["findings"]].index("late_sender")
    page.find(f"#findings li:nth-child({late + 1}) .moment").click()
    found = re.fullmatch(
        rf"rank 1 \(ring 1\): MPI_Recv at ring.c:{line_of(RING, 'MPI_Recv(')} \(pass_on\), "
        rf"(.*) from (.*) s. Waited (.*) for rank 0 \(ring 0\) to reach MPI_Isend at "
        rf"ring.c:{line_of(RING, 'MPI_Isend(')} \(pass_on\). "
        r"Received 1000 B from rank 0 \(ring 0\) with tag 0.", readout(page))
    assert found, readout(page)
    [length], start, [waited] = seconds_in(found[1]), float(found[2]), seconds_in(found[3])
    assert length >= waited > 0.1
    left, right = window(page)
    assert left < start and right - left == pytest.approx(1.5 * waited, rel=0.01)
    assert page.script("return document.activeElement.matches('#timeline svg')")
    page.find("#timeline svg").send_keys(Keys.ARROW_UP)
    assert re.match(r"rank 0 \(ring 0\): outside MPI, .*, before MPI_Isend at", readout(page))


@pytest.mark.any_browser
def test_the_arrows_go_through_a_rank_s_calls(page):
    page.labelled("#timeline button", "Show all")
    for _ in range(24):
        page.find("#timeline svg").send_keys(Keys.ARROW_LEFT)
    seen = []
    while "MPI_Barrier" not in seen and len(seen) < 40:
        page.find("#timeline svg").send_keys(Keys.ARROW_RIGHT)
        seen.append(readout(page).split()[4])
    assert [word for word in seen if word[4:] in ("Isend", "Recv", "Wait")] == [
        *["MPI_Isend"] * 3, "MPI_Recv", *["MPI_Wait"] * 3]


def test_a_trace_that_fits_is_kept_whole(open_page, long_trace):
    file = write_page(long_trace.box, long_trace.report, name="whole.html")
    calls = sorted(kept_calls(data_of(file)))
    assert calls == sorted(exported_calls(long_trace.box, long_trace.report))
    assert len(calls) == 8 * 10 * STEPS
    assert "holds every call" in open_page(file).find("#kept-calls").text


@pytest.mark.parametrize("kibibytes", [200, 400, 1500])
def test_within_the_limit_the_marked_stretches_have_every_call(long_trace, kibibytes):
    file = write_page(long_trace.box, long_trace.report, "--page-limit", f"{kibibytes}K")
    assert 0.8 * 1024 * kibibytes < file.stat().st_size <= 1024 * kibibytes
    data = data_of(file)
    kept, real = set(kept_calls(data)), set(exported_calls(long_trace.box, long_trace.report))
    stretches = [(each["from"], each["to"]) for each in data["calls"]["stretches"]]
    marked = {call for call in real if any(call[1] <= to and start <= call[2]
                                           for start, to in stretches)}
    assert marked and marked <= kept < real
    [waits] = [table for table in data["tables"] if table["name"] == "waits"]
    for row in waits["rows"]:
        assert any(start <= row["moment"]["to"] <= to for start, to in stretches)


@pytest.mark.any_browser
def test_beyond_the_marked_stretches_the_page_gives_the_command(open_page, long_trace):
    page = open_page(long_trace.file)
    assert len(page.texts("#timeline svg .kept")) > 1
    page.labelled("#timeline button", "Next marked").click()
    assert re.match(r"rank 0: (MPI_|outside MPI)", readout(page))
    page.find("#timeline svg").send_keys("]" * 4)
    assert "the command below exports them" in readout(page)
    command = shlex.split(page.find("#export-command").text)
    long_trace.box.mpitap(*command[1:], "-o", "window.pftrace")
    assert (long_trace.box.path / "window.pftrace").stat().st_size > 0


@pytest.mark.any_browser
def test_among_many_ranks_those_of_the_worst_waits_have_their_calls(open_page, box):
    box.run([BUILD / "bin/simulate_trace", ".", 200, 2, 4])
    page = open_page(write_page(box))
    page.labelled("#waits td .moment", "worst").click()
    late = re.match(r"rank \d+: MPI_\w+ at .* Waited .* for rank (\d+) to", readout(page))[1]
    assert page.find("#timeline [value=calls]").is_selected()
    assert int(late) in {call[0] for call in kept_calls(data_of(box.path / "report.html"))}


@pytest.mark.any_browser
def test_the_export_command_works_from_another_folder(page, box):
    box.mpitap(*shlex.split(page.find("#export-command").text)[1:], "-o", "window.pftrace")
    assert (box.path / "window.pftrace").stat().st_size > 0


def test_a_call_that_never_returned_says_so(open_page, box):
    job = box.start(mpiexec(2, program(RING, relink=True, name="ring"), 0, "hang"),
                    env={"MPITAP_TRACE": "on"})
    job.wait_for("slept", 2)
    wait_until(lambda: any(rank["function"] and rank["seconds"] > 2.5 for rank in json.loads(
        box.mpitap("status", "--format", "json").stdout)["ranks"]))
    job.kill()
    page = open_page(write_page(box))
    assert re.match(r"rank 0: MPI_Barrier at .* It had not returned", readout(page))


def test_tables_and_charts_shrink_to_the_limit_and_say_so(open_page, box):
    box.run([BUILD / "bin/simulate_run", ".", 400])
    assert write_page(box).stat().st_size > 200 * 1024
    file = write_page(box, "--page-limit", "200K")
    assert file.stat().st_size <= 200 * 1024
    assert "The page leaves out 400 rows" in open_page(file).find("#ranks").text


def test_a_limit_that_cannot_be_kept_is_refused(box):
    box.profile(mpiexec(1, program(RING, relink=True, name="ring"), 0))
    (box.path / "old.html").write_text("old")
    for options, status, words in [
            (["--page-limit", "10K"], 2, "a size from 200K"),
            (["--page-limit", "big"], 2, "a size from 200K"),
            (["--page-limit", "1M", "--format", "json"], 2, "needs --format html"),
            (["--page-limit", "200K", "--components", "x" * 100000 + "=0"], 1, "smallest page")]:
        result = box.mpitap("report", "--format", "html", "-o", "old.html", *options, status=status)
        assert words in result.stderr
    assert (box.path / "old.html").read_text() == "old"
