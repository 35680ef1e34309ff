// Time per rank: a stacked column for each bin of ranks.
/* global html, svg, fill, legend, Chart, timeAxis, rankAxis, componentSpans */
/* global formatSeconds, formatRank, formatRanks */
/* exported drawRanks */
"use strict";

const MPI_PARTS = {waiting: "waiting in MPI", communicating: "communicating"};
const OUTSIDE_PARTS = {computing: "computing", queued: "waiting for a CPU", blocked: "blocked"};

// A run that lacks the kernel's counts has its time outside MPI in one piece.
function partsOf(bin) {
  return {...bin.computing === null ? {outside: "outside MPI"} : OUTSIDE_PARTS, ...MPI_PARTS};
}

function describeRankBin(bin) {
  const parts = Object.entries(partsOf(bin))
    .map(([part, label]) => `${label} ${formatSeconds(bin[part])}`).join(", ");
  const name = html("b", {}, `${formatRanks(bin)} (${bin.component})`);
  if (bin.count === 1) return [name, ` on ${bin.most.host}: ${parts}.`];
  const [most, least] =
    [bin.most, bin.least].map(({rank, seconds}) =>
      `${formatSeconds(seconds)} on rank ${formatRank(rank)}`);
  return [name, `, on average: ${parts}. The time outside MPI goes from ${least} to ${most}.`];
}

function drawRankColumn(bin, left, room, heightOf) {
  const width = room > 6 ? Math.min(0.8 * room, 120) : room;
  const middle = left + room / 2;
  let below = 0;
  const stack = Object.keys(partsOf(bin)).map(part => {
    const [bottom, top] = [heightOf(below), heightOf(below += bin[part])];
    return svg("rect",
      {class: part, x: middle - width / 2, width, y: top, height: bottom - top});
  });
  return svg("g", {class: "bin"}, stack);
}

// Ranks that are alike need none.
function drawWhisker(bin, x, heightOf) {
  const [low, high] = [bin.least, bin.most].map(({seconds}) => heightOf(seconds));
  const d = `M${x} ${low}V${high}`;
  return low - high > 4 && [svg("path", {class: "halo", d}), svg("path", {class: "whisker", d})];
}

// Rings the busiest rank, which is one of many in its column, and names it.
function drawBusiest(chart, x, y, {rank, seconds}) {
  const label = `rank ${formatRank(rank)} works most: ${formatSeconds(seconds)}`;
  const width = 6.8 * label.length + 8;
  const left = x + width + 9 < chart.width ? x + 9 : Math.max(-58, x - 9 - width);
  const top = Math.min(Math.max(y - 9, 3), chart.height - 21);
  return svg("g", {class: "mark"},
    svg("circle", {cx: x, cy: y, r: 4}),
    svg("rect", {x: left, y: top, width, height: 18, rx: 3}),
    svg("text", {x: left + width / 2, y: top + 13}, label));
}

function drawRanks(section, {ranks: bins, run}) {
  const chart = new Chart("Time per rank", 240);
  const top = Math.max(1e-9, ...bins.map(bin =>
    Math.max(bin.outside + bin.waiting + bin.communicating, bin.most.seconds)));
  const heightOf = seconds => chart.height * (1 - seconds / top);
  const busiest = bins.indexOf(bins.reduce((a, b) => b.most.seconds > a.most.seconds ? b : a));
  const binned = bins.some(bin => bin.count > 1);

  chart.drawWith(() => {
    const room = chart.width / bins.length;
    chart.drawAxes(rankAxis("World rank", bins, Math.min(16, chart.ranksAcross(bins))),
      timeAxis("Time", 0, top, 5), true);
    chart.drawComponents(componentSpans(bins), []);
    fill(chart.plot,
      bins.map((bin, index) => drawRankColumn(bin, index * room, room, heightOf)),
      bins.map((bin, index) => drawWhisker(bin, (index + 0.5) * room, heightOf)));
    if (!binned) return;
    const {most} = bins[busiest];
    chart.borders.append(drawBusiest(chart, (busiest + 0.5) * room, heightOf(most.seconds), most));
  });
  chart.explore(bins.length, 1, index => describeRankBin(bins[index]));
  chart.describe(busiest, 0);

  const entries = Object.assign({}, ...bins.map(partsOf));
  if (entries.blocked) entries.blocked += " (files, sleep, locks; these three are estimates)";
  if (!run.waiting_is_measured) entries.waiting += " (receives, waits, polls and barriers)";
  if (binned) entries.range = "range outside MPI, where a column is the mean of several ranks";
  section.append(html("div", {class: "controls"}, legend(entries)), chart.element);
}
