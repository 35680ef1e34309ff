"""What `mpitap report`, `list` and `info` print for a real run."""

import csv
import io
import os
import pty
import re
import shlex
import subprocess

import pytest
from pytest import approx

from harness import BUILD, MPITAP, ROOT, line_of, mpiexec, program

UNEVEN = "report/uneven.c"


@pytest.fixture(scope="module")
def report(module_box):
    return module_box.profile(mpiexec(2, program(UNEVEN, flags=["-O2"]), "pause"))


@pytest.fixture
def text(module_box, report):
    return lambda *arguments, **options: module_box.mpitap(*arguments, **options).stdout


def printed(report, key):
    return [float(line.split()[1]) for line in report.job.stdout.splitlines()
            if line.split()[0] == key]


def test_the_figures_follow_from_the_sleeps(report):
    (short,), (long,) = printed(report, "0"), printed(report, "1")
    assert report["efficiency"]["load_balance"] == approx((short + long) / 2 / long, abs=0.05)
    assert report["efficiency"]["most_loaded_rank"] == 1
    assert report.row("calls", function="MPI_Recv")["seconds"] == approx(long - short, abs=0.1)
    assert report["run"]["complete"] and report["warnings"] == []
    assert [finding["kind"] for finding in report["findings"]] == ["imbalance"]


def test_the_time_off_and_its_line_are_given(report, text):
    line = line_of(UNEVEN, "MPI_Pcontrol")
    assert report["run"]["off_seconds"] == approx(max(printed(report, "off")), abs=0.05)
    assert report["run"]["off_by"]["line"] == line
    assert re.search(rf"Recording was off for \d+ ms; .* uneven.c:{line} \(main\)", text("report"))


def test_the_summary_leads_with_the_answer_and_ends_with_the_way_to_more(module_box, report, text):
    summary = text("report")
    lines = summary.splitlines()
    assert summary in report.job.stderr
    assert re.match(r"uneven ran for [\d.]+ m?s on 2 ranks, and spent [\d.]+% .* in MPI", lines[0])
    assert f"MPI_Recv  uneven.c:{line_of(UNEVEN, 'MPI_Recv')} (main)" in summary
    assert len(lines) <= 24 and "\033" not in summary

    more = shlex.split(lines[-1].removeprefix("More: mpitap"))
    assert module_box.runs()[0].name in more[-1]
    everything = text(*more)
    assert re.search(r"MPI_Send +16 B +1 .*\n.* 128 B +1 .*\n.* 1 KiB +1 ", everything)
    assert re.search(r"\n1 +0 +3 +1.08 KiB\n", everything)


@pytest.mark.once
@pytest.mark.parametrize("refusal, coloured", [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_refuses(module_box, report, refusal, coloured):
    ours, theirs = pty.openpty()
    subprocess.run([MPITAP, "report", module_box.path], stdout=theirs, check=True, timeout=30,
                   env={"TERM": "xterm", "NO_COLOR": refusal})
    assert (b"\033[1m" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)


@pytest.mark.once
def test_csv_holds_what_json_does(report, text):
    sheet = list(csv.DictReader(io.StringIO(text("report", "--format", "csv"))))
    assert all(None not in row and None not in row.values() for row in sheet)
    for table in ("calls", "sites", "sizes", "peers", "ranks"):
        alone = list(csv.DictReader(io.StringIO(text("report", "-f", "csv", "--table", table))))
        among = [row for row in sheet if row["table"] == table]
        assert len(alone) == len(among) == len(report[table]) > 0
        for one, other, expected in zip(alone, among, report[table]):
            assert one.items() <= other.items()
            for key, value in expected.items():
                if isinstance(value, (int, float)):
                    assert float(one[key]) == approx(value)
                else:
                    assert one[key] == (value or "")


@pytest.mark.once
def test_ranks_selects(module_box, report):
    selected = module_box.report("--ranks", "1")
    assert [row["rank"] for row in selected["ranks"]] == [1]
    assert (selected.calls("MPI_Send"), selected.calls("MPI_Recv")) == (3, 0)


@pytest.mark.once
@pytest.mark.parametrize("arguments, status, words", [
    ("report --format yaml", 2, "yaml"),
    ("report --ranks 3-1", 2, "3-1"),
    ("report --ranks", 2, "needs a value"),
    ("report --frobnicate", 2, "--frobnicate"),
    ("report --components a=0-1,b=1", 2, "rank 1 in both"),
    ("report --components 0-1", 2, "atm=0-47"),
    ("report --table calls", 2, "--format csv"),
    ("report -f csv --table cals", 2, "calls"),
    ("report . .", 2, "one run"),
    ("report --ranks 7", 1, "0-1"),
    ("report --components a=0,b=5", 1, "only 2 ranks"),
    ("report --servers xios", 1, "uneven"),
    ("report --servers 0-1", 1, "no rank"),
    ("report nowhere", 1, "nowhere"),
    ("report -o nowhere/report.txt", 1, "nowhere/report.txt"),
    ("report -o /dev/full", 1, "No space left"),
    ("list nowhere", 1, "nowhere"),
    ("info --libs .", 2, "--libs"),
])
def test_a_mistake_gets_one_message_that_names_it(module_box, report, arguments, status, words):
    job = module_box.mpitap(*arguments.split(), status=status)
    assert job.stdout == "" and len(job.messages) == 1 and words in job.stderr


@pytest.mark.once
def test_a_report_that_fails_leaves_its_output_file_alone(box):
    kept = box.path / "report.txt"
    kept.write_text("yesterday's")
    assert "no run" in box.mpitap("report", "-o", kept, status=1).stderr
    assert kept.read_text() == "yesterday's"


def test_list_and_info_describe_the_run(module_box, report, text):
    name = module_box.runs()[0].name
    assert re.search(rf" 2 +[\d.]+ m?s +finished +{name} +uneven\n", text("list"))
    assert re.search(r"\ntrace_limit +20G\n", text("info", name))
    assert report["run"]["mpi"] in text("info", name)
    assert re.search(r"recorder +/.*libmpitap.so, for libmpi", text("info"))


def test_the_flags_of_info_link_a_program_that_records(box):
    flags = shlex.split(box.mpitap("info", "--libs").stdout)
    box.run(mpiexec(1, program("report/layers.c", libs=["-Wl,--as-needed", *flags])))
    assert box.report().calls("MPI_Barrier") == 3


@pytest.mark.once
def test_the_manual_names_every_member_and_field(report):
    manual = (ROOT / "docs/fields.md").read_text()
    rows = [value[0] if isinstance(value, list) and value else value for value in report.values()]
    names = set(report).union(*(row for row in rows if isinstance(row, dict)))
    assert [name for name in names if not re.search(f"`{name}`|### {name}\n", manual)] == [
        "schema"]


@pytest.mark.once
def test_a_simulated_run_of_several_nodes_adds_up(box):
    box.run([BUILD / "bin/simulate_run", ".", 300])
    report = box.report()
    assert report["run"]["complete"] and report["run"]["nodes"] == 3
    assert [(site["ranks"], site["calls"]) for site in report["sites"]] == [(300, 300_000)] * 200
    assert len(report["peers"]) == 300 * 26
    for name, ranks in (("atmosphere", 128), ("ocean", 172)):
        assert [row["ranks"] for row in report.rows("regions", component=name)] == [ranks] * 50
