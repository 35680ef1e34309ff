"""Compares a job's trace with its plans, through the Perfetto export and the report."""

import itertools
from collections import Counter

from answers import counted, mismatches
from exports import export_perfetto
from signatures import SIGNATURES

# They are counted when a read ends, which the trace does not show.
_READS_LATER = "File_iread", "File_iread_at"


def _slices_of(trace, rank, thread):
    track = f"rank {rank} thread {thread}" if thread else f"rank {rank}"
    return [each for each in trace.slices if each.track == track and each.category == "mpi"
            and "failed_polls" not in each.arguments]


def _traced_calls(job, calls):
    """A call that is repeated is there as often as it did not fail."""
    return [call for call in counted(calls) if "local" not in SIGNATURES[call.name].forms
            for _ in range(job.times[call][0] - job.times[call][1])]


def _details(timed):
    return [each for each in timed.arguments.get("messages", [timed.arguments]) if "action" in each]


def _whole_messages(job):
    return [message for message in job.messages if not message.partitioned]


def _check_messages(job, slices):
    expected, found = Counter(), Counter()
    for message in _whole_messages(job):
        facts = message.tag, message.data.bytes
        if message.send.recorded:
            expected[(message.send, "send", message.receiver, *facts)] += 1
        if message.is_traced:
            expected[(message.end, "receive", message.sender, *facts)] += 1
    # A trace may also show the end of a receive that was posted while recording was off.
    allowed = {(message.end, "receive", message.sender, message.tag, message.data.bytes)
               for message in job.messages if not message.is_traced}
    for timed, call in slices:
        found.update((call, each["action"], each.get("peer"), each.get("tag"), each["bytes"])
                     for each in _details(timed) if each["action"] in ("send", "receive"))
    for key in allowed:
        found[key] = min(found[key], expected[key])
    return mismatches("traced", expected, found)


def _check_volumes(slices):
    for timed, call in slices:
        if call.volume and call.name not in _READS_LATER:
            found = [(each["bytes"], each["bytes_received"], each.get("root"))
                     for each in _details(timed)]
            if found != [call.volume]:
                yield f"traced {call}: expected {call.volume}, found {found}"


def _check_pairs(job, arrows):
    found = Counter(arrows)
    true = Counter((message.send, message.end) for message in _whole_messages(job))
    certain = Counter((message.send, message.end) for message in _whole_messages(job)
                      if message.is_traced and message.send.recorded)
    for verdict, pairs in ("wrongly paired", found - true), ("not paired", certain - found):
        yield from (f"{verdict}: {send} -> {receive}" for send, receive in pairs)


def _check_totals(job, totals):
    expected = {"not_traced": 0, "trace_ended": 0, "unknown_communicator": 0}
    if not job.setup.switches:
        expected.update(recording_off=0, unmatched_collective_calls=0, cancelled=len(job.cancelled))
    found = {**totals, **totals["unmatched"]}
    return mismatches("trace", expected, {key: found[key] for key in expected})


def trace_differences(job):
    trace, slices = export_perfetto(job.box), []
    for (rank, thread), calls in job.calls.items():
        for timed, call in itertools.zip_longest(_slices_of(trace, rank, thread),
                                                 _traced_calls(job, calls)):
            if not timed or not call or timed.name != "MPI_" + call.name:
                return [f"the trace has {timed and timed.name} in place of {call}"]
            slices.append((timed, call.continues or call))
    call_of = {id(timed): call for timed, call in slices}
    arrows = [(call_of[id(send)], call_of[id(receive)]) for send, receive in trace.arrows]
    return [*_check_messages(job, slices), *_check_volumes(slices), *_check_pairs(job, arrows),
            *_check_totals(job, job.box.report()["trace"])]
