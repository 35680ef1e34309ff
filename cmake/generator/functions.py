"""Joins a function's prototype with what functions.txt says of it."""

import fnmatch
import re
from typing import Dict, List, NamedTuple, Optional, Tuple

from actions import ACTIONS, Action, data_collective, with_request
from exports import table_lines
from prototypes import Parameter, Prototype

_WAITED_ON = ("MPI_Comm", "MPI_Win", "MPI_File")


class Function(NamedTuple):
    name: str
    result: str
    parameters: Optional[List[Parameter]]  # named by role or position; None if mpi.h lacks it
    roles: Dict[str, Parameter]
    action: Action
    hot: bool

    def about(self) -> Tuple[Optional[str], Optional[str], Optional[str]]:
        """The roles of the handle, the peer and the tag that show in an open call."""

        def first(*roles: str) -> Optional[str]:
            given = [role for role in roles if role in self.roles]
            return next((role for role in given if not self.roles[role].is_pointer), None)

        handle = first("comm", "handle")
        if not handle or self.action.kind == "LOCAL":
            return None, None, None
        return handle, first("peer", "root"), first("tag")


class Row(NamedTuple):
    patterns: List[str]
    action: str
    roles: List[str]
    hot: bool


def _read_row(line: str) -> Row:
    names, action, roles = line.lstrip("+").split(":")
    return Row(names.split(), action.strip(), roles.split(), line.startswith("+"))


ROWS = [_read_row(line) for line in table_lines("functions.txt")]


def _find_row(name: str) -> Tuple[Row, str]:
    """The row, and the name under which it was found."""
    short = re.sub(r"^MPIX?_|_c$", "", name)
    blocking = re.sub(r"^I|_init$", "", short).capitalize()
    for row in ROWS:
        if row.action == "collective" and blocking in row.patterns:
            return row._replace(hot=row.hot and blocking == short), blocking
        if any(fnmatch.fnmatchcase(short, pattern) for pattern in row.patterns):
            return row, short
    return Row([], "timed", [], False), short


def _roles_by_position(row: Row, parameters: List[Parameter]) -> List[str]:
    roles = row.roles + ["_"] * (len(parameters) - len(row.roles))
    if row.roles and roles[-1] == "_" and parameters[-1].base == "MPI_Request":
        roles[-1] = "request"
    if not {"comm", "handle", "made"} & set(roles):
        for index, parameter in enumerate(parameters):
            if parameter.base in _WAITED_ON and not parameter.is_pointer:
                roles[index] = "handle"
                break
    return roles


def _describe_communicator(roles: Dict[str, Parameter]) -> str:
    """All that plugins learn from the arguments of a function whose action describes none."""
    role = "comm" if "comm" in roles else "handle"
    if role not in roles or roles[role].base != "MPI_Comm":
        return ""
    if roles[role].is_pointer:
        return f"hooks->call.comm = {{{role}.raw}} ? {{{role}}} : MPI_COMM_NULL;"
    return f"hooks->call.comm = {{{role}}};"


def _action(name: str, row: Row, base: str, roles: Dict[str, Parameter]) -> Action:
    if row.action == "collective":
        return data_collective(base, list(roles), name.endswith("_c"), "_init" in name)
    action = ACTIONS[row.action]
    if action.kind in ("ONE_SIDED", "IO") and "request" in roles:
        action = with_request(action, "{peer}" if "peer" in roles else "MPI_PROC_NULL",
                              "READ" if row.action == "iread" else "OTHER")
    return action._replace(describe=action.describe or _describe_communicator(roles))


def describe(name: str, prototype: Optional[Prototype]) -> Function:
    row, base = _find_row(name)
    if prototype is None or len(prototype.parameters) < len(row.roles):
        row = Row([], "local" if row.action == "local" else "timed", [], False)
    if prototype is None:
        # Whatever it returns, as Open MPI's Fortran MPI_Aint_add does, comes back as a word.
        return Function(name, "intptr_t", None, {}, ACTIONS[row.action], False)
    roles = _roles_by_position(row, prototype.parameters)
    parameters = [parameter._replace(name=f"argument{at}" if role == "_" else role)
                  for at, (role, parameter) in enumerate(zip(roles, prototype.parameters))]
    named = {role: parameter for role, parameter in zip(roles, parameters) if role != "_"}
    return Function(name, prototype.result, parameters, named, _action(name, row, base, named),
                    row.hot and not name.endswith("_c"))
