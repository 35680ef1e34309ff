"""Collectives. A rank counts the buffers that are significant on it, once each, and a call in place
counts as if it were not. Arguments that MPI ignores are given wrong values.

Each operation is a function that gives {rank: (arguments, bytes sent, bytes received)}, and
after those the root, if the rank is told of one.
"""

import itertools

from plan import DATA, DOUBLE, IN_PLACE, INT, SUM, Data
from steps import completion, mpi_faults, persistent

JUNK = Data(777, DOUBLE)


def _root_number(comm, root, rank):
    if not comm.is_inter or root in comm.peers_of(rank):
        return comm.number(root)
    return "ROOT" if rank == root else "PROC_NULL"


def _known_root(comm, root, rank):
    return None if _root_number(comm, root, rank) == "PROC_NULL" else root


def _in_place(plan, comm):
    return not comm.is_inter and plan.chance(0.35)


def _numbers(plan):
    """At most 2 KiB: with more, MPICH 4.0 crashes in place at a root other than 0."""
    return Data(plan.pick(0, 1, 2, 7, 30, 200), plan.pick(INT, DOUBLE))


def _amounts(plan, keys, varies):
    """{key: Data} of one type, and unless it `varies` of one count."""
    data = plan.data(large=0)
    return {key: Data(plan.random.randint(0, 12), data.type) if varies else data for key in keys}


