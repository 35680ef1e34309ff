"""Runs that earlier releases recorded open whole, and give the figures that they gave then."""

import gzip
import json
from unittest.mock import ANY

import pytest

from harness import ROOT

pytestmark = pytest.mark.once

FIXTURES = ROOT / "tests/mpi/fixtures"


def fixtures(pattern):
    paths = sorted(FIXTURES.glob(f"version-*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(FIXTURES)))


def known_part(now, then):
    """`now`, without the members that were added after `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known_part, now, then))
    return now


@fixtures("*.json")
def test_every_field_of_the_report_keeps_its_value(box, path):
    then = json.loads(path.read_text())
    now = box.report(path.stem, cwd=path.parent)
    # A later reader may find more and word it anew, and gives a hung job its diagnosis instead.
    findings = [{**finding, "text": ANY} for finding in then.pop("findings")]
    found = [known_part(finding, findings[0]) for finding in now["findings"]]
    assert now["run"]["hung"] or all(finding in found for finding in findings)
    assert known_part(now, then) == then


@fixtures("*.events.gz")
def test_the_trace_keeps_its_events(box, path):
    now = box.mpitap("export", "--format", "text", path.with_suffix("").with_suffix("")).stdout
    assert now.splitlines() == gzip.decompress(path.read_bytes()).decode().splitlines()
