"""Drives programs/worker.c: a job that stays alive, and runs one timed batch when it is told to."""

import os
import select
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .builds import Build, Failure, environment
from .plan import Tool

PATIENCE_SECONDS = 60
# Long enough to hold a tool's occasional work, such as making room for its trace.
BATCH_NANOSECONDS = 10e6


@dataclass(frozen=True)
class Case:
    title: str
    loop: str
    calls: int = 1  # in one pass of the loop
    size: int = 8


class Worker:
    def __init__(self, build: Build, tool: Tool, program: Path, ranks: int) -> None:
        self.tool = tool
        self.directory = build.new_directory()
        self._passes: dict[Case, int] = {}
        self._orders = [self._pipe(f"orders.{rank}") for rank in range(ranks)]
        self._answers = self._pipe("answers")
        self._log = self.directory.with_suffix(".log")
        with self._log.open("w") as log:
            self._job = subprocess.Popen(tool.command(build, ranks, [program]), cwd=self.directory,
                                         env=environment(), stdin=subprocess.DEVNULL, stdout=log,
                                         stderr=log)
        self.pid = 0

    def __enter__(self) -> Self:
        try:
            self.pid = self._answer()
            self._check_loaded()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
        os.close(self._answers)
        shutil.rmtree(self.directory, ignore_errors=True)

    def run(self, case: Case, passes: int) -> int:
        """Runs one batch, and returns its nanoseconds."""
        for orders in self._orders:
            os.write(orders, f"loop_{case.loop} {passes} {case.size}\n".encode())
        return self._answer()

    def time(self, case: Case) -> float:
        """Nanoseconds a call in one batch. The first use warms up, and sizes the batches."""
        if case not in self._passes:
            passes = 16
            while (elapsed := self.run(case, passes)) < BATCH_NANOSECONDS / 10:
                passes *= 4
            elapsed = min(elapsed, self.run(case, passes), self.run(case, passes))
            self._passes[case] = max(16, int(passes * BATCH_NANOSECONDS / elapsed))
        return self.run(case, self._passes[case]) / self._passes[case] / case.calls

    def finish(self) -> None:
        """Lets the job end, so that the tool writes its files."""
        if self._end() != 0:
            raise self._failure("failed at its end")
        self.tool.check_recorded(self.directory)

    def _end(self) -> int:
        while self._orders:
            os.close(self._orders.pop())
        try:
            return self._job.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._job.kill()
            return self._job.wait()

    def _pipe(self, name: str) -> int:
        os.mkfifo(self.directory / name)
        return os.open(self.directory / name, os.O_RDWR)

    def _answer(self) -> int:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not select.select([self._answers], [], [], 0.5)[0]:
            if self._job.poll() is not None or time.monotonic() > deadline:
                raise self._failure("gave no answer")
        return int(os.read(self._answers, 64))

    def _check_loaded(self) -> None:
        mapped = Path(f"/proc/{self.pid}/maps").read_text()
        for library in self.tool.libraries():
            if str(library) not in mapped:
                raise self._failure(f"did not load {library}")
        self.tool.check_recorded(self.directory)

    def _failure(self, what: str) -> Failure:
        return Failure(f"the job under {self.tool.name} {what}:\n{self._log.read_text()[-2000:]}")
