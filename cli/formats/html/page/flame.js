// A tree as a flame graph that grows downward, with zoom.
/* global html, fill, timeAxis, formatSeconds, pageWidth, drawToWidth */
/* exported drawFlames */
"use strict";

const NARROWEST_BOX = 0.002;
const BOX_HEIGHT = 28;
const FIRST_FLAMES = 12;

// Links boxes into a tree under each root. A box's extent makes room for its children.
function buildTrees(tops, boxes) {
  const roots = tops.map(each => ({...each, children: []}));
  const nodes = new Map();
  for (const box of boxes) {
    const root = roots[box.component];
    const parent = box.parent === null ? root : nodes.get(box.parent);
    if (!parent) continue; // it was too narrow for the page
    const node = {...box, parent, root, children: []};
    parent.children.push(node);
    nodes.set(box.id, node);
  }
  for (const node of [...roots, ...nodes.values()].reverse()) {
    node.extent = Math.max(node.width, node.children.reduce((sum, child) => sum + child.extent, 0));
  }
  return roots.filter(root => root.children.length > 0);
}

// `look` has the ruler's `title`, and says of a box how to `describe` it and how to `style` its
// element.
class Flame {
  constructor(root, look) {
    this.look = look;
    this.boxes = html("div", {class: "boxes", keydown: event => this.press(event)});
    this.axis = html("div", {class: "ruler"});
    this.readout = html("figcaption", {class: "readout", "aria-live": "polite"});
    this.element = html("figure", {class: "flame"}, this.boxes, this.axis, this.readout);
    this.zoom(root);
    drawToWidth(() => this.drawRuler());
  }

  // Gives `node` the whole width, below its ancestors.
  zoom(node) {
    this.focus = node;
    this.drawn = new Map();
    const path = [];
    for (let above = node.parent; above; above = above.parent) path.unshift(above);
    path.forEach((above, depth) => this.place(above, depth, 0, 1).classList.add("above"));

    // Timers also run outside MPI_Init..MPI_Finalize and on other threads, so children can outgrow
    // their parent. They are then drawn to the same scale, and the axis is longer.
    const span = Math.max(node.extent, 1e-9);
    let deepest = 0;
    const pending = [[node, path.length, 0]];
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
    this.drawn.get(node).tabIndex = 0;
    this.span = span;
    this.drawRuler();
    fill(this.readout, this.look.describe(node));
  }

  place(node, depth, left, width) {
    const describe = () => fill(this.readout, this.look.describe(node));
    const name = html("span", {class: "name"}, node.name);
    const box = html("button", {
      type: "button", class: "box", tabindex: -1,
      pointerenter: describe, focus: describe, click: () => this.visit(node),
    }, html("span", {}, name, " ", formatSeconds(node.width)));
    Object.assign(box.style,
      {top: `${depth * BOX_HEIGHT}px`, left: `${100 * left}%`, width: `${100 * width}%`});
    this.look.style(box, node);
    this.drawn.set(node, box);
    return box;
  }

  drawRuler() {
    const {title, ticks} = timeAxis(this.look.title, 0, this.span, Math.min(8, pageWidth() / 70));
    const marks = ticks.map(({at, label}) => html("span", {style: `left: ${100 * at}%`}, label));
    fill(this.axis, marks, html("div", {}, title));
  }

  visit(node) {
    this.zoom(node);
    this.drawn.get(node).focus();
  }

  // Arrow keys walk the tree, and Escape zooms out. Enter is a click.
  press(event) {
    const [node] = [...this.drawn].find(([, box]) => box === event.target);
    const shown = nodes => nodes.filter(each => this.drawn.has(each));
    const siblings = node.parent ? shown(node.parent.children) : [];
    const targets = {
      ArrowUp: node.parent,
      ArrowDown: shown(node.children)[0],
      ArrowLeft: siblings[siblings.indexOf(node) - 1],
      ArrowRight: siblings[siblings.indexOf(node) + 1],
    };
    if (event.key === "Escape" && this.focus.parent) this.visit(this.focus.parent);
    if (!(event.key in targets)) return;
    event.preventDefault();
    if (targets[event.key]) this.drawn.get(targets[event.key]).focus();
  }
}

// A graph for each root that has boxes. A box has an `id`, the `parent`'s or null, the index of its
// root as `component`, a `name`, and a `width` in seconds.
function drawFlames(roots, boxes, look) {
  const figures = buildTrees(roots, boxes).map(root => new Flame(root, look).element);
  const rest = figures.slice(FIRST_FLAMES);
  return html("div", {},
    html("p", {class: "note help"}, "Click or tap a box to zoom in, and one above it to zoom out. ",
      "Keys: the arrows, Enter and Escape."),
    figures.slice(0, FIRST_FLAMES),
    rest.length > 0 &&
      html("details", {}, html("summary", {}, `${rest.length} more components`), rest));
}
