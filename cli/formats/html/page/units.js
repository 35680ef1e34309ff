// Numbers for the charts, spelt as cli/support/units.c spells them for the tables.
/* exported timeUnit, formatSeconds, formatBytes, formatCount, formatShare, formatRanks, plural */
/* exported byteUnit, nameRanks, formatRank, componentNames, clamp */
"use strict";

const NO_VALUE = "\u2013";
const COUNT_FORMAT = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function formatCount(count) {
  return count === null ? NO_VALUE : COUNT_FORMAT.format(count);
}

// As printf does, these round an exact half to the even digit.
const ROUNDING = {roundingMode: "halfEven", useGrouping: false};
const WHOLE_FORMAT = new Intl.NumberFormat("en-US", {...ROUNDING, maximumFractionDigits: 0});
const DIGITS_FORMAT = new Intl.NumberFormat("en-US",
  {...ROUNDING, minimumSignificantDigits: 3, maximumSignificantDigits: 3});
const SHARE_FORMAT = new Intl.NumberFormat("en-US",
  {...ROUNDING, minimumFractionDigits: 1, maximumFractionDigits: 1});

function threeDigits(value) {
  return (Math.abs(value) >= 99.95 ? WHOLE_FORMAT : DIGITS_FORMAT).format(value);
}

// The unit that the text report would use, and its length in seconds.
function timeUnit(seconds) {
  const units =
    [["h", 3600, 2], ["min", 60, 10], ["s", 1], ["ms", 1e-3], ["us", 1e-6], ["ns", 1e-9, 0]];
  const [name, size] =
    units.find(([, length, least = 0.9995]) => Math.abs(seconds) >= least * length);
  return {name, size};
}

function formatSeconds(seconds) {
  if (seconds === null) return NO_VALUE;
  if (Math.abs(seconds) < 0.5e-9) return "0\u00a0s";
  const unit = timeUnit(seconds);
  return `${threeDigits(seconds / unit.size)}\u00a0${unit.name}`;
}

function byteUnit(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let power = 0;
  while (bytes >= 1023.5 * 1024 ** power && power < units.length - 1) power++;
  return {name: units[power], size: 1024 ** power};
}

function formatBytes(bytes) {
  if (bytes === null) return NO_VALUE;
  const unit = byteUnit(bytes);
  const value = bytes / unit.size;
  return `${Number.isInteger(value) ? value : threeDigits(value)}\u00a0${unit.name}`;
}

function formatShare(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share === null ? NO_VALUE : `${SHARE_FORMAT.format(100 * share)}%`;
}

function plural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// In a coupled job, the stretches of ranks that have successive places in one component.
let rankStretches = [];

function nameRanks({stretches, components}) {
  rankStretches = stretches.map(([first, last, component, place]) =>
    ({first, last, name: components[component].name, place}));
}

function componentNames() {
  return [...new Set(rankStretches.map(({name}) => name))];
}

// "51", or in a coupled job "51 (ocean 3)".
function formatRank(rank) {
  const found = rankStretches.find(({first, last}) => first <= rank && rank <= last);
  return found ? `${rank} (${found.name} ${found.place + rank - found.first})` : String(rank);
}

// Names a bin of ranks, which need not hold every rank between its first and its last.
function formatRanks({first, last, count}) {
  if (first === last) return `rank ${first}`;
  const range = `${first}\u2013${last}`;
  return count === last - first + 1 ? `ranks ${range}` : `${count} ranks in ${range}`;
}
