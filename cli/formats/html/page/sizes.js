// Message sizes: a column for each power of two.
/* global html, svg, fill, choice, menu, Chart, countAxis, timeAxis */
/* global formatBytes, formatSeconds, plural */
/* exported drawSizes */
"use strict";

function describeSize(bytesUpTo, {calls, seconds}) {
  const range = bytesUpTo <= 2 ? formatBytes(bytesUpTo)
    : `Over ${formatBytes(bytesUpTo / 2)}, up to ${formatBytes(bytesUpTo)}`;
  return [html("b", {}, range), `: ${plural(calls, "call")}, ${formatSeconds(seconds)}.`];
}

function drawSizes(section, {sizes: series}) {
  const all = series[0].bins.map(({bin}) => bin);
  const first = Math.min(...all);
  const limits = Array.from({length: Math.max(...all) - first + 1},
    (unused, index) => Math.floor(2 ** (first + index - 1)));
  const chart = new Chart("Message sizes", 170, {top: 10});
  let [shown, measure] = [series[0], "calls"];
  const classAt = index =>
    shown.bins.find(({bin}) => bin === first + index) || {calls: 0, seconds: 0};

  chart.explore(limits.length, 1, index => describeSize(limits[index], classAt(index)));
  const draw = () => {
    const room = chart.width / limits.length;
    const width = Math.min(0.8 * room, 120);
    const step = Math.ceil(limits.length / chart.labelsAcross(5));
    const ticks = limits
      .map((limit, index) => ({at: (index + 0.5) / limits.length, label: formatBytes(limit)}))
      .filter((tick, index) => index % step === 0);
    const values = limits.map((limit, index) => classAt(index)[measure]);
    const top = Math.max(...values, 1e-9);
    const vertical =
      measure === "calls" ? countAxis("Calls", 0, top, 5) : timeAxis("Time", 0, top, 5);
    chart.drawAxes({title: "Size, at most", ticks}, vertical, true);
    fill(chart.plot, values.map((value, index) => {
      const height = value > 0 ? Math.max(1.5, chart.height * value / top) : 0;
      const x = (index + 0.5) * room - width / 2;
      return svg("rect", {class: "size", x, width, y: chart.height - height, height});
    }));
    chart.describe(values.indexOf(Math.max(...values)), 0);
  };
  const functions = menu("of", series.map(each => each.function || "all functions"), index => {
    shown = series[index];
    draw();
  });
  const measures = choice("size-measure", "Height by", {calls: "calls", seconds: "time"}, value => {
    measure = value;
    draw();
  });
  chart.drawWith(draw);
  section.append(html("div", {class: "controls"}, measures, functions), chart.element);
}
