"""Writes and builds, for each binding, the one program that runs every plan.

That program is interpreter/driver.c and a function `perform`, which is a switch with one case for
each line of signatures.txt. A call's arguments come as `words`. A word is a number, the slot of a
handle, the place of a buffer, or the index of a list's first word; `wide` has the same in 64 bits.
"""

import functools
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from bindings import WITHOUT_CXX_BINDINGS, fortran_program
from harness import BUILD, program
from signatures import SIGNATURES, available

SOURCES = Path(__file__).resolve().parent / "interpreter"


class Argument(NamedTuple):
    """How to spell an argument, with # for the index of its word, if it has one."""

    c: str
    fortran: str
    if_negative: str = ""  # what a negative word stands for


def _handle(array):
    return Argument(f"{array}[words[#]]", f"{array}(words(#))")


def _address_of(array, if_negative=""):
    return Argument(f"&{array}[words[#]]", f"{array}(words(#))", if_negative)


def _array(array, c_type=""):
    return Argument(f"{c_type}&{array}[words[#]]", f"{array}(words(#):words(#) + 15)")


def _result(name, fortran=None):
    return Argument(f"&out->{name}", fortran or f"out%{name}")


_NUMBER = Argument("words[#]", "words(#)")
_WIDE = Argument("wide[#]", "wide(#)")
ARGUMENTS = {
    **dict.fromkeys("count size peer root tag color key level mode".split(), _NUMBER),
    **dict.fromkeys("large_count address offset".split(), _WIDE),
    **dict.fromkeys("counts displacements numbers".split(), _array("words")),
    **{name: _handle(name + "s") for name in "type comm group window file op".split()},
    **{"new_" + name: _address_of(name + "s")
       for name in "type comm group window file request".split()},
    **{name: _result(name) for name in "number index done position".split()},
    "large_counts": _array("wide", "(MPI_Count *)"),
    "addresses": _array("wide", "(MPI_Aint *)"),
    "types": _array("types"),
    "requests": _array("requests"),
    "request": _address_of("requests"),
    "request_value": _handle("requests"),
    "message": _address_of("messages"),
    "buffer": _address_of("pool"),
    "place": _address_of("pool", "MPI_IN_PLACE"),
    "known_status": Argument("&statuses[words[#]]", "ONE_STATUS(words(#))"),
    "status": Argument("&statuses[words[#]]", "ONE_STATUS(words(#))", "MPI_STATUS_IGNORE"),
    "statuses": Argument("&statuses[words[#]]", "MANY_STATUSES(words(#))", "MPI_STATUSES_IGNORE"),
    "switch": Argument("words[#]", "words(#) /= 0"),
    "switches": Argument("&words[words[#]]", "words(words(#):words(#) + 1) /= 0"),
    "file_name": Argument('"data"', '"data"'),
    "flag": _result("flag", "flag"),
    "answer": _result("answer", "answer"),
    "indices": Argument("out->indices", "out%indices"),
    "found_address": Argument("&out->addresses[@]", "addresses(@)"),
    "base": _result("base", "base"),
    "false": Argument("0", ".false."),
    "info": Argument("MPI_INFO_NULL", "MPI_INFO_NULL"),
}

# The statements that are not a call by the usual pattern, as (C, Fortran).
_STATEMENTS = {
    "Init_thread": ("MPI_Init_thread(NULL, NULL, {0}, {1})",
                    "call MPI_Init_thread({0}, {1}, ierr); call predefine_handles()"),
    "Pcontrol": ("MPI_Pcontrol({0})", "call MPI_Pcontrol({0})"),
    "start_timer": ("start_timer({0})", "call start_timer({0})"),
    "stop_timer": ("stop_timer({0})", "call stop_timer({0})"),
    "move_request": ("*{0} = *{1}", "{0} = {1}"),
    "copy_type": ("*{0} = {1}", "{0} = {1}"),
    "meet": ("meet()", "call meet()"),
}

# In C++: the class of a method's object, the argument that it returns, and methods named anew.
_CLASSES = {"comm": "MPI::Intercomm({})", "window": "MPI::Win({})",
            "request": "PersistentRequests({}, 1).one()"}
_RETURNED = ("new_request", "new_comm", "flag", "done", "index")
_METHODS = {"Comm_dup": "Dup", "Comm_split": "Split", "Request_free": "Free", "Win_fence": "Fence",
            "Win_lock": "Lock", "Win_unlock": "Unlock"}
