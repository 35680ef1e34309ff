"""Point-to-point messages.

Each rank posts its receives in the order of the steps, so MPI's rules of order say which message a
receive takes. Only MPI_ANY_SOURCE could race, so it comes with a tag that one sender alone uses, or
is followed by a barrier.
"""

from plan import BYTE, DATA, IGNORE, INT, Data, Message
from steps import completion

SHARED_TAGS, FIRST_OWN_TAG, UNUSED_TAG = (0, 1, 2), 10, 99


def pick_ends(plan):
    """(communicator, sender, receiver)"""
    comm = plan.pick(*plan.comms)
    sender = plan.pick(*comm.ranks)
    peers = comm.peers_of(sender)
    others = [rank for rank in peers if rank != sender]
    return comm, sender, plan.pick(*(others if others and plan.chance(0.93) else peers))


def new_message(plan, comm, sender, receiver, data=None, tag=None):
    if tag is None:
        tag = plan.pick(*SHARED_TAGS, FIRST_OWN_TAG + sender, FIRST_OWN_TAG + sender)
    plan.messages.append(Message(comm, sender, receiver, tag, data or plan.data()))
    return plan.messages[-1]


def pattern(plan, message, any_tag=True):
    """A source and a tag that take this message. `any_tag` says that it is its sender's next."""
    if message.tag >= FIRST_OWN_TAG and plan.chance(0.6):
        return "ANY_SOURCE", message.tag
    tag = "ANY_TAG" if any_tag and plan.chance(0.3) else message.tag
    return message.comm.number(message.sender), tag


def outgoing(message):
    return DATA, *message.data, message.comm.number(message.receiver), message.tag, message.comm


def space_for(plan, message):
    room = plan.enough_for(message.data)
    return plan.room(room.span), *room


def send(plan, message, name):
    rank = message.sender
    if not name.startswith("I"):
        return message.sent_by(plan.call(rank, name, *outgoing(message)))
    request = plan.request(may_be_freed=True)
    message.sent_by(plan.call(rank, name, *outgoing(message), request.slot))
    plan.pending[rank].append(request)


