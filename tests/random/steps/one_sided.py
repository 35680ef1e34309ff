"""A window's life. What is put or added is sent, and what is got or fetched is received."""

from plan import DATA, INT, NO_OP, SUM, Data
from steps import completion, handles

ACCESSES = ["Put", "Get", "Accumulate", "Get_accumulate", "Fetch_and_op", "Compare_and_swap"] * 2
BLOCK = 1024  # each access of an epoch has a block of the target to itself


def _access(plan, rank, name, target, block, window, by_request):
    data, op = plan.data(large=0), plan.pick(SUM, NO_OP)
    if name not in ("Put", "Get") or data.span > BLOCK:
        data = Data(1 if name in ("Fetch_and_op", "Compare_and_swap") else plan.pick(1, 6, 50), INT)
    where, result = (target, block * BLOCK), plan.room(data.span)
    there = (*where, *plan.same_as(data))
    added = data.bytes if op == SUM else 0
    arguments, sent, received = {
        "Put": ((DATA, *data, *there), data.bytes, 0),
        "Get": ((result, *data, *there), 0, data.bytes),
        "Accumulate": ((DATA, *data, *there, SUM), data.bytes, 0),
        "Get_accumulate": ((DATA, *data, result, *data, *there, op), added, data.bytes),
        "Fetch_and_op": ((DATA, result, INT, *where, op), added, data.bytes),
        "Compare_and_swap": ((DATA, DATA + 4, result, INT, *where), 2 * data.bytes, data.bytes),
    }[name]
    if by_request and plan.has("R" + name.lower()):
        request = plan.request()
        call = plan.call(rank, "R" + name.lower(), *arguments, window, request.slot)
        completion.complete(plan, rank, [request])
    else:
        call = plan.call(rank, name, *arguments, window)
    if target != "PROC_NULL":
        call.moves(sent, received)


def _accesses(plan, comm, rank, targets, window, by_request=False):
    for block, name in enumerate(ACCESSES, comm.number(rank) * len(ACCESSES)):
        target = comm.number(None if plan.chance(0.1) else plan.pick(*targets))
        _access(plan, rank, name, target, block, window, by_request)


def _fenced(plan, comm, rank, window):
    plan.call(rank, "Win_fence", 0, window)
    _accesses(plan, comm, rank, comm.ranks, window)
    plan.call(rank, "Win_fence", 0, window)


def _one_locked(plan, comm, rank, window):
    target = plan.pick(*comm.ranks)
    plan.call(rank, "Win_lock", "LOCK_SHARED", comm.number(target), 0, window)
    _accesses(plan, comm, rank, [target], window, by_request=plan.chance(0.5))
    for name in ["Win_flush_local", "Win_flush"] * 2 + ["Win_unlock"]:
        plan.call(rank, name, comm.number(target), window)


def _all_locked(plan, comm, rank, window):
    plan.call(rank, "Win_lock_all", 0, window)
    _accesses(plan, comm, rank, comm.ranks, window, by_request=True)
    for name in ["Win_flush_local_all", "Win_flush_all", "Win_sync"] * 2 + ["Win_unlock_all"]:
        plan.call(rank, name, window)


def _posted(plan, comm, rank, window):
    group = handles.group_of(plan, rank, comm, comm.ranks)
    plan.call(rank, "Win_post", group, 0, window)
    plan.call(rank, "Win_start", group, 0, window)
    _accesses(plan, comm, rank, comm.ranks, window)
    plan.call(rank, "Win_complete", window)
    polls = plan.chance(0.5)
    plan.call(rank, "Win_test" if polls else "Win_wait", window, repeats=polls)
    plan.call(rank, "Group_free", group)


def window(plan):
    comm = plan.pick(*(comm for comm in plan.comms if not comm.is_inter))
    slot, size = plan.slot("window"), len(comm.ranks) * len(ACCESSES) * BLOCK
    name = plan.pick(*plan.setup.window_makers)
    # A fence leaves an epoch open, so it comes last.
    epochs = [*plan.random.sample([_one_locked, _all_locked, _posted], 3), _fenced]
    for rank in comm.ranks:
        plan.call(rank, name, *[plan.room(size)] * (name == "Win_create"), size, 1, comm, slot)
        for epoch in epochs:
            epoch(plan, comm, rank, slot)
            plan.call(rank, "Barrier", comm)
        plan.call(rank, "Win_free", slot)
