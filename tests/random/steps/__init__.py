"""Makes the plan of a seed from steps. Each step has random numbers of its own, and makes do with
the handles that it finds, so any of a seed's steps are a program too. That is how one is shrunk."""

import random

from plan import Plan
from steps import collectives, completion, files, handles, messages, one_sided, persistent

STEPS = 24


def timer(plan):
    """Some ranks open a timer, or close their innermost."""
    for rank in plan.ranks:
        running = plan.timers[rank, plan.thread]
        if running and plan.chance(0.45):
            plan.call(rank, "stop_timer", running.pop())
        elif len(running) < 3 and plan.chance(0.8):
            running.append(plan.pick(*(name for name in range(4) if name not in running)))
            plan.call(rank, "start_timer", running[-1], path=tuple(running))


def meet(plan):
    for rank in plan.ranks:
        for thread in (0, 1):
            with plan.changed(thread=thread):
                plan.note(rank, "meet")


def hand_over(plan):
    """The other thread carries on, with the requests and handles that this one made."""
    if plan.setup.threads != "single":
        meet(plan)
        plan.thread = 1 - plan.thread


def together(plan):
    """Both threads make calls at once, each on a communicator of its own."""
    if plan.setup.threads != "multiple":
        return hand_over(plan)
    own = [handles.duplicate(plan, plan.world) for _ in (0, 1)]
    meet(plan)
    for thread, comm in enumerate(own):
        with plan.changed(thread=thread, comms=[comm], switching=0,
                          pending={rank: [] for rank in plan.ranks}):
            for step in plan.random.choices(list(_IN_ANY_THREAD), _IN_ANY_THREAD.values(), k=3):
                step(plan)
            completion.complete_everything(plan)
    meet(plan)
    for comm in own:
        handles.free(plan, comm)


# How often each step is taken.
_IN_ANY_THREAD = {
    messages.transfer: 20, messages.shift: 5, messages.from_anyone: 2, messages.nobody: 2,
    messages.cancel: 3, messages.free_receive: 2, persistent.rounds: 4,
    completion.complete_some: 10, collectives.collective: 16, collectives.among_neighbors: 4,
    handles.ask: 3, timer: 6,
}
_WEIGHTS = {
    **_IN_ANY_THREAD, handles.make_type: 8, handles.free_type: 4, handles.make_communicator: 8,
    handles.free_communicator: 3, one_sided.window: 0.8, files.file: 0.5, hand_over: 3, together: 2,
    persistent.partitioned: 1,
}


def _tidy_up(plan):
    """Leaves MPI and mpitap as the plan found them, for the next one in the same job."""
    completion.complete_everything(plan)
    for kind in list(plan.types):
        handles.release_type(plan, kind)
    for comm in plan.comms[1:]:
        handles.free(plan, comm)
    for _ in range(1 if plan.setup.threads == "single" else 2 + plan.thread):
        for rank in plan.ranks:
            while running := plan.timers[rank, plan.thread]:
                plan.call(rank, "stop_timer", running.pop())
        hand_over(plan)
    for rank in plan.ranks:
        plan.record(rank, True)
        plan.note(rank, "Barrier", plan.world)


def make_plan(setup, seed, kept=range(STEPS)):
    plan = Plan(setup, switching=(0, 0.02, 0.1)[seed % 3] * setup.switches)
    for number in kept:
        plan.random = random.Random(seed * (STEPS + 1) + number)
        plan.random.choices(list(_WEIGHTS), _WEIGHTS.values())[0](plan)
    plan.random = random.Random(seed * (STEPS + 1) + STEPS)
    _tidy_up(plan)
    return plan
