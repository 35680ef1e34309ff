"""A user's text stays whole, and stays text, in every output."""

import csv
import html.parser
import io
import json
import re

import pytest

from harness import mpiexec, program

NAMES = ["x" * 999 + "y", 'say "hi", it\'s', "<b>bold</b> & </script><i>", "two\nlines\r\tmore",
         "océan 海 🌊", "\x1b[31mred", "100%s %n \\", "=1+1", "+1+1", "-1+1", "@SUM(A1)"]


@pytest.fixture(scope="module")
def named(module_box):
    executable = program("timers/timers.c", relink=True)
    module_box.profile(mpiexec(1, executable, "given_names", *NAMES, "not UTF-8: \udcff\udcfe"))
    return module_box


def output(box, *arguments, **options):
    """Through a file, so that bytes that are not UTF-8 are an error."""
    box.mpitap("report", "-o", "output", *arguments, **options)
    return (box.path / "output").read_bytes().decode()


def cells(text):
    return [cell for row in csv.reader(io.StringIO(text, newline=""), strict=True) for cell in row]


def test_json_has_every_name_whole(named):
    report = json.loads(output(named, "--format", "json"))
    names = [region["path"][0] for region in report["regions"]]
    [mended] = set(names) - set(NAMES)
    assert mended.startswith("not UTF-8: ") and len(names) == len(NAMES) + 1


def test_csv_has_every_name_whole_and_no_formula(named):
    found = cells(output(named, "--format", "csv"))
    for name in NAMES:
        assert ("'" + name if name[0] in "=+-@" else name.replace("\x1b", "\\x1b")) in found
    assert [cell for cell in found if re.match(r"[=+@]|-(?![\d.]+$)", cell)] == []


def test_a_terminal_gets_names_whole_but_no_control_characters(named):
    text = output(named, "--all")
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]", text)
    assert not re.search(r"^lines", text, re.MULTILINE)
    for name in filter(str.isprintable, NAMES):
        assert name in text or name.replace("\\", "\\\\") in text


def test_html_has_no_element_from_a_name(named):
    page = output(named, "--format", "html")
    tags = []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(page)
    assert "script" in tags and not {"b", "i"} & set(tags)
    assert NAMES[0] in page


def test_a_decimal_comma_reaches_the_program_but_not_json_or_csv(box):
    box.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", box.path / "comma"])
    german = {"LOCPATH": box.path, "LC_ALL": "comma"}
    job = box.run(mpiexec(1, program("loading/moves.c", relink=True)), env=german)
    assert job.stdout == "0,5\n"

    report = json.loads(output(box, "--format", "json", env=german))
    assert report == box.report() and report["warnings"] == []
    assert report["run"]["settings"]["flush"] == "0.5"
    assert output(box, "--format", "csv", env=german) == output(box, "--format", "csv")
