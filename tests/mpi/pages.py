"""What the tests of the HTML report share: a browser, a traced run, and readers of the page.

Tests import it before pytest takes it as a plugin, hence: PYTEST_DONT_REWRITE"""

import re
import shlex
from collections import namedtuple

import pytest

from browser import Chromium, start_browser
from harness import mpiexec, program

RING = "reports/ring.c"
Sample = namedtuple("Sample", "report file box")


def write_page(box, *arguments, name="report.html"):
    box.mpitap("report", "--format", "html", "-o", name, *arguments)
    return box.path / name


def seconds_in(text):
    """Every time in a text, as in "1.25 ms"."""
    units = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
    return [float(value) * units[unit]
            for value, unit in re.findall(r"([\d.]+)\s(h|min|.?s)\b", text)]


def pixels(page, section):
    """Rows of (red, green, blue, alpha)."""
    width, data = page.script(
        "const canvas = document.querySelector(`#${arguments[0]} canvas`);"
        "const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');"
        "copy.drawImage(canvas, 0, 0);"
        "return [canvas.width, [...new Uint32Array("
        "copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer)]]", section)
    data = [tuple(pixel.to_bytes(4, "little")) for pixel in data]
    return [data[start:start + width] for start in range(0, len(data), width)]


def color(page, name):
    return (*page.script("return themeColor(arguments[0])", name), 255)


def window(page):
    words = shlex.split(page.find("#export-command").text)
    return [float(words[words.index(flag) + 1]) for flag in ("--from", "--to")]


@pytest.fixture(scope="session")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture(scope="module")
def ring(module_box):
    """A traced job of two programs, the second of which has markup in its name."""
    first, second = (program(RING, relink=True, name=name) for name in ("ring", "<img src=x>"))
    report = module_box.profile(mpiexec(2, first, 0.3, ":", "-n", 1, second, 0.3), "--trace")
    return Sample(report, write_page(module_box), module_box)


@pytest.fixture
def open_page(browser):
    """Whatever a test does with a page, that logs nothing and loads nothing but itself."""
    opened = set()

    def open_file(file, **options):
        opened.add(file.resolve().as_uri())
        return browser.open(file, **options)

    yield open_file
    assert not (logged := browser.console()), logged
    if isinstance(browser, Chromium):
        assert set(browser.requests()) - {"about:blank"} <= opened


@pytest.fixture
def page(open_page, ring):
    return open_page(ring.file)
