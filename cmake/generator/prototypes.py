"""Reads the prototypes of MPI's functions from a preprocessed mpi.h."""

import re
from typing import Dict, List, NamedTuple


class Parameter(NamedTuple):
    type: str  # all that stands before the name: "const int", "MPI_Comm *"
    name: str
    brackets: str  # "[]", "[][3]" or ""

    @property
    def base(self) -> str:
        return " ".join(re.sub(r"\bconst\b|\*", " ", self.type).split())

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type or bool(self.brackets)


class Prototype(NamedTuple):
    result: str
    parameters: List[Parameter]


_ATTRIBUTE = re.compile(r"__attribute__\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_FUNCTION = re.compile(r"\s*(?:extern\s+)?(\w+(?:\s*\*)*)\s*\b(MPIX?_\w+)\s*\(([^()]*)\)\s*$")
_PARAMETER = re.compile(r"((?:const\s+)?\w+(?:\s*\*|\s+const\b)*)\s*(\w*)\s*((?:\[\w*\]\s*)*)$")


def _parameters(text: str) -> List[Parameter]:
    parameters = []
    for index, piece in enumerate(text.split(",")):
        piece = " ".join(piece.split())
        if piece in ("", "void", "..."):
            continue
        match = _PARAMETER.match(piece)
        if not match:
            raise ValueError(piece)
        name = match.group(2) or f"argument{index + 1}"
        parameters.append(Parameter(match.group(1), name, match.group(3)))
    return parameters


def read_prototypes(header: str) -> Dict[str, Prototype]:
    """A declaration that is not understood is left out; its function can be wrapped without."""
    header = re.sub(r"(?m)^\s*#.*$", "", header)
    header = _ATTRIBUTE.sub(" ", _STRING.sub("", header))
    found = {}
    for statement in re.split(r"[;{}]", header):
        match = _FUNCTION.match(statement)
        if match:
            try:
                found[match.group(2)] = Prototype(match.group(1), _parameters(match.group(3)))
            except ValueError:
                continue
    return found
