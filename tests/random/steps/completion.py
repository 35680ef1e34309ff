"""Every way to complete a request."""

MOST_AT_ONCE = 12
FOR_ARRAYS = "Waitall", "Waitall", "Testall", "Waitany", "Testany", "Waitsome", "Testsome"


def _ends(call, requests):
    for request in requests:
        if request.incoming:
            request.incoming.end = call
    return call


def side_by_side(plan, rank, requests, nulls=0):
    """Moves requests into one array, among null ones, and gives (its length, its first slot)."""
    entries = [*requests, *[None] * nulls]
    plan.random.shuffle(entries)
    first = plan.slot("request", len(entries))
    for slot, request in enumerate(entries, first):
        plan.note(rank, "move_request", slot, request.slot if request else 0)
        if request:
            request.slot = slot
    return len(entries), first


def await_status(plan, rank, request):
    """Polls until the request is complete, and leaves it active. The status is never ignored:
    then Open MPI's Fortran routine always says no."""
    call = plan.call(rank, "Request_get_status", request.slot, plan.slot("status"), repeats=True)
    return _ends(call, [request])


def _complete_one(plan, rank, request):
    way = plan.pick("Wait", "Wait", "Wait", "Test", "Test", "look first", "free")
    if way == "free" and request.may_be_freed and not request.incoming:
        plan.call(rank, "Request_free", request.slot)
    elif way in ("look first", "free") and request.may_be_freed:
        look = await_status(plan, rank, request)
        if way == "free":
            plan.note(rank, "Request_free", request.slot, continues=look)
            return
        if request.incoming and plan.chance(0.3):  # too late to have any effect
            plan.note(rank, "Cancel", request.slot, continues=look)
        plan.note(rank, "Wait", request.slot, plan.status(), continues=look)
    else:
        name = "Test" if way == "Test" else "Wait"
        _ends(plan.call(rank, name, request.slot, plan.status(), repeats=name == "Test"), [request])


def complete(plan, rank, requests, ways=FOR_ARRAYS):
    requests = list(requests)
    plan.random.shuffle(requests)
    while requests:
        if plan.chance(0.35):
            _complete_one(plan, rank, requests.pop())
            continue
        count = min(plan.pick(1, 2, 3, MOST_AT_ONCE, MOST_AT_ONCE), len(requests))
        some, requests = requests[:count], requests[count:]
        length, first = side_by_side(plan, rank, some, nulls=plan.pick(0, 0, 1, 2))
        name = plan.pick(*ways)
        _ends(plan.call(rank, name, length, first, plan.status(length), repeats=name != "Waitall"),
              some)


def complete_those(plan, rank, condition):
    pending = plan.pending[rank]
    chosen = list(filter(condition, pending))
    pending[:] = [request for request in pending if request not in chosen]
    complete(plan, rank, chosen)


def complete_some(plan):
    for rank in plan.ranks:
        complete_those(plan, rank, lambda _: plan.chance(0.7))


def complete_everything(plan):
    for rank in plan.ranks:
        complete_those(plan, rank, lambda _: True)


def poll_in_vain(plan, rank, request):
    """One poll of a request that cannot be complete."""
    name = plan.pick("Test", "Testall", "Testany", "Testsome", "Request_get_status")
    array = (1, request.slot) if name in ("Testall", "Testany", "Testsome") else (request.slot,)
    plan.call(rank, name, *array, plan.slot("status"))
