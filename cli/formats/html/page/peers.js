// Who talks to whom: a heat map of point-to-point traffic between bins of ranks.
/* global html, svg, fill, choice, Chart, rankAxis, componentSpans, paintInTheme, themeColor */
/* global formatBytes, formatCount, formatRank, formatRanks, plural */
/* exported drawPeers */
"use strict";

const HEAT_STOPS = ["heat-0", "heat-1", "heat-2", "heat-3"];
const PEER_MEASURES = {bytes: formatBytes, messages: formatCount};

function heatColor(stops, share) {
  const place = share * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return stops[index].map((low, channel) =>
    low + (place - index) * (stops[index + 1][channel] - low));
}

// Colours the cells on a logarithmic scale, and returns the ends of the scale.
function paintPeers(canvas, cells, measure) {
  const stops = HEAT_STOPS.map(themeColor);
  const values = cells.map(cell => cell[measure].most).filter(value => value > 0);
  const most = values.reduce((a, b) => Math.max(a, b), 1);
  // A scale of at least a factor of two keeps near-equal traffic from looking uneven.
  const least = values.reduce((a, b) => Math.min(a, b), Math.ceil(most / 2));
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  for (const cell of cells) {
    const value = Math.max(cell[measure].most, least);
    const share = most > least ? Math.log(value / least) / Math.log(most / least) : 1;
    image.data.set([...heatColor(stops, share), 255], 4 * cell.index);
  }
  context.putImageData(image, 0, 0);
  return {least, most};
}

function describePeerCell(from, to, cell, measure) {
  const name = html("b", {}, `${formatRanks(from)} to ${formatRanks(to)}`);
  if (!cell) return [name, ": no messages."];
  const totals = `: ${plural(cell.messages.total, "message")}, ${formatBytes(cell.bytes.total)}.`;
  const busiest = cell[measure];
  const most = PEER_MEASURES[measure](busiest.most);
  return [name, totals, from.count * to.count > 1 &&
    ` Most from rank ${formatRank(busiest.from)} to rank ${formatRank(busiest.to)}: ${most}.`];
}

// A cell comes as a list of numbers, because a dense map has tens of thousands.
function readPeerCell([index, ...numbers]) {
  const [bytes, messages] = [numbers.slice(0, 4), numbers.slice(4)].map(
    ([total, most, from, to]) => ({total, most, from, to}));
  return {index, bytes, messages};
}

// Keeps neighbours of one colour apart, where cells are large enough for that.
function cellLines(count, side) {
  const places = Array.from({length: count - 1}, (unused, index) => (index + 1) * side / count);
  const d = places.map(at => `M${at} 0V${side}M0 ${at}H${side}`).join("");
  return svg("path", {class: "halo", d});
}

function drawPeers(section, {peers}) {
  const {bins} = peers;
  const cells = peers.cells.map(readPeerCell);
  const byPlace = new Map(cells.map(cell => [cell.index, cell]));
  const spans = componentSpans(bins);
  const chart = new Chart("Who talks to whom", bins.length > 16 ? 480 : 300,
    {right: spans.length > 0 ? 110 : 16, square: true});
  const canvas = chart.addCanvas(bins.length, bins.length);
  chart.drawWith(() => {
    chart.drawAxes(rankAxis("Receiving rank", bins, chart.ranksAcross(bins)),
      rankAxis("Sending rank", bins, chart.labelsDown()), false);
    chart.drawComponents(spans, spans);
    fill(chart.plot, bins.length <= 32 && cellLines(bins.length, chart.width));
  });

  let measure = "bytes";
  const scale = html("span", {class: "legend"});
  const busiest = html("p", {class: "busiest"});
  chart.explore(bins.length, bins.length, (column, row) =>
    describePeerCell(bins[row], bins[column], byPlace.get(row * bins.length + column), measure));
  const paint = () => {
    const {least, most} = paintPeers(canvas, cells, measure);
    const format = PEER_MEASURES[measure];
    const pair = bins.some(bin => bin.count > 1) ? " of a cell's busiest pair of ranks" : "";
    fill(scale, html("span", {}, format(least), html("span", {class: "swatch heat"}), format(most)),
      html("span", {}, `${measure}${pair}, logarithmic`));
    const hottest = cells.reduce((a, b) => b[measure].most > a[measure].most ? b : a);
    const {from, to} = hottest[measure];
    fill(busiest, `Most ${measure}: from rank ${formatRank(from)} to rank ${formatRank(to)}, ` +
      `${format(hottest[measure].most)}.`);
    chart.describe(hottest.index % bins.length, Math.floor(hottest.index / bins.length));
  };
  paintInTheme(paint);
  const options = {bytes: "bytes", messages: "messages"};
  const measures = choice("peer-measure", "Colour by", options, value => {
    measure = value;
    paint();
  });
  section.append(html("div", {class: "controls"}, measures, scale), busiest, chart.element);
}
