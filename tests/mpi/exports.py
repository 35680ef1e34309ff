"""Reads mpitap's exports back with tools that are not mpitap's."""

import codecs
import collections
import re
import subprocess
from dataclasses import dataclass, field

# Field numbers, from protos/perfetto/trace/ in Perfetto's source.
TIMESTAMP, TRACK_EVENT, INTERNED_DATA, TRACK_DESCRIPTOR = 8, 11, 12, 60
CATEGORY_IIDS, DEBUG_ANNOTATIONS, TYPE, NAME_IID, TRACK_UUID = 3, 4, 9, 10, 11
FLOW_IDS, TERMINATING_FLOW_IDS = 47, 48
CATEGORIES, EVENT_NAMES, ANNOTATION_NAMES, STRING_VALUES = 1, 2, 3, 29
BEGIN, END = 1, 2


def decode_raw(path):
    """`protoc --decode_raw` as nested {field number: [values]}."""
    with open(path, "rb") as file:
        lines = subprocess.run(["protoc", "--decode_raw"], stdin=file, capture_output=True,
                               check=True, timeout=60).stdout.splitlines()
    stack = [collections.defaultdict(list)]
    for line in map(bytes.strip, lines):
        if line == b"}":
            stack.pop()
        elif line.endswith(b" {"):
            stack.append(collections.defaultdict(list))
            stack[-2][int(line[:-2])].append(stack[-1])
        else:
            number, value = line.split(b": ", 1)
            quoted = value.startswith(b'"')
            stack[-1][int(number)].append(
                codecs.escape_decode(value[1:-1])[0].decode() if quoted else int(value, 0))
    return stack[0]


def _texts(path):
    """The interned texts. Without a schema, protoc takes some texts for messages."""
    schema = path.with_suffix(".proto")
    schema.write_text(f"""syntax = "proto2";
        message Text {{ optional string text = 2; }}
        message Data {{ repeated Text a = {CATEGORIES}; repeated Text b = {EVENT_NAMES};
                        repeated Text c = {ANNOTATION_NAMES}; repeated Text d = {STRING_VALUES}; }}
        message Packet {{ optional Data data = {INTERNED_DATA};
                          optional Text track = {TRACK_DESCRIPTOR}; }}
        message Trace {{ repeated Packet packet = 1; }}""")
    with open(path, "rb") as file:
        output = subprocess.run(["protoc", "--decode=Trace", schema.name], stdin=file, check=True,
                                cwd=path.parent, capture_output=True, timeout=60).stdout
    return (codecs.escape_decode(text)[0].decode()
            for text in re.findall(rb'^ *text: "(.*)"$', output, re.MULTILINE))


@dataclass
class Slice:
    track: str
    category: str
    name: str
    begin: int
    end: int
    parent: "Slice"
    arguments: dict = field(default_factory=dict)

    def sizes(self, action):
        messages = self.arguments.get("messages", [self.arguments])
        return [message["bytes"] for message in messages if message.get("action") == action]


class Perfetto:
    """A trace as the viewer would build it: `tracks` {name: parent's name}, `slices` and `arrows`
    (pairs of slices). It insists that slices nest, and that every arrow points forwards."""

    def __init__(self, path):
        self._interned, self._names = collections.defaultdict(dict), {}
        self.tracks, self.slices, self.arrows = {}, [], []
        events, texts = [], _texts(path)
        for packet in decode_raw(path)[1]:
            for data in packet[INTERNED_DATA]:
                for kind, entries in data.items():
                    self._interned[kind].update({entry[1][0]: next(texts) for entry in entries})
            for track in packet[TRACK_DESCRIPTOR]:
                name = self._names[track[1][0]] = next(texts)
                self.tracks[name] = self._names[track[5][0]] if track[5] else None
            events += [(packet[TIMESTAMP][0], event) for event in packet[TRACK_EVENT]]
        self._play(sorted(events, key=lambda entry: entry[0]))

    def _value(self, annotation):
        if annotation[12]:
            return [self._arguments(entry[11]) for entry in annotation[12]]
        if annotation[17]:
            return self._interned[STRING_VALUES][annotation[17][0]]
        return annotation[4][0]

    def _arguments(self, annotations):
        return {self._interned[ANNOTATION_NAMES][annotation[1][0]]: self._value(annotation)
                for annotation in annotations}

    def _play(self, events):
        stacks, flows = collections.defaultdict(list), {}
        for time, event in events:
            track = self._names[event[TRACK_UUID][0]]
            stack = stacks[track]
            if event[TYPE] == [END]:
                stack.pop().end = time
                continue
            parent = stack[-1] if stack else None
            made = Slice(track, self._interned[CATEGORIES][event[CATEGORY_IIDS][0]],
                         self._interned[EVENT_NAMES][event[NAME_IID][0]], time, time, parent,
                         self._arguments(event[DEBUG_ANNOTATIONS]))
            assert not parent or parent.category == "region" or made.name == "arrival", made
            self.slices.append(made)
            if event[TYPE] == [BEGIN]:
                stack.append(made)
            flows.update(dict.fromkeys(event[FLOW_IDS], made))
            self.arrows += [(flows.pop(flow), parent if made.name == "arrival" else made)
                            for flow in event[TERMINATING_FLOW_IDS]]
        assert not flows and not any(stacks.values())

    def calls(self):
        counts = collections.Counter()
        for call in self.slices:
            if call.category == "mpi":
                counts[call.name] += call.arguments.get("failed_polls", 1)
        return counts


class Otf2:
    """`events` as (record, location, time, the rest), and the text of the `definitions`."""

    def __init__(self, anchor):
        def show(*flags):
            done = subprocess.run(["otf2-print", *flags, anchor], capture_output=True, text=True,
                                  timeout=60)
            assert (done.returncode, done.stderr) == (0, "")
            assert "INVALID" not in done.stdout
            return done.stdout

        show("--silent", "-Werror")
        self.definitions = show("-G", "-Werror")
        records = re.findall(r"^([A-Z_]+) +(\d+) +(\d+) *(.*(?:\n +ADDITIONAL.*)?)",
                             show("-Werror"), re.MULTILINE)
        self.events = [(record, int(location), int(time), rest)
                       for record, location, time, rest in records]

    def count(self, *records):
        return sum(event[0] in records for event in self.events)

    def entered(self):
        counts = collections.Counter()
        for record, _, _, rest in self.events:
            if record == "ENTER":
                polls = re.search(r'"failed_polls" <\d+>; UINT64; (\d+)', rest)
                counts[re.match(r'Region: "(.*?)"', rest)[1]] += int(polls[1]) if polls else 1
        return counts

    def messages(self, *records):
        """(own location, the other's, bytes) of each such record, sorted."""
        found = [(location, re.search(r"<(\d+)>\).*Length: (\d+)", rest))
                 for record, location, _, rest in self.events if record in records]
        return sorted((location, int(match[1]), int(match[2])) for location, match in found)


def export_perfetto(box, *flags):
    box.mpitap("export", "--format", "perfetto", "-o", "trace.pftrace", *flags)
    return Perfetto(box.path / "trace.pftrace")


def export_otf2(box, *flags):
    directory = box.path / f"otf2-{len(list(box.path.glob('otf2-*')))}"
    box.mpitap("export", "--format", "otf2", "-o", directory, *flags)
    return Otf2(directory / "traces.otf2")


def export_text(box, *flags):
    """The lines, each as its words."""
    output = box.mpitap("export", "--format", "text", *flags).stdout
    return [line.split() for line in output.splitlines()]
