// The page of `mpitap scaling`: its findings, three plots, and its tables.
/* global byId, html, svg, fill, legend, startTheme, formatCount, formatSeconds, formatShare */
/* global plural, Chart, scaleAxis, timeAxis */
"use strict";

const FACTORS = {
  efficiency: "efficiency", load_balance: "load balance", serialisation: "serialisation",
  transfer: "transfer", communication: "communication", computation: "computation",
};

// Each measure spells a value, and makes an axis from 0.
const SPEEDUP = {
  format: value => value.toFixed(2),
  axis: top => scaleAxis("Speed-up", {name: null, size: 1}, 0, top, 5),
};
const SHARE = {
  format: formatShare, axis: top => scaleAxis("Factor", {name: "%", size: 0.01}, 0, top, 5),
};
const SECONDS = {format: formatSeconds, axis: top => timeAxis("Time", 0, top, 5)};

function drawSeries(number, points) {
  return svg("g", {class: `series series-${number}`},
    svg("polyline", {points: points.join(" ")}),
    points.map(([cx, cy]) => svg("circle", {cx, cy, r: 3.5})));
}

// `series` is a list of {name, values}, with a value or null for each run. The runs are evenly
// spaced, since several may have one size.
function plot(id, title, runs, measure, series) {
  const shown = series.filter(({values}) => values.some(value => value > 0));
  if (shown.length === 0) return null;
  const top = 1.05 * Math.max(...shown.flatMap(({values}) => values));
  const at = index => (index + 0.5) / runs.length;
  const chart = new Chart(title, 220, {top: 10});
  chart.explore(runs.length, 1, index => [html("b", {}, plural(runs[index].ranks, "rank")), ": ",
    shown.filter(({values}) => values[index] !== null)
      .map(({name, values}) => `${name} ${measure.format(values[index])}`).join(", ")]);
  chart.drawWith(() => {
    const step = Math.ceil(runs.length / chart.labelsAcross(7));
    const ticks = runs.map(({ranks}, index) => ({at: at(index), label: formatCount(ranks)}))
      .filter((tick, index) => index % step === 0);
    chart.drawAxes({title: "Ranks", ticks}, measure.axis(top), true);
    fill(chart.plot, shown.map(({values}, number) => drawSeries(number,
      values.flatMap((value, index) =>
        value === null ? [] : [[at(index) * chart.width, chart.height * (1 - value / top)]]))));
  });
  chart.describe(runs.length - 1, 0);
  const names = Object.fromEntries(shown.map(({name}, number) => [`series-${number}`, name]));
  return html("section", {id}, html("h2", {}, title),
    html("div", {class: "controls"}, legend(names)), chart.element);
}

function drawPlots({runs, parts}) {
  const column = name => runs.map(run => run[name]);
  const divided = runs.every(({transfer}) => transfer !== null);
  const unwanted = divided ? ["communication"] : ["serialisation", "transfer"];
  return [
    plot("speedup", "Speed-up", runs, SPEEDUP, [
      {name: "measured", values: column("speedup")},
      {name: "perfect", values: column("ranks").map(ranks => ranks / runs[0].ranks)}]),
    plot("factors", "Efficiency and its factors", runs, SHARE, Object.entries(FACTORS)
      .filter(([field]) => !unwanted.includes(field))
      .map(([field, name]) => ({name, values: column(field)}))),
    plot("losers", "Parts that lose the most", runs, SECONDS, parts)];
}

function drawTable({name, title, about, total, columns, rows}) {
  const headings = columns.map(({heading, meaning, kind}) =>
    html("th", {scope: "col", class: kind, title: meaning}, heading));
  const lines = rows.map(texts =>
    html("tr", {}, texts.map((text, place) => html("td", {class: columns[place].kind}, text))));
  return html("section", {id: name}, html("h2", {}, title),
    html("p", {class: "note"}, about,
      rows.length < total && ` These ${rows.length} of ${formatCount(total)} lose the most.`),
    html("div", {class: "scroll"}, html("table", {"aria-label": title},
      html("thead", {}, html("tr", {}, headings)), html("tbody", {}, lines))));
}

function main() {
  const data = JSON.parse(byId("data").textContent);
  startTheme(byId("theme"));
  document.title = `${data.study.weak ? "Weak" : "Strong"} scaling`;
  fill(byId("title"), document.title);
  fill(byId("findings"), data.warnings.map(text => html("p", {class: "alert"}, text)),
    html("ol", {}, data.findings.map(({text}) => html("li", {}, text))));
  const [runs, ...others] = data.tables.map(drawTable);
  byId("findings").after(runs, ...drawPlots(data).filter(Boolean), ...others);
}

main();
