"""Joins a function's prototype with what functions.txt says of it."""

import fnmatch
import re
from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple

from actions import ACTIONS, Action, collective
from exports import table_lines
from prototypes import Parameter, Prototype

# Names that a wrapper or the recorder's headers use themselves.
_TAKEN = {"self", "entry", "error", "caller", "twins", "counted", "ierror", "result",
          "stack", "slot", "hooks", "next"}
_WAITED_ON = ("MPI_Comm", "MPI_Win", "MPI_File")


class Function(NamedTuple):
    name: str
    result: str
    parameters: Optional[List[Parameter]]  # None if mpi.h does not declare it
    roles: Dict[str, Parameter]
    action: Action
    hot: bool
    action_name: str = ""  # as in functions.txt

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


_ROWS = [_read_row(line) for line in table_lines("functions.txt")]


def _find_row(name: str) -> Tuple[Row, str]:
    """The row, and the name under which it was found."""
    short = re.sub(r"^MPIX?_|_c$", "", name)
    blocking = re.sub(r"^I|_init$", "", short).capitalize()
    for row in _ROWS:
        if row.action == "collective" and blocking in row.patterns:
            return row._replace(hot=row.hot and blocking == short), blocking
        if any(fnmatch.fnmatchcase(short, pattern) for pattern in row.patterns):
            return row, short
    return Row([], "timed", [], False), short


def _side(side: str, roles: Sequence[str]) -> str:
    fields = [f".{field} = {{{side}_{field}}}" for field in ("count", "type")]
    fields += [f".{field} = {{{side}_{field}.raw}}" for field in ("counts", "types")]
    fields = [field for field in fields if re.split(r"[{.}]", field)[2] in roles]
    if fields:
        fields.append(f".in_place = {{{side}_buffer.in_place}}")
    return f",\n    .{side} = {{{{{', '.join(fields)}}}}}" if fields else ""


def _collective_action(name: str, base: str, roles: Sequence[str]) -> Action:
    among_neighbors = base.startswith("Neighbor_")
    operation = base.replace("Neighbor_", "").upper()
    arguments = (
        f"&(collective_arguments){{{{\n    .operation = OPERATION_{operation}, .comm = {{comm}}"
        + (", .root = {root}" if "root" in roles else "")
        + (", .among_neighbors = true" if among_neighbors else "")
        + (", .large_counts = true" if name.endswith("_c") else "")
        + (", .fortran = {fortran}" if "send_types" in roles else "")
        + _side("send", roles)
        + _side("receive", roles)
        + "}}"
    )
    if "request" not in roles:
        kind, step = "COLLECTIVE", f"account_collective(self, {arguments});"
    elif re.search(r"_init(_c)?$", name):
        kind, step = "START", f"account_collective_init({arguments}, {{request}});"
    else:
        kind, step = "START", f"account_icollective(self, {arguments}, {{request}});"
    action = collective(kind, "NEIGHBOR" if among_neighbors else operation, step)
    return action._replace(arguments=arguments)


def _with_request(action: Action, roles: Sequence[str]) -> Action:
    """A put or a write that returns a request can be waited for."""
    if (
        action.kind not in ("ONE_SIDED", "IO")
        or "request" not in roles
        or action is ACTIONS["iread"]
    ):
        return action
    target = "{peer}" if "peer" in roles else "MPI_PROC_NULL"
    step = f"account_transfer_request(self, ROLE_OTHER, {{handle.key}}, {target}, {{request}});"
    return action._replace(success=[*action.success, step])


def _roles_by_position(row: Row, parameters: List[Parameter]) -> List[str]:
    roles = row.roles + ["_"] * (len(parameters) - len(row.roles))
    if row.roles and roles[-1] == "_" and parameters[-1].base == "MPI_Request":
        roles[-1] = "request"
    if "comm" not in roles and "handle" not in roles and "made" not in roles:
        for index, parameter in enumerate(parameters):
            if parameter.base in _WAITED_ON and not parameter.is_pointer:
                roles[index] = "handle"
                break
    return roles


def describe(name: str, prototype: Optional[Prototype]) -> Function:
    row, base = _find_row(name)
    if prototype is None or len(prototype.parameters) < len(row.roles):
        action = ACTIONS["local" if row.action == "local" else "timed"]
        # Whatever it returns, as Open MPI's Fortran MPI_Aint_add does, comes back as a word.
        result, given = prototype if prototype else ("intptr_t", None)
        return Function(name, result, given, {}, action, False)
    roles = _roles_by_position(row, prototype.parameters)
    parameters = []
    for role, parameter in zip(roles, prototype.parameters):
        clashes = parameter.name in _TAKEN or parameter.name in roles or parameter.name == "thread"
        kept = parameter.name + "_given" if clashes else parameter.name
        parameters.append(parameter._replace(name=kept if role == "_" else role))
    if row.action == "collective":
        action = _collective_action(name, base, roles)
    else:
        action = _with_request(ACTIONS[row.action], roles)
    named = {role: parameter for role, parameter in zip(roles, parameters) if role != "_"}
    hot = row.hot and not name.endswith("_c")
    return Function(name, prototype.result, parameters, named, action, hot, row.action)
