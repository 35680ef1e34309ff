// The single calls of one rank, as cli/formats/html/timeline.c keeps them. Times are nanoseconds.
/* exported Lane */
"use strict";

const NUMBERS_A_CALL = 4; // the gap before it, its length, its waiting, and its kind

// The first index below `count` for which `isBeyond` holds, as it must for all later ones.
function firstBeyond(count, isBeyond) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBeyond(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function readKind(text, sites) {
  const [site, cause, causeSite, polls, unfinished, ...flows] = text.split(",").map(Number);
  const [sent, received] = [flows.slice(0, 4), flows.slice(4)].map(
    ([bytes, messages, peer, tag]) => ({bytes, messages, peer, tag}));
  return {
    site: sites[site], untraced: site < 0, polls, unfinished, sent, received,
    cause: cause >= 0 && {rank: cause, site: sites[causeSite]},
  };
}

// `kept` has what all lanes share: the kinds of calls, their sites, and the complete stretches.
class Lane {
  constructor(text, kept) {
    Object.assign(this, {text, kept, numbers: null, kinds: new Map()});
  }

  // Reads the text when it is first needed, and turns gaps and lengths into starts and ends.
  get calls() {
    if (this.numbers) return this.numbers;
    const numbers = JSON.parse(`[${this.text}]`);
    for (let at = 0, time = 0; at < numbers.length; at += NUMBERS_A_CALL) {
      numbers[at] = time += numbers[at];
      numbers[at + 1] = time += numbers[at + 1];
    }
    this.numbers = numbers;
    return numbers;
  }

  get count() {
    return this.calls.length / NUMBERS_A_CALL;
  }

  call(index) {
    if (index < 0 || index >= this.count) return null;
    const {calls, kinds, kept} = this;
    const at = index * NUMBERS_A_CALL;
    const id = calls[at + 3];
    if (!kinds.has(id)) kinds.set(id, readKind(kept.kinds[id], kept.sites));
    return {from: calls[at], to: calls[at + 1], waited: calls[at + 2], kind: kinds.get(id)};
  }

  // The index of the first call that ends after `time`.
  indexAt(time) {
    return firstBeyond(this.count, index => this.calls[index * NUMBERS_A_CALL + 1] > time);
  }

  stretchAt(time) {
    return this.kept.stretches.find(({from, to}) => from <= time && time <= to);
  }

  // The call at that time, or the gap between two, which has no kind; null if that is not known.
  // A gap is `open` if it goes on beyond the stretch.
  at(time) {
    const index = this.indexAt(time);
    const [before, after] = [this.call(index - 1), this.call(index)];
    if (after && after.from <= time) return after;
    const stretch = this.stretchAt(time);
    if (!stretch) return null;
    const [starts, ends] = [before && before.to >= stretch.from, after && after.from <= stretch.to];
    return {
      from: starts ? before.to : stretch.from, to: ends ? after.from : stretch.to + 1,
      open: !starts || !ends, next: ends && after,
    };
  }

  // A time in the nearest call within `reach`, so that a thin one can be pointed at.
  snap(time, reach) {
    const found = this.at(time);
    if (!found || found.kind || found.open) return time;
    if (found.to - time <= Math.min(reach, time - found.from)) return found.to;
    return time - found.from <= reach ? found.from - 1 : time;
  }

  // The shares of from..to that were computing, waiting and communicating; null if not known.
  shares(from, to) {
    const stretch = this.stretchAt(from);
    const first = this.indexAt(from);
    const covering = this.call(first);
    if (![stretch, covering].some(span => span && span.from <= from && to <= span.to)) return null;
    const overlap = (start, end) => Math.max(0, Math.min(end, to) - Math.max(start, from));
    let [computing, waiting, communicating] = [to - from, 0, 0];
    for (let index = first, call; (call = this.call(index)) && call.from < to; index++) {
      const time = overlap(call.from, call.to);
      if (call.kind.polls) {
        const polling = time && time * call.waited / (call.to - call.from);
        waiting += polling;
        computing -= polling;
        continue;
      }
      computing -= time;
      if (call.kind.untraced) continue;
      waiting += overlap(call.from, call.from + call.waited);
      communicating += overlap(call.from + call.waited, call.to);
    }
    return [computing, waiting, communicating].map(time => time / (to - from));
  }
}
