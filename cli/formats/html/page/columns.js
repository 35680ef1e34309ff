// A chart of stacked columns, whose widths may differ.
/* global svg, fill, clamp, Chart */
/* exported drawColumns */
"use strict";

// An item has `from` and `to` as shares of the width, `parts` by their class, and perhaps a `peak`
// above those. `axes` gives both axes, for the chart and its top value, which is `least` or more.
function drawColumns(label, items, axes, describe, least = 1e-9) {
  const chart = new Chart(label, 120, {top: 10});
  const tops = items.map(({parts, peak}) =>
    Math.max(peak || 0, Object.values(parts).reduce((sum, part) => sum + part, 0)));
  const top = Math.max(least, ...tops);
  const heightOf = value => chart.height * (1 - value / top);
  const drawColumn = ({from, to, parts, peak}) => {
    const [x, room] = [from * chart.width, (to - from) * chart.width];
    const width = room > 6 ? room - 1 : room;
    let below = 0;
    const stack = Object.entries(parts).map(([look, value]) => {
      const [bottom, y] = [heightOf(below), heightOf(below += value)];
      return svg("rect", {class: look, x, width, y, height: bottom - y});
    });
    return svg("g", {class: "bin"}, stack, heightOf(below) - heightOf(peak || 0) > 4 &&
      svg("path", {class: "whisker", d: `M${x + width / 2} ${heightOf(below)}V${heightOf(peak)}`}));
  };
  let chosen = tops.indexOf(Math.max(...tops));
  const visit = index => {
    chosen = clamp(index, 0, items.length - 1);
    fill(chart.readout, describe(chosen));
    chart.outline(items[chosen].from, 0, items[chosen].to, 1);
  };
  chart.listen(x => visit(items.filter(({to}) => to <= x).length), right => visit(chosen + right));
  chart.drawWith(() => {
    chart.drawAxes(...axes(chart, top), true);
    fill(chart.plot, items.map(drawColumn));
  });
  fill(chart.readout, describe(chosen));
  return chart.element;
}