def _check_status(plan, message, status):
    if status != IGNORE and plan.chance(0.5):
        element = message.data.type.element
        plan.call(message.receiver, "Get_count", status, element,
                  expects=message.data.bytes // element.size)


def _receive(plan, message, name, *which):
    """`which` says what to receive: a source, tag and communicator, or the slot of a message."""
    rank, blocks = message.receiver, not name.startswith("I")
    request = plan.request(incoming=message, may_be_freed=True)
    last = plan.status() if blocks else request.slot
    message.received_by(plan.call(rank, name, *space_for(plan, message), *which, last))
    if blocks:
        message.end = message.receive
        _check_status(plan, message, last)
    else:
        plan.pending[rank].append(request)


def receive(plan, message, wanted, way):
    rank, wanted = message.receiver, (*wanted, message.comm)
    if way in ("Recv", "Irecv"):
        return _receive(plan, message, way, *wanted)
    status = plan.status()
    if way in ("Probe", "Iprobe"):
        plan.call(rank, way, *wanted, status, repeats=way == "Iprobe")
        _check_status(plan, message, status)
        return _receive(plan, message, plan.pick("Recv", "Irecv"), *wanted)
    slot = plan.slot("message")
    message.post = plan.call(rank, way, *wanted, slot, status, repeats=way == "Improbe")
    _check_status(plan, message, status)
    _receive(plan, message, plan.pick("Mrecv", "Imrecv"), slot)


def signal(plan, comm, sender, receiver):
    """An empty message, after which `receiver` knows that `sender` has come this far."""
    if sender != receiver:
        message = new_message(plan, comm, sender, receiver, Data(0, BYTE), SHARED_TAGS[0])
        send(plan, message, "Send")
        receive(plan, message, (comm.number(sender), message.tag), "Recv")


def _in_any_order(plan, messages):
    """Yields (message, pattern) in an order in which receives can take them."""
    left = list(messages)
    while left:
        tag = plan.pick(*left).tag
        message = next(each for each in left if each.tag == tag)
        yield message, pattern(plan, message, any_tag=message is left[0])
        left.remove(message)


_NEVER_BLOCK = ("Isend", "Isend", "Issend", "Ibsend", "Bsend")
_MAY_BLOCK = (*_NEVER_BLOCK, "Send", "Send", "Ssend")
_RECEIVES = ("Recv", "Recv", "Irecv", "Irecv", "Probe", "Iprobe", "Mprobe", "Improbe")


def transfer(plan):
    """A few messages from one rank to another."""
    comm, sender, receiver = pick_ends(plan)
    messages = [new_message(plan, comm, sender, receiver) for _ in range(plan.pick(1, 1, 2, 4))]
    order = plan.pick("receives first", "sends first", "in step")
    if order == "receives first":
        for message, wanted in _in_any_order(plan, messages):
            receive(plan, message, wanted, "Irecv")
        ready = plan.chance(0.5)
        if ready:
            signal(plan, comm, receiver, sender)
        for message in messages:
            send(plan, message, plan.pick(*(("Rsend", "Irsend") if ready else _MAY_BLOCK)))
    elif order == "sends first" or sender == receiver:
        for message in messages:
            send(plan, message, plan.pick(*_NEVER_BLOCK))
        for message, wanted in _in_any_order(plan, messages):
            receive(plan, message, wanted, plan.pick(*_RECEIVES))
    else:
        for message in messages:
            send(plan, message, plan.pick(*_MAY_BLOCK))
            receive(plan, message, pattern(plan, message), plan.pick(*_RECEIVES))


def from_anyone(plan):
    comm, sender, receiver = pick_ends(plan)
    message = new_message(plan, comm, sender, receiver)
    send(plan, message, plan.pick(*_NEVER_BLOCK))
    with plan.changed(pending={receiver: []}):
        receive(plan, message, ("ANY_SOURCE", "ANY_TAG"), plan.pick(*_RECEIVES))
        completion.complete(plan, receiver, plan.pending[receiver])
    for rank in comm.ranks:
        plan.call(rank, "Barrier", comm)


def _send_and_receive(plan, rank, name, comm, data, leaving, arriving):
    """Either message may be None, for MPI_PROC_NULL."""
    blocks = not name.startswith("I")
    target = (comm.number(leaving.receiver), leaving.tag) if leaving else ("PROC_NULL", 0)
    wanted = pattern(plan, arriving) if arriving else ("PROC_NULL", 0)
    if not blocks:  # MPICH's status is empty, so only what the call itself says is known
        wanted = comm.number(arriving.sender), arriving.tag
    if name.endswith("replace"):
        arguments = plan.room(data.span), *data, *target, *wanted
    else:
        room = plan.enough_for(arriving.data) if arriving and blocks else data
        arguments = DATA, *(leaving.data if leaving else data), *target, plan.room(room.span)
        arguments += *room, *wanted
    request = plan.request(incoming=arriving)
    call = plan.call(rank, name, *arguments, comm, plan.status() if blocks else request.slot)
    if leaving:
        leaving.sent_by(call)
    if arriving:
        arriving.received_by(call)
        arriving.end, arriving.has_status = call, blocks
    if blocks:
        call.sizes = [max(call.sizes)] if call.sizes else []
    else:
        completion.complete(plan, rank, [request])


def shift(plan):
    """Each rank sends to the next and receives from the last in one call, in a ring or a line."""
    comm = plan.pick(*plan.comms)
    chain = [plan.pick(*group) for group in comm.groups] if comm.is_inter else comm.ranks
    name = plan.pick("Sendrecv", "Sendrecv", "Sendrecv", "Sendrecv_replace", "Sendrecv_replace",
                     "Isendrecv", "Isendrecv_replace")
    data, closed = plan.data(), plan.chance(0.6)
    if name.startswith("I"):
        data, closed = Data(plan.pick(1, 7, 30), data.type.element), True
        name = name if plan.has(name) else "Sendrecv"
    for _ in range(plan.pick(1, 3)):
        links = [new_message(plan, comm, sender, receiver, None if name == "Sendrecv" else data)
                 for sender, receiver in zip(chain, chain[1:] + chain[:closed])]
        for rank in chain:
            _send_and_receive(plan, rank, name, comm, data,
                              next((each for each in links if each.sender == rank), None),
                              next((each for each in links if each.receiver == rank), None))


def nobody(plan):
    """Calls with MPI_PROC_NULL, and a probe that finds nothing."""
    comm, rank, _ = pick_ends(plan)
    data = plan.data()
    arguments = plan.room(data.span), *data, "PROC_NULL", 0, comm
    for name in plan.random.sample(["Send", "Ssend", "Isend", "Recv", "Irecv", "Probe", "Mprobe",
                                    "Iprobe", "Improbe"], 3):
        request, slot = plan.request(), plan.slot("message")
        if name in ("Isend", "Irecv"):
            plan.call(rank, name, *arguments, request.slot)
            plan.pending[rank].append(request)
        elif name in ("Iprobe", "Improbe"):
            plan.call(rank, name, "ANY_SOURCE", UNUSED_TAG, comm, *[slot] * (name == "Improbe"),
                      plan.status())
        elif name == "Mprobe":
            plan.call(rank, name, *arguments[3:], slot, plan.status())
            plan.call(rank, "Mrecv", *arguments[:3], slot, plan.status())
        elif name == "Probe":
            plan.call(rank, name, *arguments[3:], plan.status())
        else:
            plan.call(rank, name, *arguments, *[plan.status()] * (name == "Recv"))


def cancel(plan):
    """A receive is cancelled before a message is sent that it would have taken."""
    comm, sender, receiver = pick_ends(plan)
    message, request = new_message(plan, comm, sender, receiver), plan.request()
    plan.cancelled.append(plan.call(receiver, "Irecv", *space_for(plan, message),
                                    *pattern(plan, message), comm, request.slot))
    for _ in range(plan.pick(0, 1, 3)):
        completion.poll_in_vain(plan, receiver, request)
    plan.call(receiver, "Cancel", request.slot)
    completion.complete(plan, receiver, [request])
    signal(plan, comm, receiver, sender)
    send(plan, message, plan.pick(*_NEVER_BLOCK))
    receive(plan, message, pattern(plan, message), plan.pick(*_RECEIVES))


def free_receive(plan):
    """A receive is freed that no call has seen end. It has bytes only if its message is there."""
    comm, sender, receiver = pick_ends(plan)
    if sender == receiver:
        return
    message = new_message(plan, comm, sender, receiver, Data(plan.pick(0, 3, 50), INT))
    request, arrives_first = plan.request(), plan.chance(0.5)
    message.post = plan.call(receiver, "Irecv", *space_for(plan, message), comm.number(sender),
                             message.tag, comm, request.slot)
    if not arrives_first:
        plan.call(receiver, "Request_free", request.slot)
        signal(plan, comm, receiver, sender)
    send(plan, message, "Ssend")
    signal(plan, comm, sender, receiver)
    if arrives_first:
        message.received_by(message.post)
        message.end = plan.call(receiver, "Request_free", request.slot)
