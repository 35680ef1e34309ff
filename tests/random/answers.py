"""Compares the profile of a job, and what its plugin was told, with its plans."""

from collections import Counter

from bindings import BINDING_NAMES
from signatures import SIGNATURES

# The constructors and methods of MPI:: make these calls on their own account.
_MADE_BY_CXX = {"MPI_Initialized", "MPI_Comm_test_inter"}
_STARTS = "I", "File_i"
# The plugin sees only a part of the first two, and the report has no row for the last.
_NOT_TALLIED = {"MPI_Init_thread", "MPI_Finalize", "MPI_Pcontrol"}


def mismatches(what, expected, found):
    for key in sorted(expected.keys() | found.keys(), key=str):
        if expected[key] != found[key]:
            name = " ".join(map(str, key)) if isinstance(key, tuple) else key
            yield f"{what} {name}: expected {expected[key]}, found {found[key]}"


def counted(calls):
    return [call for call in calls if call.recorded and "unseen" not in SIGNATURES[call.name].forms]


def _calls_of(job, rank):
    return [call for (owner, _), calls in job.calls.items() if owner == rank for call in calls]


def _is_the_programs(job, function):
    return job.setup.binding != "cxx" or function not in _MADE_BY_CXX


def _binding(job, call):
    if job.setup.binding == "cxx" and "x" not in SIGNATURES[call.name].forms:
        return "c"
    return BINDING_NAMES[job.setup.binding]


def _check_calls(job, rank, report):
    columns = "calls", "failed_polls", "bytes_sent", "bytes_received"
    expected, found = Counter(), Counter()
    for call in counted(_calls_of(job, rank)):
        if _is_the_programs(job, "MPI_" + call.name):
            for column, value in zip(columns, (*job.times[call], call.sent, call.received)):
                expected["MPI_" + call.name, _binding(job, call), column] += value
    for row in report["calls"]:
        if _is_the_programs(job, row["function"]):
            found.update({(row["function"], row["binding"], each): row[each] for each in columns})
    return mismatches(f"rank {rank}", expected, found)


def _check_sizes(job, rank, report):
    expected = Counter(("MPI_" + call.name, size and 1 << (size - 1).bit_length())
                       for call in counted(_calls_of(job, rank)) for size in call.sizes)
    found = {(row["function"], row["bytes_up_to"]): row["calls"] for row in report["sizes"]}
    return mismatches(f"rank {rank} sizes", expected, Counter(found))


def _check_peers(job, rank, report):
    """A report of one rank shows what that rank sent, and what it received from the others."""
    expected, found = Counter(), Counter()
    for message in job.messages:
        if rank in (message.sender, message.receiver):
            call = message.send if rank == message.sender else message.receive
            if call and call.recorded:
                expected[message.sender, message.receiver, "messages"] += 1
                expected[message.sender, message.receiver, "bytes"] += message.data.bytes
    for row in report["peers"]:
        found.update({(row["from"], row["to"], each): row[each] for each in ("messages", "bytes")})
    return mismatches(f"rank {rank} peers", expected, found)


def _check_regions(job, rank, report):
    expected = Counter("/".join("abcd"[name] for name in call.path)
                       for call in _calls_of(job, rank) if call.path and call.recorded)
    return mismatches(f"rank {rank} region", expected, Counter(report.region_calls()))


def _check_warnings(job, rank, report):
    """A receive that is freed while it is pending must get one, and MPI_Isendrecv may."""
    losers = {message.receiver for message in job.messages
              if not message.receive and message.post.recorded}
    warnings = [warning for warning in report["warnings"] if "MPI_Isendrecv" not in warning]
    if rank in losers and not warnings:
        yield f"rank {rank} has no warning of a receive that was freed"
    for warning in warnings:
        if not (losers and "freed while it was pending" in warning):
            yield f"rank {rank} has the warning: {warning}"


def _told_to_hooks(job, rank):
    """A hook learns no bytes from MPI_Start, nor those that have yet to arrive."""
    told = Counter()
    for call in counted(_calls_of(job, rank)):
        function = "MPI_" + call.name
        told["before", function] += job.times[call][0]
        told["after", function] += job.times[call][0]
        if not call.name.startswith("Start"):
            told["sent", function] += call.sent
            told["received", function] += call.received * (not call.name.startswith(_STARTS))
    if job.setup.plugin == "piggyback":
        carried = [message for message in job.messages if not message.partitioned]
        told["packed", "messages"] = sum(message.sender == rank for message in carried)
        told["unpacked", "messages"] = sum(message.receiver == rank for message in carried)
    return told


def _check_hooks(job, rank):
    lines = map(str.split, (job.box.path / f"hooks.{rank}").read_text().splitlines())
    expected, found = _told_to_hooks(job, rank), Counter()
    for event, function, count in lines:
        found[event, function] += int(count)
    for event, function in {*expected, *found}:
        prepares = event == "sent" and "_init" in function  # its bytes count when it is started
        if prepares or function in _NOT_TALLIED or not _is_the_programs(job, function):
            expected[event, function] = found[event, function]
    return mismatches(f"rank {rank} plugin", expected, found)


def profile_differences(job):
    found = []
    for rank in range(job.setup.ranks):
        report = job.box.report("--no-trace", "--ranks", rank)
        for check in (_check_calls, _check_sizes, _check_peers, _check_regions, _check_warnings):
            found += check(job, rank, report)
        if job.setup.plugin != "none":
            found += _check_hooks(job, rank)
    return found
