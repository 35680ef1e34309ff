// The course of the run: MPI's share, memory and file traffic over time, and the time of each step.
/* global html, legend, menu, drawColumns, scaleAxis, timeAxis, byteAxis, formatSeconds */
/* global formatShare, formatBytes, formatCount, formatRank, oneOf */
/* exported drawIntervals, drawSteps */
"use strict";

function describeBalance({load_balance: balance, most_loaded_rank: rank}) {
  return rank === null ? "." :
    `; balance ${formatShare(balance)}, with most work on rank ${formatRank(rank)}.`;
}

function drawIntervals(section, {intervals}) {
  const last = intervals[intervals.length - 1];
  const end = Math.max(last.start + last.seconds, 1e-9);
  const draw = (title, partsOf, vertical, describe, least) => drawColumns(title,
    intervals.map(each =>
      ({from: each.start / end, to: (each.start + each.seconds) / end, parts: partsOf(each)})),
    (chart, top) =>
      [timeAxis("Time after MPI_Init", 0, end, Math.min(10, chart.labelsAcross(4))), vertical(top)],
    index => [html("b", {}, `From ${formatSeconds(intervals[index].start)}`), ": ",
      describe(intervals[index])], least);
  const has = field => intervals.some(each => each[field] > 0);
  section.append(html("div", {},
    draw("Share in MPI over time", each => ({communicating: each.mpi_share || 0}),
      () => scaleAxis("In MPI", {name: "%", size: 0.01}, 0, 1, 4),
      each => `${formatShare(each.mpi_share)} in MPI${describeBalance(each)}`, 1),
    has("memory") && draw("Memory over time", each => ({computing: each.memory || 0}),
      top => byteAxis("Memory", top, 4), each => `${formatBytes(each.memory)} on all ranks.`),
    has("bytes_read") || has("bytes_written") ? [
      html("div", {class: "controls"}, legend({computing: "read", waiting: "written"})),
      draw("File traffic over time",
        each => ({computing: each.bytes_read || 0, waiting: each.bytes_written || 0}),
        top => byteAxis("Files", top, 4), each =>
          `${formatBytes(each.bytes_read)} read, ${formatBytes(each.bytes_written)} written.`),
    ] : html("p", {class: "note"}, "No file traffic was counted.")));
}

function describeSteps(row) {
  const {first, count, seconds} = row;
  const name = count === 1 ? `Step ${formatCount(first)}`
    : `Steps ${formatCount(first)}\u2013${formatCount(first + count - 1)}`;
  return [html("b", {}, name),
    `: ${formatSeconds(seconds)} on the slowest rank, `,
    `${formatSeconds(row.mpi_seconds)} of it in MPI`,
    count > 1 && `; the longest is step ${formatCount(row.longest_step)}, with ` +
      formatSeconds(row.longest_seconds),
    describeBalance(row)];
}

function drawStepsOf(rows) {
  const [{first: start}, last] = [rows[0], rows[rows.length - 1]];
  const length = last.first + last.count - start;
  const items = rows.map(({first, count, seconds, mpi_seconds: inMpi, longest_seconds: peak}) => ({
    from: (first - start) / length, to: (first + count - start) / length, peak,
    parts: {computing: Math.max(0, seconds - inMpi) / count, communicating: inMpi / count},
  }));
  const axes = (chart, top) => {
    const count = Math.min(10, chart.labelsAcross(String(start + length).length));
    const {title, ticks} = scaleAxis("Step", {size: 1}, start - 0.5, start + length - 0.5, count);
    return [{title, ticks: ticks.filter(({label}) => !label.includes("."))},
      timeAxis("A step", 0, top, 4)];
  };
  return drawColumns("Time of each step", items, axes, index => describeSteps(rows[index]));
}

function drawSteps(section, {steps}) {
  const names = [...new Set(steps.map(({component}) => component))];
  const {holder, show} = oneOf(index =>
    drawStepsOf(steps.filter(({component}) => component === names[index])));
  const entries = {computing: "outside MPI", communicating: "in MPI"};
  if (steps.some(({count}) => count > 1)) entries.range = "the longest, where a column is a mean";
  section.append(
    html("div", {class: "controls"}, names.length > 1 && menu("Component", names, show),
      legend(entries)),
    holder);
}
