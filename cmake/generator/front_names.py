"""Lists the names that the front exports, as lines for core/front/stubs.S.

These are the functions in core/front/mpi_names.txt, in every binding's spellings, and all that the
given recorders export. So a function that a recorder gains reaches it through the front.
"""

import argparse
import fnmatch
import subprocess
from typing import Iterator, List, Optional

# The first pattern that fits a name gives its kind (see core/front/layout.h); None leaves it out.
_KINDS = [
    ("mpitap_attach_to_front", None),
    ("mpi_*", "KIND_MPI"),
    ("mpix_*", "KIND_MPI"),
    ("__cyg_profile_func_*", "KIND_HOOK"),
    ("_init", None),
    ("_fini", None),
    ("*", "KIND_TIMER"),
]
# A recorder's wrapper of another library's function has this before that function's name.
_ADOPTED = "mpitap_adopted_"


def _kind(name: str) -> Optional[str]:
    return next(kind for pattern, kind in _KINDS if fnmatch.fnmatchcase(name.lower(), pattern))


def _line(name: str) -> str:
    if name.startswith(_ADOPTED):
        return f"ADOPTED {name[len(_ADOPTED):]}\n"
    return f"STUB {name}, {_kind(name)}\n"


def _spellings(function: str, has_large_form: bool) -> List[str]:
    lower = function.lower()
    names = [function, function.upper()]
    names += [lower + end for end in ("", "_", "__", "_f08_", "_f08ts_")]
    if has_large_form:
        names += [function + "_c"]
        names += [lower + end for end in ("_c_f08_", "_c_f08ts_", "_f08_large_", "_f08ts_large_")]
    return names


def _listed_names(path: str) -> Iterator[str]:
    with open(path, encoding="utf-8") as table:
        words = [word for line in table for word in line.partition("#")[0].split()]
    prefix = ""
    for word in words:
        if word.endswith("_"):
            prefix = word
        else:
            yield from _spellings(prefix + word.rstrip("+"), word.endswith("+"))


def _exported_functions(nm: str, library: str) -> List[str]:
    listing = subprocess.check_output([nm, "-DP", "--defined-only", library]).decode()
    return [row[0] for row in map(str.split, listing.splitlines()) if row[1] in "TW"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", required=True, help="core/front/mpi_names.txt")
    parser.add_argument("--nm", required=True)
    parser.add_argument("--output", required=True)
    parser.add_argument("recorders", nargs="*")
    options = parser.parse_args()
    names = set(_listed_names(options.list))
    for recorder in options.recorders:
        names.update(_exported_functions(options.nm, recorder))
    with open(options.output, "w", encoding="utf-8") as output:
        output.writelines(_line(name) for name in sorted(names) if _kind(name))


if __name__ == "__main__":
    main()
