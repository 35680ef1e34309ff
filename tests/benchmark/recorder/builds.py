"""A build of mpitap, its MPI, and the benchmark's programs compiled for it."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
PROGRAMS = Path(__file__).resolve().parent / "programs"
BINDINGS = {"c": "C", "fortran": "use mpi", "f08": "use mpi_f08"}

Command = Sequence[str | Path]


class Failure(Exception):
    """A measurement could not be made. The text says why."""


def environment() -> dict[str, str]:
    """The user's environment, without settings that would change what is measured."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith("MPITAP_") and name != "LD_PRELOAD"}
    return {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMP_NUM_THREADS": "1", **kept}


def run(command: Command, directory: Path, seconds: int = 120) -> str:
    """Runs a command to its end, and returns its standard output."""
    done = subprocess.run(["timeout", str(seconds), *command], cwd=directory, env=environment(),
                          stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace")
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))} ended with status {done.returncode}:\n"
                      f"{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def build_for_debians_mpis() -> list[Path]:
    """Builds mpitap for each of Debian's MPIs that is installed."""
    directories = []
    for mpi in ("mpich", "openmpi"):
        if not shutil.which(f"mpicc.{mpi}"):
            continue
        directory = PROJECT / "build" / f"benchmark-{mpi}"
        tools = {"MPI_C_COMPILER": "mpicc", "MPI_CXX_COMPILER": "mpicxx",
                 "MPI_Fortran_COMPILER": "mpif90", "MPIEXEC_EXECUTABLE": "mpiexec"}
        choices = [f"-D{name}={shutil.which(f'{tool}.{mpi}')}" for name, tool in tools.items()]
        run(["cmake", "-S", PROJECT, "-B", directory, *choices], PROJECT)
        run(["cmake", "--build", directory, "-j", str(os.cpu_count())], PROJECT, seconds=1800)
        directories.append(directory)
    if not directories:
        raise Failure("found neither of Debian's MPIs; build mpitap and give --build DIRECTORY")
    return directories


class Build:
    def __init__(self, directory: Path, scratch: Path) -> None:
        self.directory = directory.resolve()
        self.library = self.directory / "lib" / "libmpitap.so"
        self.front = self.library.with_name("libmpitap-front.so")
        if not self.library.exists():
            raise Failure(f"there is no {self.library}; --build takes a finished CMake build")
        cache = (self.directory / "CMakeCache.txt").read_text()
        self._cache = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.MULTILINE))
        self._scratch = Path(tempfile.mkdtemp(dir=scratch))
        self.launcher = self._cache["MPIEXEC_EXECUTABLE"]
        banner = run([self.launcher, "--version"], self._scratch)
        self.mpi = "mpich" if "HYDRA" in banner else "openmpi"
        version = re.findall(r"\d+\.\d+[.\d]*", banner)[0]
        self.title = f"{'MPICH' if self.mpi == 'mpich' else 'Open MPI'} {version}"

    def new_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _compile(self, language: str, name: str, arguments: Command) -> Path:
        output = self._scratch / name
        if not output.exists():
            run([self._cache[f"MPI_{language}_COMPILER"], "-O2", "-g", "-o", output,
                 f"-I{self.directory / 'include'}", *arguments], self._scratch)
        return output

    def program(self, name: str) -> Path:
        return self._compile("C", name, [PROGRAMS / f"{name}.c"])

    def plugin(self, name: str) -> Path:
        return self._compile("C", f"{name}.so", ["-shared", "-fPIC", PROGRAMS / f"{name}.c"])

    def worker(self, loops: str, binding: str, main: str = "worker") -> Path:
        """The worker with the loops "calls" or "timers". Only the latter is linked to mpitap."""
        link: list[str | Path] = [self._compile("C", f"{main}.o", ["-c", PROGRAMS / f"{main}.c"]),
                                  "-rdynamic", "-ldl"]
        if loops == "timers":
            link += [self.library, f"-Wl,-rpath,{self.library.parent}"]
        name = f"{loops}-{binding}" if main == "worker" else f"{main}-{binding}"
        if binding == "c":
            mixed = [PROGRAMS / "mixed.c"] if loops == "calls" else []
            return self._compile("C", name, [PROGRAMS / f"{loops}.c", *mixed, *link])
        source = PROGRAMS / ("calls.F90" if loops == "calls" else "timers.f90")
        choice = ["-DF08"] if binding == "f08" else []
        return self._compile("Fortran", name, [*choice, PROGRAMS / "loop.f90", source, *link])
