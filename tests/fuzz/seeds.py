"""Records small jobs with the build in TEST_BUILD, and writes them as inputs for reader.c.

    seeds.py DIRECTORY
"""

import ctypes
import shutil
import struct
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "mpi"))

import toolchain  # noqa: E402
from harness import MPITAP, Sandbox, mpiexec, program  # noqa: E402

PAGE, COMMANDS, PACKED = 4096, 4, 0x80


def squeezed(path):
    data = path.read_bytes()
    pages = (data[start:start + PAGE] for start in range(0, len(data), PAGE))
    # Some zeros stay, so that the last record of a page can be changed.
    return b"".join(page[:len(page.rstrip(b"\0")) + 32] + b"<page>" for page in pages)


def with_plain_index(pack):
    start, _ = struct.unpack("<Q8s", pack[-16:])
    frame, index = pack[start:-16], ctypes.create_string_buffer(2**20)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_decompress(
        index, ctypes.c_size_t(len(index)), frame, ctypes.c_size_t(len(frame)))
    assert size > 0
    return pack[:start] + b"<list>" + index[:size]


def forms_of(box, run):
    """The bits of the first byte, and the rest, for each way to give the reader this run."""
    box.mpitap("pack", run, "-o", f"{run}.pack")
    pack = Path(f"{run}.pack").read_bytes()
    nodes = b"<node>".join(squeezed(node) for node in sorted(run.glob("*.node")))
    return [(0, nodes), (PACKED, pack), (PACKED, with_plain_index(pack))]


def main(corpus):
    toolchain.install()
    variety = program("status/variety.c", relink=True)
    stuck = program("status/stuck.c", relink=True)
    with tempfile.TemporaryDirectory() as directory:
        box = Sandbox(Path(directory))
        try:
            for settings in ([], ["--trace"], ["--trace", "--write=buffered", "--callers=3"]):
                box.mpitap("run", *settings, *mpiexec(2, variety))
            box.mpitap("run", "--trace", "--trace-keep=last", "--trace-limit=16K",
                       *mpiexec(2, program("trace/flight.c", relink=True), 0))
            jobs = [box.start([MPITAP, "run", "--trace", *mpiexec(ranks, stuck, case)])
                    for ranks, case in ((2, "ring"), (3, "late"), (2, "mismatch"), (2, "waitall"))]
            for job in jobs:
                job.wait_for("ready")
            time.sleep(2.2)  # two heartbeats, so that the waits count as lasting
        finally:
            box.close()
        runs = box.runs()
        assert len(runs) == 8
        runs.append(shutil.copytree(toolchain.ROOT / "tests/mpi/fixtures/version-1/killed",
                                    box.path / "version-1"))
        seeds = [bytes([bits + 2 * command + number % 2]) + rest for number, run in enumerate(runs)
                 for bits, rest in forms_of(box, run) for command in range(COMMANDS)]
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
