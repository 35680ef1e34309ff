// What the timeline says of a single call, or of the time between two.
/* global html, formatSeconds, formatBytes, formatRank, plural */
/* exported describeCall, formatNanoseconds */
"use strict";

function formatNanoseconds(time) {
  return formatSeconds(time / 1e9);
}

function nameSite([name, place]) {
  return `${name} at ${place}`;
}

function describeFlow(verb, towards, {bytes, messages, peer, tag}) {
  if (messages === 0) return bytes > 0 && ` ${verb} ${formatBytes(bytes)}.`;
  const partner = `${towards} ${peer >= 0 ? `rank ${formatRank(peer)}` : "an unknown rank"}`;
  const envelope = tag >= 0 ? `${partner} with tag ${tag}` : partner;
  return messages === 1 ? ` ${verb} ${formatBytes(bytes)} ${envelope}.`
    : ` ${verb} ${formatBytes(bytes)} in ${plural(messages, "message")}, the first ${envelope}.`;
}

function describeWaiting({waited, kind: {polls, unfinished, cause}}) {
  if (polls) return ` ${plural(polls, "failed poll")} took ${formatNanoseconds(waited)} of that.`;
  if (unfinished) return " It had not returned where the trace ends.";
  return cause && ` Waited ${waited > 0 ? `${formatNanoseconds(waited)} ` : ""}for rank ` +
    `${formatRank(cause.rank)} to reach ${nameSite(cause.site)}.`;
}

// `found` comes from a Lane, and `start` is its start, spelt.
function describeCall(found, start) {
  const {kind, open, next} = found;
  const length = formatNanoseconds(found.to - found.from);
  const span = `${open ? "at least " : ""}${length} from ${start}`;
  if (!kind) {
    const until = next && !next.kind.untraced ? `, before ${nameSite(next.kind.site)}` : "";
    return `outside MPI, ${span}${until}.`;
  }
  if (kind.untraced) return `not traced, ${span}.`;
  return [html("b", {}, kind.site[0]), ` at ${kind.site[1]}, ${span}.`, describeWaiting(found),
    describeFlow("Sent", "to", kind.sent), describeFlow("Received", "from", kind.received)];
}