_IN_CXX = {"status": "Statuses({}, 1).one()", "statuses": "Statuses({}, words[0]).all()",
           "requests": "Requests({}, words[0]).all()", "index": "*{}"}


def takes_word(argument):
    return "#" in ARGUMENTS[argument].c


def c_name(name):
    return name if name.startswith("PMPI_") else "MPI_" + name


def _c_call(signature, values):
    if signature.name in _STATEMENTS:
        return _STATEMENTS[signature.name][0].format(*values) + ";"
    return f"{c_name(signature.name)}({', '.join(values)});"


def _fortran_call(signature, values):
    if signature.name in _STATEMENTS:
        return _STATEMENTS[signature.name][1].format(*values)
    name = c_name(signature.name).removesuffix("_c")
    return f"call {name}({', '.join(values)} IERR)" if values else f"call {name}(ierr)"


def _cxx_call(signature, values):
    if "x" not in signature.forms:
        return _c_call(signature, values)
    rest = [each for each in zip(signature.arguments, values) if not each[1].endswith("_IGNORE")]
    owner = next((each for each in rest if each[0] in _CLASSES), None)
    result = next((each for name in _RETURNED for each in rest if each[0] == name), None)
    passed = [_IN_CXX.get(name, "{}").format(value) for name, value in rest
              if (name, value) not in (owner, result)]
    call = _CLASSES[owner[0]].format(owner[1]) + "." if owner else "MPI::Prequest::"
    call += f"{_METHODS.get(signature.name, signature.name)}({', '.join(passed)});"
    if signature.name in ("Scan", "Exscan"):
        call = call.replace("Intercomm", "Intracomm")
    if signature.name == "Startall":
        call = call.replace("Requests(", "PersistentRequests(")
    return f"*{result[1]} = {call}" if result else call


def _statement(signature, language, spell_call, choice):
    """`choice` is the language's if-else, to choose between an argument and its special value."""
    values, special, word = [], None, 0
    for position, name in enumerate(signature.arguments):
        argument = ARGUMENTS[name]
        spelt = getattr(argument, language)
        values.append(spelt.replace("#", str(word)).replace("@", str(position)))
        if argument.if_negative:
            special = position, word, argument.if_negative
        word += takes_word(name)
    if not special:
        return spell_call(signature, values)
    position, word, value = special
    other = [*values[:position], value, *values[position + 1:]]
    return choice.format(word, spell_call(signature, other), spell_call(signature, values))


def _c_source(signatures, header, spell_call):
    choice = "if (words[{}] < 0)\n      {}\n    else\n      {}"
    cases = [f"  case {each.opcode}:\n    {_statement(each, 'c', spell_call, choice)}\n    break;"
             for each in signatures]
    return [f'#include "{SOURCES / header}"',
            "void perform(int opcode, int *words, int64_t *wide, results *out) {",
            "  switch (opcode) {", *cases, "  }", "}"]


def _fortran_source(signatures):
    choice = "if (words({}) < 0) then\n      {}\n    else\n      {}\n    end if"
    cases = [f"  case ({each.opcode})\n    {_statement(each, 'fortran', _fortran_call, choice)}"
             for each in signatures]
    template = (SOURCES / "perform.F90.in").read_text()
    return template.replace("  ! cases", "\n".join(cases)).split("\n")


def _written(lines, suffix):
    """The path of a source. Its name covers what it includes, so that a change rebuilds it."""
    text = "\n".join(lines) + "\n"
    included = b"".join(path.read_bytes() for path in sorted(SOURCES.glob("*.h*")))
    digest = hashlib.sha256(text.encode() + included).hexdigest()[:12]
    path = BUILD / "tests/random" / f"perform-{digest}{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(text)
    return draft.replace(path)


@functools.lru_cache(maxsize=None)
def interpreter(binding):
    signatures = [each for each in SIGNATURES.values() if each.name in available(binding)]
    driver = SOURCES / "driver.c"
    options = {"libs": ["-rdynamic", "-ldl"], "name": "interpreter"}
    if binding == "c":
        source = _written(_c_source(signatures, "driver.h", _c_call), ".c")
        return program(driver, source, flags=WITHOUT_CXX_BINDINGS, **options)
    if binding == "cxx":
        source = _written(_c_source(signatures, "adapters.hpp", _cxx_call), ".cpp")
        return program(driver, source, **options)
    source = _written(_fortran_source(signatures), ".F90")
    return fortran_program(binding, driver, source, **options)
