"""A program as the calls of each thread, each with what the documentation says that it counts.

Steps add to a `Plan`. A step is the same on all ranks, and starts every operation on all that take
part in it. So a rank may wait for it in any later step, and the program cannot deadlock.
"""

import collections
import contextlib
from dataclasses import dataclass, field
from typing import NamedTuple

from signatures import SIGNATURES

SLOTS, POOL_WORDS = 4096, 1 << 23  # as in driver.h
# The pool holds the data that is sent, then the buffer of MPI_Bsend, then room for what arrives.
DATA, BSEND_BUFFER, FIRST_ROOM = 0, 1 << 19, 1 << 21
IGNORE = IN_PLACE = -1
SUM, NO_OP = 0, 1
WORLD, SELF = 1, 2


class Type(NamedTuple):
    slot: int
    name: str
    size: int
    extent: int
    basic: "Type" = None  # what a derived type is made of

    @property
    def element(self):
        return self.basic or self

    def __str__(self):
        return self.name


BYTE, INT, DOUBLE = Type(1, "BYTE", 1, 1), Type(2, "INT", 4, 4), Type(3, "DOUBLE", 8, 8)


class Data(NamedTuple):
    count: int
    type: Type

    @property
    def bytes(self):
        return self.count * self.type.size

    @property
    def span(self):
        return self.count * self.type.extent


@dataclass(eq=False)
class Communicator:
    slot: int
    groups: list  # of world ranks: one, or the two of an intercommunicator
    neighbors: dict = None  # {world rank: (sources, destinations)}, with None for MPI_PROC_NULL
    is_directed: bool = False  # its topology is a distributed graph

    @property
    def is_inter(self):
        return len(self.groups) == 2

    @property
    def ranks(self):
        return [rank for group in self.groups for rank in group]

    def group_of(self, rank):
        return self.groups[rank not in self.groups[0]]

    def peers_of(self, rank):
        return self.groups[self.is_inter and rank in self.groups[0]]

    def number(self, rank):
        """What this communicator calls a world rank."""
        return "PROC_NULL" if rank is None else self.group_of(rank).index(rank)

    def __str__(self):
        return "WORLD" if self.slot == WORLD else f"comm{self.slot}{self.groups}".replace(" ", "")


@dataclass(eq=False)
class Call:
    rank: int
    name: str
    arguments: tuple
    recorded: bool
    repeats: bool = False  # until it neither fails nor finds a request that is still active
    expects: int = -1  # the number that MPI must give back
    sent: int = 0
    received: int = 0
    sizes: list = field(default_factory=list)  # what it adds to the table of sizes
    volume: tuple = None  # (sent, received, root) in a trace
    path: tuple = ()  # of the region that it opens
    continues: "Call" = None  # an earlier call that may be the one to see its request end

    def moves(self, sent, received, root=None):
        """For a collective, one-sided or file call, which is one entry in the table of sizes."""
        self.sent, self.received, self.sizes = sent, received, [max(sent, received)]
        self.volume = sent, received, root

    def __str__(self):
        text = f"{self.name}({', '.join(map(str, self.arguments))})".replace("'", "")
        notes = ["repeated"] * self.repeats + ["not recorded"] * (not self.recorded)
        if self.sent or self.received:
            notes.append(f"sends {self.sent} B, receives {self.received} B")
        return f"rank {self.rank}: {text}" + ("  # " + "; ".join(notes) if notes else "")


@dataclass(eq=False)
class Message:
    comm: Communicator
    sender: int
    receiver: int
    tag: int
    data: Data
    send: Call = None  # starts the send
    post: Call = None  # takes its turn among the receives
    receive: Call = None  # has its bytes
    end: Call = None  # completes the receive; None if no call sees that
    has_status: bool = True  # whether every MPI says what arrived
    partitioned: bool = False  # a trace leaves such messages out

    @property
    def is_traced(self):
        """Whether a trace must show its receive."""
        return self.has_status and self.end and self.post.recorded and self.end.recorded

    def sent_by(self, call):
        self.send = call
        call.sent += self.data.bytes
        call.sizes.append(self.data.bytes)

    def received_by(self, call):
        self.receive, self.post = call, self.post or call
        call.received += self.data.bytes
        call.sizes.append(self.data.bytes)


@dataclass(eq=False)
class Request:
    slot: int
    incoming: Message = None
    may_be_freed: bool = False  # while it is active
    collective_on: Communicator = None


class Plan:
    def __init__(self, setup, switching):
        """`switching` is the chance that recording is switched before any one call."""
        self.setup, self.switching = setup, switching
        self.ranks = range(setup.ranks)
        self.random = None  # each step brings its own
        self.calls = collections.defaultdict(list)  # by (rank, thread)
        self.messages, self.cancelled = [], []
        self.world = Communicator(WORLD, [list(self.ranks)])
        self.comms, self.types = [self.world], []
        self.pending = {rank: [] for rank in self.ranks}
        self.timers = collections.defaultdict(list)  # the open ones, by (rank, thread)
        self.recording = dict.fromkeys(self.ranks, True)
        self.thread = 0
        self._used = collections.defaultdict(lambda: 4)
        self._room = FIRST_ROOM

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def has(self, name):
        return name in self.setup.functions

    def slot(self, kind, count=1):
        self._used[kind] += count
        assert self._used[kind] < SLOTS - 16
        return self._used[kind] - count

    def room(self, span):
        """The place of that many bytes that nothing else uses."""
        start = self._room
        self._room += span // 16 * 4 + 4
        assert self._room <= POOL_WORDS
        return start

    def status(self, count=1):
        return IGNORE if self.chance(0.5) else self.slot("status", count)

    def request(self, **facts):
        return Request(self.slot("request"), **facts)

    def data(self, large=0.04):
        """An amount of some type. `large` is the chance that it is too much to be sent eagerly."""
        kind = self.pick(BYTE, INT, DOUBLE, *self.types, *self.types)
        if self.chance(large):
            return Data(self.random.randint(9000, 70000) // max(kind.extent, 1), kind)
        return Data(self.pick(0, 1, 2, *[self.random.randint(3, 40)] * 5), kind)

    def same_as(self, data):
        """The same elements, perhaps by another type."""
        element = data.type.element
        return data if self.chance(0.5) else Data(data.bytes // element.size, element)

    def enough_for(self, data):
        element = data.type.element
        kind = self.pick(element, *(each for each in self.types
                                    if each.element == element and each.size))
        return Data(-(-data.bytes // kind.size) + self.pick(0, 1, 9), kind)

    def note(self, rank, name, *arguments, **facts):
        """Adds a call just as it is given."""
        call = Call(rank, name, arguments, self.recording[rank], **facts)
        self.calls[rank, self.thread].append(call)
        return call

    def record(self, rank, recording):
        if self.recording[rank] != recording:
            self.note(rank, "Pcontrol", int(recording))
            self.recording[rank] = recording

    def call(self, rank, name, *arguments, **facts):
        """Adds a call, perhaps in its large-count form, and perhaps after a switch."""
        if self.switching and self.chance(self.switching * (1 if self.recording[rank] else 3)):
            self.record(rank, not self.recording[rank])
        if "c" in SIGNATURES[name].forms and self.chance(0.1) and self.has(name + "_c"):
            name += "_c"
        return self.note(rank, name, *arguments, **facts)

    @contextlib.contextmanager
    def changed(self, **state):
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)
