"""Compares what mpitap says of a job with what its plans say. Each check yields the differences."""

from collections import Counter

from bindings import BINDING_NAMES
from exports import export_perfetto
from signatures import SIGNATURES

# The constructors and methods of MPI:: make these calls on their own account.
_MADE_BY_CXX = {"MPI_Initialized", "MPI_Comm_test_inter"}


def _differences(what, expected, found):
    for key in sorted(expected.keys() | found.keys(), key=str):
        if expected[key] != found[key]:
            yield f"{what} {key}: expected {expected[key]}, found {found[key]}"


def _counted(calls):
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
    for call in _counted(_calls_of(job, rank)):
        if _is_the_programs(job, "MPI_" + call.name):
            for column, value in zip(columns, (*job.times[call], call.sent, call.received)):
                expected["MPI_" + call.name, _binding(job, call), column] += value
    for row in report["calls"]:
        if _is_the_programs(job, row["function"]):
            found.update({(row["function"], row["binding"], each): row[each] for each in columns})
    return _differences(f"rank {rank}", expected, found)


def _check_sizes(job, rank, report):
    expected = Counter(("MPI_" + call.name, size and 1 << (size - 1).bit_length())
                       for call in _counted(_calls_of(job, rank)) for size in call.sizes)
    found = Counter({(row["function"], row["bytes_up_to"]): row["calls"] for row in report["sizes"]})
    return _differences(f"rank {rank} sizes", expected, found)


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
    return _differences(f"rank {rank} peers", expected, found)


def _check_regions(job, rank, report):
    expected = Counter("/".join("abcd"[name] for name in call.path)
                       for call in _calls_of(job, rank) if call.path and call.recorded)
    return _differences(f"rank {rank} region", expected, Counter(report.region_calls()))


def _check_hooks(job, rank):
    expected, found = Counter(), Counter()
    for call in _counted(_calls_of(job, rank)):
        function = "MPI_" + call.name
        if call.name not in ("Init_thread", "Finalize") and _is_the_programs(job, function):
            expected["before", function] += job.times[call][0]
            expected["after", function] += job.times[call][0]
    if job.setup.plugin == "piggyback":
        carried = [message for message in job.messages if not message.partitioned]
        expected["packed", "messages"] = sum(message.sender == rank for message in carried)
        expected["unpacked", "messages"] = sum(message.receiver == rank for message in carried)
    for line in (job.box.path / f"hooks.{rank}").read_text().splitlines():
        event, function, count = line.split()
        if event not in ("sent", "received") and _is_the_programs(job, function) and (
                function not in ("MPI_Init_thread", "MPI_Finalize", "MPI_Pcontrol")):
            found[event, function] += int(count)
    return _differences(f"rank {rank} plugin", expected, found)


def _track(rank, thread):
    return f"rank {rank} thread {thread}" if thread else f"rank {rank}"


def _pair_slices(job, trace):
    """{id of a slice: its call}, and the differences between the two orders of calls."""
    planned, problems = {}, []
    for (rank, thread), calls in job.calls.items():
        expected = [call for call in _counted(calls) if "local" not in SIGNATURES[call.name].forms
                    for _ in range(job.times[call][0] - job.times[call][1])]
        found = [each for each in trace.slices if each.track == _track(rank, thread)
                 and each.category == "mpi" and "failed_polls" not in each.arguments]
        names = ["MPI_" + call.name for call in expected] + ["the end"]
        for place, (name, other) in enumerate(zip(names, [each.name for each in found] + ["the end"])):
            if name != other:
                problems.append(f"{_track(rank, thread)}: traced call {place} is {other}, not {name}")
                break
        planned.update((id(each), call.continues or call) for each, call in zip(found, expected))
    return planned, problems


def _check_trace(job):
    trace = export_perfetto(job.box)
    planned, problems = _pair_slices(job, trace)
    if problems:
        return problems
    found = Counter((planned[id(send)], planned[id(receive)]) for send, receive in trace.arrows)
    seen = [each for each in job.messages if each.end and not each.partitioned]
    true = Counter((each.send, each.end) for each in seen)
    certain = Counter((each.send, each.end) for each in seen if each.pairs
                      and each.send.recorded and each.post.recorded and each.end.recorded)
    return [f"{verdict}: {send} -> {receive}"
            for verdict, pairs in (("wrongly paired", found - true), ("not paired", certain - found))
            for send, receive in pairs]


def differences(job):
    found = []
    for rank in range(job.setup.ranks):
        report = job.box.report("--no-trace", "--ranks", rank)
        for check in (_check_calls, _check_sizes, _check_peers, _check_regions):
            found += check(job, rank, report)
        if job.setup.plugin != "none":
            found += _check_hooks(job, rank)
    if job.setup.traced:
        found += _check_trace(job)
    return found