def _blocks(plan, rank, blocks, form, sends):
    """The arguments for a buffer with a block for each peer. `form` is "", "v" or "w"."""
    place = DATA if sends else plan.room(sum(block.span + 8 for block in blocks))
    counts = [block.count for block in blocks]
    kind = blocks[0].type
    if form == "":
        return place, counts[0], kind
    if form == "v":
        return place, counts, [0, *itertools.accumulate(counts)], kind
    first = plan.slot("type", len(blocks))
    for slot, block in enumerate(blocks, first):
        plan.note(rank, "copy_type", slot, block.type)
    starts = itertools.accumulate(block.span // 8 * 8 + 8 for block in blocks)
    return place, counts, [0, *starts], first


def _total(blocks):
    return sum(block.bytes for block in blocks)


def barrier(plan, comm, name):
    return {rank: ((),) for rank in comm.ranks}


def broadcast(plan, comm, name):
    root, data = plan.pick(*comm.ranks), plan.data()
    calls = {}
    for rank in comm.ranks:
        own = plan.same_as(data)
        receives = rank != root and rank in comm.peers_of(root)
        calls[rank] = ((plan.room(own.span), *own, _root_number(comm, root, rank)),
                       data.bytes * (rank == root), data.bytes * receives,
                       _known_root(comm, root, rank))
    return calls


def reduce(plan, comm, name):
    root, data, in_place = plan.pick(*comm.ranks), _numbers(plan), _in_place(plan, comm)
    return {rank: ((IN_PLACE if in_place and rank == root else DATA, plan.room(data.span), *data,
                    SUM, _root_number(comm, root, rank)),
                   data.bytes * (rank in comm.peers_of(root)), data.bytes * (rank == root),
                   _known_root(comm, root, rank))
            for rank in comm.ranks}


def reduce_for_all(plan, comm, name):
    data, source = _numbers(plan), IN_PLACE if _in_place(plan, comm) else DATA
    return {rank: ((source, plan.room(data.span), *data, SUM), data.bytes,
                   0 if name == "Exscan" and comm.number(rank) == 0 else data.bytes)
            for rank in comm.ranks}


def reduce_scatter(plan, comm, name):
    kind, source = plan.pick(INT, DOUBLE), IN_PLACE if _in_place(plan, comm) else DATA
    unit = plan.random.randint(1, 9)
    # The two groups of an intercommunicator must reduce the same number of elements.
    counts = {rank: unit * len(comm.peers_of(rank)) for rank in comm.ranks}
    if name == "Reduce_scatter" and not comm.is_inter:
        counts = {rank: plan.random.randint(0, 9) for rank in comm.ranks}
    calls = {}
    for rank in comm.ranks:
        shares = [counts[member] for member in comm.group_of(rank)]
        whole = sum(shares) * kind.size
        given = shares if name == "Reduce_scatter" else counts[rank]
        calls[rank] = (source, plan.room(whole), given, kind, SUM), whole, counts[rank] * kind.size
    return calls


def gather_or_scatter(plan, comm, name):
    root, in_place = plan.pick(*comm.ranks), _in_place(plan, comm)
    gathers, form = name.startswith("Gather"), "v" if name.endswith("v") else ""
    amounts = _amounts(plan, comm.peers_of(root), form)
    calls = {}
    for rank in comm.ranks:
        own = plan.same_as(amounts[rank]) if rank in amounts else JUNK
        part = (DATA if gathers else plan.room(own.span), *own)
        if in_place and rank == root:
            part = IN_PLACE, *JUNK
        blocks = list(amounts.values()) if rank == root else [JUNK] * len(amounts)
        whole = _blocks(plan, rank, blocks, form, sends=not gathers)
        own_bytes, all_bytes = own.bytes * (rank in amounts), _total(blocks) * (rank == root)
        number, known = _root_number(comm, root, rank), _known_root(comm, root, rank)
        calls[rank] = (((*part, *whole, number), own_bytes, all_bytes, known) if gathers
                       else ((*whole, *part, number), all_bytes, own_bytes, known))
    return calls


def allgather(plan, comm, name):
    form, in_place = "v" if name.endswith("v") else "", _in_place(plan, comm)
    amounts = _amounts(plan, comm.ranks, form)
    calls = {}
    for rank in comm.ranks:
        blocks = [amounts[peer] for peer in comm.peers_of(rank)]
        part = (IN_PLACE, *JUNK) if in_place else (DATA, *plan.same_as(amounts[rank]))
        calls[rank] = ((*part, *_blocks(plan, rank, blocks, form, sends=False)),
                       amounts[rank].bytes, _total(blocks))
    return calls


def _between_pairs(plan, ranks, form):
    """{(sender, receiver): Data}"""
    pairs = list(itertools.product(ranks, repeat=2))
    if form == "w":
        return {pair: plan.data(large=0) for pair in pairs}
    return _amounts(plan, pairs, form)


def alltoall(plan, comm, name):
    form, in_place = name.removeprefix("Alltoall"), _in_place(plan, comm)
    amounts = _between_pairs(plan, comm.ranks, form)
    if in_place:  # with one type, since MPICH 4.0's MPI_Ialltoallw mixes up several
        amounts = _between_pairs(plan, comm.ranks, form and "v")
        amounts = {pair: amounts[min(pair), max(pair)] for pair in amounts}
        # Open MPI's non-blocking ones lose step if a rank has nothing at all.
        for rank in comm.ranks if form else []:
            amounts[rank, rank] = Data(amounts[rank, rank].count or 1, amounts[rank, rank].type)
    calls = {}
    for rank in comm.ranks:
        leaving = [amounts[rank, peer] for peer in comm.peers_of(rank)]
        arriving = [amounts[peer, rank] for peer in comm.peers_of(rank)]
        sent = _blocks(plan, rank, [JUNK] * len(leaving) if in_place else leaving, form, sends=True)
        sent = (IN_PLACE, *sent[1:]) if in_place else sent
        calls[rank] = ((*sent, *_blocks(plan, rank, arriving, form, sends=False)),
                       _total(leaving), _total(arriving))
    return calls


def neighbor_exchange(plan, comm, name):
    """A block for MPI_PROC_NULL has a size, and counts nothing."""
    gathers, form = "allgather" in name, name[-1] if name[-1] in "vw" else ""
    amounts = _between_pairs(plan, [*comm.ranks, None], form)
    if gathers:
        amounts = {pair: amounts[pair[0], None] for pair in amounts}
    calls = {}
    for rank in comm.ranks:
        sources, destinations = comm.neighbors[rank]
        received = _blocks(plan, rank, [amounts[peer, rank] for peer in sources or [None]], form,
                           sends=False)
        leaving = [amounts[rank, peer] for peer in destinations if peer is not None]
        if gathers:
            sent, leaving = (DATA, *amounts[rank, None]), leaving[:1]
        else:
            sent = _blocks(plan, rank, [amounts[rank, peer] for peer in destinations or [None]],
                           form, sends=True)
        calls[rank] = ((*sent, *received), _total(leaving),
                       _total(amounts[peer, rank] for peer in sources if peer is not None))
    return calls


_OPERATIONS = {
    "Barrier": barrier, "Bcast": broadcast, "Reduce": reduce,
    **dict.fromkeys(["Allreduce", "Scan", "Exscan"], reduce_for_all),
    **dict.fromkeys(["Reduce_scatter", "Reduce_scatter_block"], reduce_scatter),
    **dict.fromkeys(["Gather", "Gatherv", "Scatter", "Scatterv"], gather_or_scatter),
    **dict.fromkeys(["Allgather", "Allgatherv"], allgather),
    **dict.fromkeys(["Alltoall", "Alltoallv", "Alltoallw"], alltoall),
}


def _count(call, *volume):
    if volume:
        call.moves(*volume)


def _perform(plan, comm, name, operation):
    form = plan.pick("blocking", "blocking", "blocking", "immediate", "immediate", "persistent")
    if mpi_faults.breaks(plan, comm, name, form):
        return
    rounds = plan.pick(0, 1, 2)
    basic = mpi_faults.breaks_with_derived_types(plan, comm, name, form)
    with plan.changed(types=[] if basic else plan.types):
        calls = operation(plan, comm, name)
    for rank, (arguments, *volume) in calls.items():
        request = plan.request(collective_on=comm)
        if form == "immediate":
            _count(plan.call(rank, "I" + name.lower(), *arguments, comm, request.slot), *volume)
            plan.pending[rank].append(request)
        elif form == "persistent" and plan.has(name + "_init"):
            plan.call(rank, name + "_init", *arguments, comm, request.slot)
            for _ in range(rounds):
                _count(persistent.start(plan, rank, [request])[0], *volume)
                # MPICH 4.0's other calls for arrays fail on such a request, or never end.
                completion.complete(plan, rank, [request], ["Waitall"])
            plan.call(rank, "Request_free", request.slot)
        else:
            for _ in range(1 + rounds):
                _count(plan.call(rank, name, *arguments, comm), *volume)


def collective(plan):
    comm = plan.pick(*plan.comms)
    name = plan.pick(*_OPERATIONS, "Bcast", "Reduce", "Allreduce")
    if comm.is_inter and name in ("Scan", "Exscan"):
        name = "Allreduce"
    _perform(plan, comm, name, _OPERATIONS[name])


def among_neighbors(plan):
    if comms := [comm for comm in plan.comms if comm.neighbors]:
        for _ in range(3):
            name = plan.pick("allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw")
            _perform(plan, plan.pick(*comms), "Neighbor_" + name, neighbor_exchange)
