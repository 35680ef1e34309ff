"""Records small jobs with the build in TEST_BUILD, and writes them as inputs for reader.c.

    seeds.py DIRECTORY
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "mpi"))

import toolchain  # noqa: E402
from harness import MPITAP, Sandbox, mpiexec, program  # noqa: E402

PAGE = 4096


def squeezed(path):
    data = path.read_bytes()
    pages = (data[start:start + PAGE] for start in range(0, len(data), PAGE))
    # Some zeros stay, so that the last record of a page can be changed.
    return b"".join(page[:len(page.rstrip(b"\0")) + 32] + b"<page>" for page in pages)


def main(corpus):
    toolchain.install()
    variety = program("status/variety.c", relink=True)
    stuck = program("status/stuck.c", relink=True)
    with tempfile.TemporaryDirectory() as directory:
        box = Sandbox(Path(directory))
        try:
            for settings in ([], ["--trace"], ["--trace", "--write=buffered", "--callers=3"]):
                box.mpitap("run", *settings, *mpiexec(2, variety))
            jobs = [box.start([MPITAP, "run", "--trace", *mpiexec(ranks, stuck, case)])
                    for ranks, case in ((2, "ring"), (3, "late"), (2, "mismatch"), (2, "waitall"))]
            for job in jobs:
                job.wait_for("ready")
            time.sleep(2.2)  # two heartbeats, so that the waits count as lasting
        finally:
            box.close()
        for number, run in enumerate(box.runs()):
            nodes = b"<node>".join(squeezed(node) for node in sorted(run.glob("*.node")))
            for command in range(3):
                first = bytes([2 * command + number % 2])
                (corpus / f"seed-{3 * number + command}").write_bytes(first + nodes)
        assert len(box.runs()) == 7


if __name__ == "__main__":
    main(Path(sys.argv[1]))
