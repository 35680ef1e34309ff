// The frame of a chart: axes, component borders, and a cursor for the pointer and the keyboard.
/* global html, svg, fill, timeUnit */
/* exported Chart, roundTicks, timeAxis, rankAxis, componentSpans */
"use strict";

// About `count` round numbers within from..to.
function roundTicks(from, to, count) {
  if (!(to > from)) return [from];
  const rough = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * 0.999);
  const ticks = [];
  for (let index = Math.ceil(from / step); index * step <= to + step * 1e-9; index++) {
    ticks.push(Number((index * step).toPrecision(12)));
  }
  return ticks;
}

// An axis is a title and ticks; a tick lies `at` a share of the axis's length.
function timeAxis(title, from, to, count) {
  const {name, size} = timeUnit(to);
  const ticks = roundTicks(from / size, to / size, count).map(value =>
    ({at: (value * size - from) / (to - from || 1), label: String(value)}));
  return {title: `${title} (${name})`, ticks};
}

// Labels bins with their first ranks: in the middle for one rank, and else where the bin starts.
function rankAxis(title, bins, count) {
  const step = Math.ceil(bins.length / count);
  const ticks = bins
    .map((bin, index) =>
      ({at: (index + (bin.count === 1 ? 0.5 : 0)) / bins.length, label: String(bin.first)}))
    .filter((tick, index) => index % step === 0);
  return {title, ticks};
}

// The stretch of the axis that each component takes; none if the job has only one.
function componentSpans(bins) {
  const spans = [];
  bins.forEach((bin, index) => {
    if (index === 0 || bin.component !== bins[index - 1].component) {
      spans.push({name: bin.component, from: index / bins.length});
    }
    spans[spans.length - 1].to = (index + 1) / bins.length;
  });
  return spans.length > 1 ? spans : [];
}

const LETTER_WIDTH = 7.2;
const CURSOR_KEYS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

// The plot is `width` by `height` units with its origin at the top left. It scales with the page.
class Chart {
  constructor(label, width, height, {right = 16, top = 24} = {}) {
    Object.assign(this, {width, height});
    this.box = {left: 66, top, width: 66 + width + right, height: top + height + 44};
    this.axes = svg("g", {class: "axes"});
    this.plot = svg("g");
    this.borders = svg("g", {class: "borders"});
    this.cursor = svg("rect", {class: "cursor", visibility: "hidden"});
    this.area = svg("rect", {class: "area", width, height});
    this.picture = svg("svg", {
      viewBox: `${-this.box.left} ${-top} ${this.box.width} ${this.box.height}`,
      role: "img", "aria-label": label, tabindex: 0,
    }, this.axes, this.plot, this.borders, this.cursor, this.area);
    this.frame = html("div", {class: "frame"}, this.picture);
    this.frame.style.maxWidth = `${this.box.width}px`;
    this.frame.style.minWidth = `${0.6 * this.box.width}px`;
    this.readout = html("figcaption", {class: "readout", "aria-live": "polite"});
    this.element = html("figure", {}, html("div", {class: "scroll"}, this.frame), this.readout);
  }

  // A canvas that lies under the plot, for more cells than SVG can hold.
  addCanvas(width, height) {
    const canvas = html("canvas", {width, height});
    const {box} = this;
    Object.assign(canvas.style, {
      left: `${100 * box.left / box.width}%`, width: `${100 * this.width / box.width}%`,
      top: `${100 * box.top / box.height}%`, height: `${100 * this.height / box.height}%`,
    });
    this.frame.prepend(canvas);
    return canvas;
  }

  // With `upward`, the vertical axis starts at the bottom and has grid lines.
  drawAxes(horizontal, vertical, upward) {
    const {width, height} = this;
    const below = horizontal.ticks.map(({at, label}) => [
      svg("line", {x1: at * width, x2: at * width, y1: height, y2: height + 4}),
      svg("text", {x: at * width, y: height + 17, class: "tick x"}, label)]);
    const beside = vertical.ticks.map(({at, label}) => {
      const y = height * (upward ? 1 - at : at);
      return [
        svg("line", {x1: -4, x2: upward ? width : 0, y1: y, y2: y, class: upward ? "grid" : null}),
        svg("text", {x: -8, y: y + 4, class: "tick y"}, label)];
    });
    fill(this.axes, below, beside,
      svg("path", {d: upward ? `M0 0V${height}H${width}` : `M0 0V${height}H${width}V0Z`}),
      svg("text", {x: width / 2, y: height + 37, class: "title"}, horizontal.title),
      svg("text", {x: -height / 2, y: -53, transform: "rotate(-90)", class: "title"},
        vertical.title));
  }

  // Names components above the plot (`across`) or to its right (`down`), with lines between them.
  drawComponents(across, down) {
    const name = (text, room, attributes) => {
      const most = Math.floor(room / LETTER_WIDTH);
      const short = text.length > most ? `${text.slice(0, Math.max(0, most - 1))}\u2026` : text;
      return most >= 2 && svg("text", attributes, short);
    };
    const {width, height, box} = this;
    fill(this.borders,
      across.map(({name: text, from, to}) => [
        from > 0 && svg("path", {d: `M${from * width} -18V${height}`}),
        name(text, (to - from) * width, {x: (from + to) / 2 * width, y: -7, class: "title"})]),
      down.map(({name: text, from, to}) => [
        from > 0 && svg("path", {d: `M0 ${from * height}H${width + 18}`}),
        (to - from) * height >= 10 &&
          name(text, box.width - box.left - width - 6,
            {x: width + 6, y: (from + to) / 2 * height + 4})]));
  }

  // Where a pointer event lies, as shares of the plot's width and height.
  locate(event) {
    const {left, top, width, height} = this.area.getBoundingClientRect();
    const within = share => Math.min(Math.max(share, 0), 1 - 1e-9);
    return [within((event.clientX - left) / width), within((event.clientY - top) / height)];
  }

  // Lets the pointer and the arrow keys visit a grid of cells. `describe` says what one holds.
  explore(columns, rows, describe) {
    this.grid = {columns, rows, describe, column: 0, row: 0};
    this.area.addEventListener("pointermove", event => {
      const [x, y] = this.locate(event);
      this.visit(Math.floor(x * columns), Math.floor(y * rows));
    });
    this.picture.addEventListener("keydown", event => {
      const move = CURSOR_KEYS[event.key];
      if (!move) return;
      event.preventDefault();
      const stride = event.shiftKey ? 10 : 1;
      this.visit(this.grid.column + stride * move[0], this.grid.row + stride * move[1]);
    });
    this.picture.addEventListener("pointerleave", () =>
      this.cursor.setAttribute("visibility", "hidden"));
  }

  // Describes a cell under the chart, and makes it the keyboard's starting point.
  describe(column, row) {
    const {grid} = this;
    grid.column = Math.min(Math.max(column, 0), grid.columns - 1);
    grid.row = Math.min(Math.max(row, 0), grid.rows - 1);
    fill(this.readout, grid.describe(grid.column, grid.row));
  }

  visit(column, row) {
    this.describe(column, row);
    const {grid} = this;
    const [width, height] = [this.width / grid.columns, this.height / grid.rows];
    const place =
      {x: grid.column * width - 1, y: grid.row * height - 1, width: width + 2, height: height + 2};
    for (const [name, value] of Object.entries(place)) this.cursor.setAttribute(name, value);
    this.cursor.setAttribute("visibility", "visible");
  }
}
