// The region tree of one component as a flame graph that grows downward, with zoom.
/* global html, fill, timeAxis, formatSeconds, formatShare, formatCount, plural */
/* global formatRank */
/* exported Flame, SPREAD_LEGEND */
"use strict";

const SPREAD_LIMITS = [0.05, 0.2, 0.5];
const SPREAD_LEGEND = {
  "spread-0": "within 5% of the mean", "spread-1": "5\u201320% above",
  "spread-2": "20\u201350% above", "spread-3": "over 50% above",
};
const NARROWEST_BOX = 0.002;
const BOX_HEIGHT = 28;

function describeRegion(region) {
  const name = html("b", {}, region.name);
  const inMpi = `${formatShare(region.mpi_share)} in MPI`;
  if (!region.parent) return [name, `: ${plural(region.of, "rank")}, ${inMpi}.`];
  const [mean, min, max] =
    [region.mean_seconds, region.min_seconds, region.max_seconds].map(formatSeconds);
  return [name,
    region.ranks < region.of && `, on ${formatCount(region.ranks)} of ${plural(region.of, "rank")}`,
    `: mean ${mean} a rank, from ${min} on rank ${formatRank(region.min_rank)} to ${max} ` +
    `on rank ${formatRank(region.max_rank)}; ${inMpi}; ${plural(region.calls, "call")}.`];
}

// `root` and the regions below it have `parent` and `children`.
class Flame {
  constructor(root) {
    this.boxes = html("div", {class: "boxes", keydown: event => this.press(event)});
    this.axis = html("div", {class: "ruler"});
    this.readout = html("figcaption", {class: "readout", "aria-live": "polite"});
    this.element = html("figure", {class: "flame"}, this.boxes, this.axis, this.readout);
    this.zoom(root);
  }

  // Gives `region` the whole width, below its ancestors.
  zoom(region) {
    this.focus = region;
    this.drawn = new Map();
    const path = [];
    for (let above = region.parent; above; above = above.parent) path.unshift(above);
    path.forEach((above, depth) => this.place(above, depth, 0, 1).classList.add("above"));

    // Timers also run outside MPI_Init..MPI_Finalize and on other threads, so children can outgrow
    // their parent. They are then drawn to the same scale, and the axis is longer.
    const span = Math.max(region.extent, 1e-9);
    let deepest = 0;
    const pending = [[region, path.length, 0]];
    for (const [each, depth, start] of pending) {
      this.place(each, depth, start / span, each.width / span);
      deepest = Math.max(deepest, depth);
      let next = start;
      for (const child of each.children) {
        if (child.extent >= NARROWEST_BOX * span) pending.push([child, depth + 1, next]);
        next += child.extent;
      }
    }
    fill(this.boxes, [...this.drawn.values()]);
    this.boxes.style.height = `${(deepest + 1) * BOX_HEIGHT}px`;
    this.drawn.get(region).tabIndex = 0;
    this.drawRuler(span);
    fill(this.readout, describeRegion(region));
  }

  place(region, depth, left, width) {
    const describe = () => fill(this.readout, describeRegion(region));
    const spread = SPREAD_LIMITS.filter(limit => region.spread > limit).length;
    const name = html("span", {class: "name"}, region.name);
    const box = html("button", {
      type: "button", class: `box spread-${spread}`, tabindex: -1,
      pointerenter: describe, focus: describe, click: () => this.visit(region),
    }, html("span", {}, name, " ", formatSeconds(region.width)));
    Object.assign(box.style,
      {top: `${depth * BOX_HEIGHT}px`, left: `${100 * left}%`, width: `${100 * width}%`});
    box.style.setProperty("--share", `${100 * region.mpi_share}%`);
    this.drawn.set(region, box);
    return box;
  }

  drawRuler(span) {
    const {title, ticks} = timeAxis("Mean time a rank", 0, span, 8);
    const marks = ticks.map(({at, label}) => html("span", {style: `left: ${100 * at}%`}, label));
    fill(this.axis, marks, html("div", {}, title));
  }

  visit(region) {
    this.zoom(region);
    this.drawn.get(region).focus();
  }

  // Arrow keys walk the tree, and Escape zooms out. Enter is a click.
  press(event) {
    const [region] = [...this.drawn].find(([, box]) => box === event.target);
    const shown = regions => regions.filter(each => this.drawn.has(each));
    const siblings = region.parent ? shown(region.parent.children) : [];
    const targets = {
      ArrowUp: region.parent,
      ArrowDown: shown(region.children)[0],
      ArrowLeft: siblings[siblings.indexOf(region) - 1],
      ArrowRight: siblings[siblings.indexOf(region) + 1],
    };
    if (event.key === "Escape" && this.focus.parent) this.visit(this.focus.parent);
    if (!(event.key in targets)) return;
    event.preventDefault();
    if (targets[event.key]) this.drawn.get(targets[event.key]).focus();
  }
}
