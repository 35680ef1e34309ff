"""Datatypes and communicators come and go, so that MPI gives their handles to others."""

import itertools

from plan import BYTE, DATA, DOUBLE, INT, SELF, Communicator, Type
from steps import completion

MOST_LIVE = 5
BRIDGE_TAG = 77


def make_type(plan):
    if len(plan.types) >= MOST_LIVE:
        free_type(plan)
    old = plan.pick(BYTE, INT, DOUBLE, *(each for each in plan.types if each.extent < 100))
    count, length, gap = plan.pick(1, 2, 3, 5), plan.pick(1, 2), plan.pick(0, 1, 2)
    name, arguments, items, reach = plan.pick(
        ("Type_contiguous", (count,), count, count),
        ("Type_vector", (count, length, length + gap), count * length,
         count * (length + gap) - gap),
        ("Type_dup", (), 1, 1))
    slot = plan.slot("type")
    plan.types.append(Type(slot, f"type{slot}({items * old.size}B)", items * old.size,
                           reach * old.extent, old.element))
    for rank in plan.ranks:
        plan.call(rank, name, *arguments, old, slot)
        plan.call(rank, "Type_commit", slot)


def _freeing(plan, name):
    """A library may free a handle through PMPI, which mpitap does not see."""
    return "PMPI_" + name if plan.chance(0.3) and plan.setup.hides_pmpi else name


def release_type(plan, kind):
    plan.types.remove(kind)
    for rank in plan.ranks:
        plan.call(rank, _freeing(plan, "Type_free"), kind)


def free_type(plan):
    if plan.types:
        release_type(plan, plan.pick(*plan.types))


def duplicate(plan, parent):
    made = Communicator(plan.slot("comm"), parent.groups, parent.neighbors, parent.is_directed)
    name = plan.pick("Comm_dup", "Comm_dup", "Comm_dup_with_info", "Comm_idup")
    for rank in parent.ranks:
        if name == "Comm_idup":
            request = plan.request()
            plan.call(rank, name, parent, made.slot, request.slot)
            completion.complete(plan, rank, [request])
        else:
            plan.call(rank, name, parent, made.slot)
    return made


def _split(plan, parent, parts, name="Comm_split"):
    """Gives a communicator for each list of ranks in `parts`."""
    made = [Communicator(plan.slot("comm"), [part]) for part in parts]
    for rank in parent.ranks:
        color, comm = next(((color, comm) for color, comm in enumerate(made) if rank in comm.ranks),
                           ("UNDEFINED", None))
        if comm and name == "Comm_split_type":
            color = "COMM_TYPE_SHARED"
        plan.call(rank, name, parent, color, comm.number(rank) if comm else 0,
                  comm.slot if comm else plan.slot("comm"))
    return made


def _shuffled(plan, parent):
    return plan.random.sample(parent.ranks, len(parent.ranks))


def split(plan, parent):
    ranks, cut = _shuffled(plan, parent), plan.random.randint(1, len(parent.ranks))
    if plan.chance(0.5):
        return _split(plan, parent, [ranks], plan.pick("Comm_split", "Comm_split_type"))
    parts = [ranks[:cut], ranks[cut:]] if ranks[cut:] and plan.chance(0.7) else [ranks[:cut]]
    return _split(plan, parent, parts)


def group_of(plan, rank, comm, members):
    """Makes a group, and gives its slot."""
    whole, part = plan.slot("group"), plan.slot("group")
    plan.call(rank, "Comm_group", comm, whole)
    plan.call(rank, "Group_incl", whole, len(members), list(map(comm.number, members)), part)
    plan.call(rank, "Group_free", whole)
    return part


def from_group(plan, parent):
    members = _shuffled(plan, parent)[:plan.random.randint(2, 5)]
    made = Communicator(plan.slot("comm"), [members])
    among_members = plan.chance(0.5)
    for rank in members if among_members else parent.ranks:
        group = group_of(plan, rank, parent, members)
        if among_members:
            plan.call(rank, "Comm_create_group", parent, group, BRIDGE_TAG, made.slot)
        else:
            plan.call(rank, "Comm_create", parent, group, made.slot)
        plan.call(rank, "Group_free", group)
    return [made]


def bridge(plan, parent):
    if len(parent.ranks) < 2:
        return []
    ranks, cut = _shuffled(plan, parent), plan.random.randint(1, len(parent.ranks) - 1)
    halves = _split(plan, parent, [ranks[:cut], ranks[cut:]])
    made = Communicator(plan.slot("comm"), [half.ranks for half in halves])
    for half, other in (halves, halves[::-1]):
        for rank in half.ranks:
            plan.call(rank, "Intercomm_create", half, 0, parent, parent.number(other.ranks[0]),
                      BRIDGE_TAG, made.slot)
        free(plan, half)
    return [made]


