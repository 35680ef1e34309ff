// Ranks on cores: the CPUs that each rank of a node may run on, for each layout of nodes.
/* global html, svg, fill, clamp, menu, legend, Chart, rankAxis, formatRank, formatSeconds */
/* global plural, oneOf */
/* exported drawCores */
"use strict";

const CROWDED_LOAD = 1.01; // busy threads on a CPU

// "0-2,8" as [0, 1, 2, 8].
function cpusIn(list) {
  return list.split(",").flatMap(range => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({length: last - first + 1}, (unused, index) => first + index);
  });
}

function describeCore({rank, cpus, threads, queued}, cpu, load) {
  return [html("b", {}, `rank ${formatRank(rank)}`),
    ` has ${plural(threads, "busy thread")} on CPUs ${cpus}`,
    queued === null ? "." : `, and waited ${formatSeconds(queued)} for one.`,
    ` CPU ${cpu} has ${Number(load.toFixed(2))} of all ranks' busy threads.`];
}

function drawCoreMap({ranks, loads}) {
  const height = Math.max(70, ranks.length * clamp(Math.floor(400 / ranks.length), 2, 24));
  const chart = new Chart("Ranks on cores", height, {top: 8});
  const binsOf = numbers => numbers.map(first => ({first, count: 1}));
  const [columns, rows] = [binsOf([...loads.keys()]), binsOf(ranks.map(({rank}) => rank))];
  chart.explore(loads.length, ranks.length,
    (cpu, row) => describeCore(ranks[row], cpu, loads[cpu]));
  chart.drawWith(() => {
    chart.drawAxes(rankAxis("CPU", columns, chart.ranksAcross(columns)),
      rankAxis("World rank", rows, chart.labelsDown()), false);
    const [across, down] = [chart.width / loads.length, chart.height / ranks.length];
    const [wide, tall] = [across, down].map(room => room > 6 ? room - 2 : room);
    const cells = crowded => ranks.flatMap(({cpus}, row) => cpusIn(cpus)
      .filter(cpu => loads[cpu] > CROWDED_LOAD === crowded)
      .map(cpu => `M${(cpu + 0.5) * across - wide / 2} ${(row + 0.5) * down - tall / 2}` +
        `h${wide}v${tall}h${-wide}z`)).join("");
    fill(chart.plot, svg("path", {class: "computing", d: cells(false)}),
      svg("path", {class: "queued", d: cells(true)}));
  });
  const busiest = loads.indexOf(Math.max(...loads));
  chart.describe(busiest, ranks.findIndex(({cpus}) => cpusIn(cpus).includes(busiest)));
  return chart.element;
}

function drawCores(section, {cores: {maps, total}}) {
  const {holder, show} = oneOf(index => drawCoreMap(maps[index]));
  const labels = maps.map(({host, nodes}) =>
    nodes > 1 ? `${host}, and ${plural(nodes - 1, "node")} like it` : host);
  section.append(
    html("div", {class: "controls"},
      maps.length > 1 ? menu("Node", labels, show) : html("span", {}, `Node ${labels[0]}`),
      legend({computing: "may run there", queued: "there, with more than one busy thread a CPU"})),
    holder,
    html("p", {class: "note"}, total > maps.length &&
      `The page has the ${maps.length} most crowded of ${plural(total, "layout")}.`));
}
