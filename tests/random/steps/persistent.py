"""Persistent and partitioned messages."""

from plan import DATA, INT, Data, Message
from steps import completion, messages


def start(plan, rank, requests):
    """Starts requests, in their order, and gives the call that starts each."""
    if len(requests) == 1 and plan.chance(0.7) or plan.chance(0.3):
        return [plan.call(rank, "Start", request.slot) for request in requests]
    call = plan.call(rank, "Startall", *completion.side_by_side(plan, rank, requests))
    return [call] * len(requests)


def rounds(plan):
    """A few requests on each side, which are started several times."""
    comm, sender, receiver = messages.pick_ends(plan)
    # MPI_Startall starts in any order, so no two have the same tag.
    tags = plan.random.sample([*messages.SHARED_TAGS, messages.FIRST_OWN_TAG + sender],
                              plan.pick(1, 1, 2, 3))
    names = [plan.pick("Send_init", "Bsend_init", "Ssend_init", "Rsend_init") for _ in tags]
    # Open MPI 4.1 garbles a long buffered message when it is started again.
    models = [Message(comm, sender, receiver, tag, plan.data(large=0.1 * (name != "Bsend_init")))
              for tag, name in zip(tags, names)]
    sends, receives = ([plan.request() for _ in models] for _ in range(2))
    for model, name, send, receive in zip(models, names, sends, receives):
        plan.call(sender, name, *messages.outgoing(model), send.slot)
        plan.call(receiver, "Recv_init", *messages.space_for(plan, model),
                  *messages.pattern(plan, model, any_tag=len(tags) == 1), comm, receive.slot)
    for _ in range(plan.pick(0, 1, 2, 3)):
        batch = [messages.new_message(plan, comm, sender, receiver, model.data, model.tag)
                 for model in models]
        for message, request, call in zip(batch, receives, start(plan, receiver, receives)):
            message.received_by(call)
            request.incoming = message
        if "Rsend_init" in names:
            messages.signal(plan, comm, receiver, sender)
        for message, call in zip(batch, start(plan, sender, sends)):
            message.sent_by(call)
        completion.complete(plan, sender, sends)
        completion.complete(plan, receiver, receives)
    for rank, requests in ((sender, sends), (receiver, receives)):
        for request in requests:
            if plan.chance(0.3):  # an inactive request completes at once, with no message
                plan.call(rank, "Wait", request.slot, plan.status())
            plan.call(rank, "Request_free", request.slot)


def partitioned(plan):
    comm, sender, receiver = messages.pick_ends(plan)
    if not plan.has("Psend_init") or comm.is_inter or sender == receiver:
        return
    # MPICH 4.0 can hang if MPI_Parrived polls while a non-blocking collective is pending.
    completion.complete_everything(plan)
    for rank in plan.ranks:
        plan.call(rank, "Barrier", plan.world)
    parts, count = plan.pick(1, 2, 4), plan.pick(1, 5, 20)
    data, send, receive = Data(parts * count, INT), plan.request(), plan.request()
    plan.call(sender, "Psend_init", DATA, parts, count, INT, comm.number(receiver), 0, comm,
              send.slot)
    plan.call(receiver, "Precv_init", plan.room(data.span), parts, count, INT, comm.number(sender),
              0, comm, receive.slot)
    for _ in range(plan.pick(1, 2)):
        message = messages.new_message(plan, comm, sender, receiver, data, 0)
        message.partitioned = True
        message.sent_by(plan.call(sender, "Start", send.slot))
        message.received_by(plan.call(receiver, "Start", receive.slot))
        for part in range(parts):
            plan.call(sender, "Pready", part, send.slot)
        if plan.has("Parrived"):
            plan.call(receiver, "Parrived", receive.slot, parts - 1, repeats=True)
        plan.call(sender, "Wait", send.slot, plan.status())
        plan.call(receiver, "Wait", receive.slot, plan.status())
    plan.call(sender, "Request_free", send.slot)
    plan.call(receiver, "Request_free", receive.slot)
    for rank in plan.ranks:
        plan.call(rank, "Barrier", plan.world)
