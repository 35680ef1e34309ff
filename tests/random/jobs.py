"""Runs plans under mpitap, one after another in one job."""

import collections
import subprocess
import sys
import time

from harness import MPITAP, mpiexec, program
from interpreters import SOURCES, interpreter
from plan import BSEND_BUFFER, FIRST_ROOM, Call
from signatures import SIGNATURES

TIME_LIMIT = 120


def _line(call):
    """As driver.c reads it. The words of lists follow the arguments."""
    words, lists = [], []
    for argument in call.arguments:
        if isinstance(argument, list):
            words.append(len(call.arguments) + len(lists))
            lists += argument
        else:
            words.append(getattr(argument, "slot", argument))
    header = SIGNATURES[call.name].opcode, int(call.repeats), call.expects, len(words + lists)
    return " ".join(map(str, (*header, *words, *lists))) + "\n"


class Job:
    """The `calls` of each (rank, thread) and the `messages` of some plans. Once it has run, `times`
    gives (calls, failed polls) for each call."""

    def __init__(self, box, setup, plans):
        self.box, self.setup = box, setup
        self.messages = [message for plan in plans for message in plan.messages]
        self.cancelled = [call for plan in plans for call in plan.cancelled]
        self.times = collections.defaultdict(lambda: (1, 0))
        self.calls = {(rank, thread): [call for plan in plans for call in plan.calls[rank, thread]]
                      for rank in range(setup.ranks)
                      for thread in range(1 if setup.threads == "single" else 2)}
        for (rank, thread), calls in self.calls.items():
            if thread == 0:
                size = 4 * (FIRST_ROOM - BSEND_BUFFER)
                calls.insert(0, Call(rank, "Buffer_attach", (BSEND_BUFFER, size), True))
            (box.path / f"plan.{rank}.{thread}").write_text("".join(map(_line, calls)))

    def _under_mpitap(self):
        flags = ["--summary=off", *["--trace"] * self.setup.traced]
        if self.setup.plugin != "none":
            options = ["-DPIGGYBACK"] * (self.setup.plugin == "piggyback")
            flags += ["--plugin", program(SOURCES / "plugin.c", shared=True, flags=options)]
        return [MPITAP, "run", *flags, "--"]

    def _places(self):
        """{(rank, thread): how many of its calls have returned}"""
        return {key: int.from_bytes(path.read_bytes(), sys.byteorder) for key in self.calls
                if (path := self.box.path / "place.{}.{}".format(*key)).exists()}

    def _wait(self, process, patience):
        """False if no call returned for `patience` seconds."""
        deadline, places = time.monotonic() + TIME_LIMIT, None
        while time.monotonic() < deadline and (not places or places != self._places()):
            places = self._places()
            try:
                return process.wait(patience) is not None
            except subprocess.TimeoutExpired:
                pass
        return False

    def _read_polls(self):
        for (rank, thread), calls in self.calls.items():
            for line in (self.box.path / f"polls.{rank}.{thread}").read_text().splitlines():
                place, made, failed = map(int, line.split())
                self.times[calls[place]] = made, failed
            if thread == 0:
                calls.insert(0, Call(rank, "Init_thread", (), True))
                calls.append(Call(rank, "Finalize", (), True))

    def run(self, patience, bare=False):
        """Gives nothing if the job ends well, and else lines that say how it ended."""
        setup = self.setup
        level = "THREAD_" + setup.threads.upper()
        command = mpiexec(setup.ranks, interpreter(setup.binding), level)
        job = self.box.start(command if bare else [*self._under_mpitap(), *command],
                             env={"TEST_GENERAL_BODIES": 1 if setup.bodies == "general" else None})
        ended = self._wait(job.process, patience)
        if ended and job.returncode == 0:
            self._read_polls()
            return []
        return [f"the job ended with status {job.returncode}" if ended else "the job hung",
                *(f"stopped in {self.calls[key][place]}" for key, place in self._places().items()
                  if place < len(self.calls[key])), job.stderr[:1500]]
