"""Reads `mpitap status --format json`."""

import json


def status(box, *arguments):
    return json.loads(box.mpitap("status", "--format", "json", *arguments).stdout)


def verdicts(found):
    """[(kind, ranks)] of its diagnoses."""
    return [(entry["kind"], entry["ranks"]) for entry in found["diagnoses"]]
