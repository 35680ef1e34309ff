// The regions as a flame graph for each component, coloured by how uneven the ranks are.
/* global html, legend, drawFlames, formatSeconds, formatShare, formatCount, formatRank, plural */
/* exported drawRegions */
"use strict";

// The colours --spread-0 to --spread-3 stand for these shares above the mean.
const SPREAD_STOPS = [0, 0.2, 0.5, 1.5];
const LEAST_SPREAD_SHOWN = 0.05;

function spreadText(spread) {
  return `+${formatCount(100 * spread)}%`;
}

function describeRegion(region) {
  const name = html("b", {}, region.name);
  const inMpi = `${formatShare(region.mpi_share)} in MPI`;
  if (!region.parent) return [name, `: ${plural(region.ranks, "rank")}, ${inMpi}.`];
  const [mean, min, max] =
    [region.mean_seconds, region.min_seconds, region.max_seconds].map(formatSeconds);
  const {ranks} = region.root;
  return [name,
    region.ranks < ranks && `, on ${formatCount(region.ranks)} of ${plural(ranks, "rank")}`,
    `: mean ${mean} a rank, from ${min} on rank ${formatRank(region.min_rank)} to ${max} ` +
    `on rank ${formatRank(region.max_rank)}; the slowest is ${spreadText(region.spread)} on the ` +
    `component's mean; ${inMpi}; ${plural(region.calls, "call")}.`];
}

function styleRegion(box, region) {
  const spread = Math.min(region.spread || 0, SPREAD_STOPS[3]);
  const upper = Math.max(1, SPREAD_STOPS.findIndex(stop => stop >= spread));
  const [low, high] = SPREAD_STOPS.slice(upper - 1);
  const share = (spread - low) / (high - low);
  box.style.background =
    `color-mix(in srgb, var(--spread-${upper}) ${100 * share}%, var(--spread-${upper - 1}))`;
  box.style.setProperty("--share", `${100 * region.mpi_share}%`);
  if (spread >= LEAST_SPREAD_SHOWN) box.firstChild.append(` ${spreadText(region.spread)}`);
}

function drawRegions(section, {components, regions}) {
  const stops = SPREAD_STOPS.map((stop, index) => [`spread-${index}`, spreadText(stop)]);
  section.append(
    html("div", {class: "controls"},
      html("span", {class: "legend"}, "The slowest rank, against the mean",
        legend(Object.fromEntries(stops))),
      legend({"in-mpi": "share in MPI"})),
    drawFlames(components, regions,
      {title: "Mean time a rank", describe: describeRegion, style: styleRegion}));
}
