"""The build under test: its install, its MPI, what that MPI can do, and compiled programs.

TEST_BUILD names the build directory, and defaults to build/mpich, which tests/run makes.
"""

import configparser
import fcntl
import functools
import hashlib
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/mpi/programs"
BUILD = Path(os.environ.get("TEST_BUILD", ROOT / "build/mpich")).resolve()
PREFIX = BUILD / "tests/install"
MPITAP = PREFIX / "bin/mpitap"
LIBRARY = PREFIX / "lib/libmpitap.so"
RELINK = (f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib", "-lmpitap")

_settings = configparser.ConfigParser(interpolation=None)
if not _settings.read(BUILD / "tests/build.ini"):
    raise RuntimeError(f"{BUILD} is not a build with -DBUILD_TESTING=ON; set TEST_BUILD to one")
CMAKE, MPIEXEC = _settings["build"]["cmake"], _settings["build"]["mpiexec"]
COMPILERS = {language: _settings["build"][language] for language in ("c", "cxx", "fortran")}

# An MPI outside the system's directories brings the compilers that its wrappers call.
_mpi_bin = os.path.dirname(COMPILERS["c"])
if _mpi_bin and _mpi_bin not in os.environ["PATH"].split(":"):
    os.environ["PATH"] = _mpi_bin + ":" + os.environ["PATH"]

_LANGUAGES = {".c": "c", ".cpp": "cxx", ".f": "fortran", ".f90": "fortran"}


class CompileError(Exception):
    """Carries the command and the compiler's messages."""


def install():
    subprocess.run([CMAKE, "--install", BUILD, "--prefix", PREFIX], check=True, timeout=60,
                   stdout=subprocess.DEVNULL)


def _call_compiler(command, directory):
    done = subprocess.run(command, cwd=directory, text=True, timeout=300, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    if done.returncode:
        raise CompileError(" ".join(map(str, command)) + "\n" + done.stdout)


def _compile_and_link(paths, flags, libs, output, compilers):
    languages = [_LANGUAGES[path.suffix.lower()] for path in paths]
    objects = [f"{index}.o" for index in range(len(paths))]
    for path, language, object_file in zip(paths, languages, objects):
        own = flags.get(language, ()) if isinstance(flags, dict) else flags
        _call_compiler([compilers[language], "-g", f"-I{PREFIX}/include", f"-I{PROGRAMS}", *own,
                        "-c", path, "-o", object_file], output.parent)
    linker = next(language for language in ("fortran", "cxx", "c") if language in languages)
    own = flags.get(linker, ()) if isinstance(flags, dict) else flags
    runtime = ["-lstdc++"] if linker == "fortran" and "cxx" in languages else []
    _call_compiler([compilers[linker], *own, *objects, *libs, *runtime, "-pthread", "-o", output],
                   output.parent)


def _fingerprint(paths, arguments):
    """Covers all that a program is made from, but for libmpitap.so, which it finds when it runs."""
    inputs = [*paths, *PROGRAMS.glob("*.h"), *PROGRAMS.glob("*.inc"), *PREFIX.glob("include/*")]
    digest = hashlib.sha256(repr(arguments).encode())
    for path in sorted(path for path in inputs if path.is_file()):
        digest.update(bytes(path) + path.read_bytes())
    if any("static" in str(argument) or ".a'" in str(argument) for argument in arguments):
        digest.update(str((PREFIX / "lib/libmpitap.a").stat().st_mtime_ns).encode())
    return digest.hexdigest()[:16]


def program(*sources, flags=(), libs=(), relink=False, shared=False, name=None, compilers=None):
    """Compiles with -g and links, unless that was done before, and returns the result's path.

    `sources` are names in programs/, or absolute paths, in any mix of C, C++ and Fortran.
    `flags` is a list, or a dict of lists by language ("c", "cxx", "fortran"). `libs` follow the
    objects, and `relink` puts -lmpitap first among them. `shared` makes a library. The result is
    named `name`, else after the first source; tests share it, so copy it before changing it.
    """
    paths = [PROGRAMS / source for source in sources]
    compilers = {**COMPILERS, **(compilers or {})}
    libs = [*(RELINK if relink else ()), *map(str, libs), *(["-shared"] if shared else [])]
    if shared:
        by_language = flags if isinstance(flags, dict) else dict.fromkeys(COMPILERS, flags)
        flags = {language: [*by_language.get(language, ()), "-fPIC"] for language in COMPILERS}
    name = name or (f"lib{paths[0].stem}.so" if shared else paths[0].stem)
    directory = BUILD / "tests/programs" / _fingerprint(paths, (flags, libs, name, compilers))
    directory.mkdir(parents=True, exist_ok=True)
    with open(directory / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (directory / ".done").exists():
            _compile_and_link(paths, flags, libs, directory / name, compilers)
            (directory / ".done").touch()
    return directory / name


def line_of(source, text):
    """The number of the one line of a source in programs/ that holds `text`."""
    lines = (PROGRAMS / source).read_text().splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if text in line]
    assert len(numbers) == 1, f"{text!r} is on lines {numbers} of {source}"
    return numbers[0]


_PROBES = {
    "mpich": (".c", "#include <mpi.h>\nint main(void) { return MPICH_NUMVERSION; }"),
    "openmpi": (".c", "#include <mpi.h>\nint main(void) { return OMPI_MAJOR_VERSION; }"),
    "cxx": (".cpp", "#include <mpi.h>\nint main() { MPI::Init(); }"),
    "fortran": (".f90", "use mpi\ncall MPI_Init(i)\nend"),
    # MPICH 5 takes leave of its launcher in an exit handler, and the launcher then kills the ranks
    # that are still in MPI_Finalize, with or without mpitap.
    "late_finalize": (".c", "#include <mpi.h>\n#if MPICH_NUMVERSION < 50000000\n"
                            "int main(void) {}\n#endif"),
    "f08": (".f90", "use mpi_f08\ncall MPI_Init()\nend"),
}


def other_compiler(name):
    """The mpicc or mpif90 of the one of Debian's MPIs that this build is not for."""
    return Path(f"/usr/bin/{name}.{'openmpi' if has('mpich') else 'mpich'}")


@functools.lru_cache(maxsize=None)
def has(feature):
    """Whether the MPI is "mpich" or "openmpi", or has "cxx" (MPI::), "fortran", "f08", or a C
    function such as "MPI_Send_c". "debian" is the system's MPI, which its packaged programs use,
    and "other_mpi" says that a second, incompatible MPI is installed. "spawn" is a working
    MPI_Comm_spawn."""
    if feature == "debian":
        return Path(COMPILERS["c"]).resolve().parent == Path("/usr/bin")
    if feature == "spawn":  # Debian's MPICH is built on UCX, over which it cannot start processes.
        return not (has("mpich") and has("debian"))
    if feature == "other_mpi":
        return other_compiler("mpicc").exists()
    if feature.startswith("MPI"):
        suffix, text = ".c", f"#include <mpi.h>\nvoid *f = (void *){feature};\nint main(void) {{}}"
    else:
        suffix, text = _PROBES[feature]
    if not os.access(COMPILERS[_LANGUAGES[suffix]], os.X_OK):
        return False
    directory = BUILD / "tests/features" / hashlib.sha256(repr(COMPILERS).encode()).hexdigest()[:8]
    directory.mkdir(parents=True, exist_ok=True)
    with open(directory / f"{feature}.answer", "a+") as answer:
        fcntl.flock(answer, fcntl.LOCK_EX)
        answer.seek(0)
        known = answer.read()
        if not known:
            source = directory / (feature + suffix)
            source.write_text(text + "\n")
            command = [COMPILERS[_LANGUAGES[suffix]], source, "-o", directory / feature]
            done = subprocess.run(command, cwd=directory, capture_output=True, timeout=120)
            known = "no" if done.returncode else "yes"
            answer.write(known)
    return known == "yes"