def merge(plan, parent):
    low, high = plan.random.sample(parent.groups, 2)
    made = Communicator(plan.slot("comm"), [low + high])
    for rank in parent.ranks:
        plan.call(rank, "Intercomm_merge", parent, int(rank in high), made.slot)
    return made


def grid(plan, parent):
    ranks = parent.ranks
    shape = plan.pick([len(ranks)], [2, 2] if len(ranks) == 4 else [1, len(ranks)])
    periodic = [int(plan.chance(0.4)) for _ in shape]
    at = dict(zip(itertools.product(*map(range, shape)), ranks))
    made = Communicator(plan.slot("comm"), [ranks], {})
    for point, rank in at.items():
        around = []
        for axis, step in itertools.product(range(len(shape)), (-1, 1)):
            moved = (point[axis] + step) % shape[axis] if periodic[axis] else point[axis] + step
            around.append(at.get((*point[:axis], moved, *point[axis + 1:])))
        made.neighbors[rank] = around, around
        plan.call(rank, "Cart_create", parent, len(shape), shape, periodic, made.slot)
    return [made]


def graph(plan, parent):
    ranks = parent.ranks
    edges = [pair for pair in itertools.combinations(ranks, 2) if plan.chance(0.7)]
    around = [[other for pair in edges if rank in pair for other in pair if other != rank]
              for rank in ranks]
    made = Communicator(plan.slot("comm"), [ranks], dict(zip(ranks, zip(around, around))))
    for rank in ranks:
        plan.call(rank, "Graph_create", parent, len(ranks),
                  list(itertools.accumulate(map(len, around))),
                  [parent.number(other) for row in around for other in row], made.slot)
    return [made]


def directed_graph(plan, parent):
    edges = [pair for pair in itertools.product(parent.ranks, repeat=2) if plan.chance(0.55)]
    made = Communicator(plan.slot("comm"), [parent.ranks], {}, is_directed=True)
    for rank in parent.ranks:
        sides = ([source for source, target in edges if target == rank],
                 [target for source, target in edges if source == rank])
        arguments = []
        for side in sides:
            if plan.chance(0.3) and plan.setup.null_neighbors:
                side.insert(plan.random.randint(0, len(side)), None)
            arguments += len(side), list(map(parent.number, side)), [1] * len(side)
        made.neighbors[rank] = sides
        plan.call(rank, "Dist_graph_create_adjacent", parent, *arguments, made.slot)
    return [made]


def make_communicator(plan):
    if len(plan.comms) > MOST_LIVE:
        free_communicator(plan)
    parent = plan.pick(*plan.comms)
    if plan.chance(0.04):
        plan.comms.append(duplicate(plan, Communicator(SELF, [[plan.pick(*plan.ranks)]])))
    elif plan.chance(0.2):
        plan.comms.append(duplicate(plan, parent))
    elif parent.is_inter:
        plan.comms.append(merge(plan, parent))
    else:
        make = plan.pick(split, split, from_group, bridge, bridge, grid, grid, graph,
                         directed_graph, directed_graph)
        plan.comms += make(plan, parent)


def free(plan, comm):
    """Messages may still be pending on it. Collectives may not, since Open MPI then crashes."""
    for rank in comm.ranks:
        completion.complete_those(plan, rank, lambda request: request.collective_on is comm)
        plan.call(rank, _freeing(plan, "Comm_free"), comm)


def free_communicator(plan):
    if len(plan.comms) > 1:
        free(plan, plan.comms.pop(plan.random.randrange(1, len(plan.comms))))


def ask(plan):
    """Calls that move nothing between ranks."""
    comm, data = plan.pick(*plan.comms), plan.data(large=0)
    rank, packed = plan.pick(*comm.ranks), plan.room(data.bytes + 64)
    questions = [("Comm_rank", (comm,), comm.number(rank)),
                 ("Comm_size", (comm,), len(comm.group_of(rank))),
                 ("Type_size", (data.type,), data.type.size), ("Type_get_extent", (data.type,), -1),
                 ("Initialized", (), -1), ("Finalized", (), -1), ("Get_address", (DATA,), -1),
                 ("Pack_size", (*data, comm), -1),
                 ("Pack", (DATA, *data, packed, data.bytes + 64, comm), -1),
                 ("Unpack", (DATA, data.bytes + 64, plan.room(data.span), *data, comm), -1)]
    for name, arguments, answer in plan.random.sample(questions, 5) * 2:
        plan.call(rank, name, *arguments, expects=answer)
