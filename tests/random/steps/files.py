"""A file's life. What is written is sent, and what a read finds is received."""

from plan import BYTE, DATA, Data
from steps import completion

BLOCK = 1 << 16


def _access(plan, rank, file, name, offset, data):
    """Gives the call that has the bytes."""
    place = DATA if "write" in name else plan.room(data.span)
    if "_at" not in name:
        plan.call(rank, "File_seek", file, offset, "SEEK_SET")
    arguments = (file, *[offset] * ("_at" in name), place, *data)
    if name.startswith("i"):
        request = plan.request()
        call = plan.call(rank, "File_" + name, *arguments, request.slot)
        completion.complete(plan, rank, [request])
    elif name.endswith("begin"):
        begin = plan.call(rank, "File_" + name, *arguments)
        end = plan.call(rank, "File_" + name.replace("begin", "end"), file, place, plan.status())
        call = begin if "write" in name else end
    else:
        call = plan.call(rank, "File_" + name, *arguments, plan.status())
    return call


def _names(plan, verb):
    ways = ["{}", "{}_at", "i{}", "i{}_at", "{}_all", "{}_at_all", "{}_all_begin"]
    return [way.format(verb) for way in plan.random.sample(ways, 3)]


def _some_data(plan):
    data = plan.data(large=0)
    return data if 0 < data.span < BLOCK else Data(5, BYTE)


def file(plan):
    comm = plan.pick(*(comm for comm in plan.comms if not comm.is_inter))
    slot, writes, reads = plan.slot("file"), _names(plan, "write"), _names(plan, "read")
    end = len(comm.ranks) * len(writes) * BLOCK + 40
    for rank in plan.ranks:  # the last user of the name has deleted it
        plan.call(rank, "Barrier", plan.world)
    for rank in comm.ranks:
        plan.call(rank, "File_open", comm, "SCRATCH", slot)
        first = comm.number(rank) * len(writes)
        for block, name in enumerate(writes, first):
            data = _some_data(plan)
            _access(plan, rank, slot, name, block * BLOCK, data).moves(data.bytes, 0)
        if comm.number(rank) == 0:
            _access(plan, rank, slot, "write_at", end - 40, Data(40, BYTE)).moves(40, 0)
        plan.call(rank, "Barrier", comm)
        for block, name in enumerate(reads, first):
            data = _some_data(plan)
            _access(plan, rank, slot, name, block * BLOCK, data).moves(0, data.bytes)
        found = plan.random.randint(0, 40)
        _access(plan, rank, slot, "read_at", end - found, Data(50, BYTE)).moves(0, found)
        plan.call(rank, "File_close", slot)
