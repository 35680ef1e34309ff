// The frame of a chart: axes, component borders, and a cursor for the pointer and the keyboard.
/* global html, svg, fill, clamp, pageWidth, drawToWidth */
/* exported Chart, LETTER_WIDTH, shortened */
"use strict";

const LETTER_WIDTH = 7.2;
const BOLD = 1.15; // how much wider that is
const [LEFT_MARGIN, BOTTOM_MARGIN] = [62, 44];
const CURSOR_KEYS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

// As much of a text as fits in `room` pixels.
function shortened(text, room) {
  const most = Math.floor(room / LETTER_WIDTH);
  if (text.length <= most) return text;
  return most >= 2 ? `${text.slice(0, most - 1)}\u2026` : "";
}

// The plot has its origin at the top left, and is as wide as the page allows, or else `square`. A
// unit is a pixel, so that labels keep their size on any screen. Only paper scales the picture.
class Chart {
  constructor(label, height, {right = 16, top = 24, square = false} = {}) {
    this.wanted = {height, right, top, square};
    this.axes = svg("g", {class: "axes"});
    this.plot = svg("g");
    this.borders = svg("g", {class: "borders"});
    this.cursor = svg("rect", {class: "cursor", visibility: "hidden"});
    this.area = svg("rect", {class: "area"});
    this.picture = svg("svg", {role: "img", "aria-label": label, tabindex: 0},
      this.axes, this.plot, this.borders, this.cursor, this.area);
    this.frame = html("div", {class: "frame"}, this.picture);
    this.readout = html("figcaption", {class: "readout", "aria-live": "polite"});
    this.element = html("figure", {}, this.frame, this.readout);
  }

  // Calls `draw` now, and whenever the page's width changes.
  drawWith(draw) {
    drawToWidth(() => {
      this.measure();
      this.cursor.setAttribute("visibility", "hidden");
      draw();
    });
  }

  measure() {
    const {height, top, square} = this.wanted;
    const right = Math.min(this.wanted.right, Math.floor(pageWidth() / 5));
    this.width = clamp(pageWidth() - LEFT_MARGIN - right, 40, square ? height : Infinity);
    this.height = square ? this.width : height;
    const box =
      {width: LEFT_MARGIN + this.width + right, height: top + this.height + BOTTOM_MARGIN};
    this.right = right;
    this.picture.setAttribute("viewBox", `${-LEFT_MARGIN} ${-top} ${box.width} ${box.height}`);
    this.area.setAttribute("width", this.width);
    this.area.setAttribute("height", this.height);
    this.frame.style.maxWidth = `${box.width}px`;
    if (!this.canvas) return;
    Object.assign(this.canvas.style, {
      left: `${100 * LEFT_MARGIN / box.width}%`, width: `${100 * this.width / box.width}%`,
      top: `${100 * top / box.height}%`, height: `${100 * this.height / box.height}%`,
    });
  }

  // How many labels of so many letters fit across the plot, and how many fit down its side.
  labelsAcross(letters) {
    return Math.max(2, Math.floor(this.width / (LETTER_WIDTH * letters + 20)));
  }

  ranksAcross(bins) {
    return this.labelsAcross(String(bins[bins.length - 1].first).length);
  }

  labelsDown() {
    return Math.floor(this.height / 18);
  }

  // A canvas that lies under the plot, for more cells than SVG can hold.
  addCanvas(width, height) {
    this.canvas = html("canvas", {width, height});
    this.frame.prepend(this.canvas);
    return this.canvas;
  }

  // With `upward`, the vertical axis starts at the bottom and has grid lines.
  drawAxes(horizontal, vertical, upward) {
    const {width, height} = this;
    const below = horizontal.ticks.map(({at, label}) => {
      const x = Math.min(at * width, width + this.right - LETTER_WIDTH * label.length / 2);
      return [svg("line", {x1: at * width, x2: at * width, y1: height, y2: height + 4}),
        svg("text", {x, y: height + 17, class: "tick x"}, label)];
    });
    const beside = vertical.ticks.map(({at, label}) => {
      const y = height * (upward ? 1 - at : at);
      return [
        svg("line", {x1: -4, x2: upward ? width : 0, y1: y, y2: y, class: upward ? "grid" : null}),
        svg("text", {x: -7, y: y + 4, class: "tick y"}, label)];
    });
    fill(this.axes, below, beside,
      svg("path", {d: upward ? `M0 0V${height}H${width}` : `M0 0V${height}H${width}V0Z`}),
      svg("text", {x: width / 2, y: height + 37, class: "title"}, horizontal.title),
      svg("text", {x: -height / 2, y: -50, transform: "rotate(-90)", class: "title"},
        vertical.title));
  }

  // Names components above the plot (`across`) or to its right (`down`), with lines between them.
  drawComponents(across, down) {
    const {width, height} = this;
    fill(this.borders,
      across.map(({name, from, to}) => [
        from > 0 && svg("path", {d: `M${from * width} -18V${height}`}),
        svg("text", {x: (from + to) / 2 * width, y: -7, class: "title"},
          shortened(name, (to - from) * width / BOLD))]),
      down.map(({name, from, to}) => [
        from > 0 && svg("path", {d: `M0 ${from * height}H${width + 18}`}),
        (to - from) * height >= 10 && svg("text", {x: width + 4, y: (from + to) / 2 * height + 4},
          shortened(name, (this.right - 4) / BOLD))]));
  }

  // Where a pointer event lies, as shares of the plot's width and height.
  locate(event) {
    const {left, top, width, height} = this.area.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height]
      .map(share => clamp(share, 0, 1 - 1e-9));
  }

  // `point` gets the place of a pointer or a tap, and `step` the direction of an arrow key.
  listen(point, step) {
    for (const name of ["pointerdown", "pointermove"]) {
      this.area.addEventListener(name, event => point(...this.locate(event)));
    }
    this.picture.addEventListener("keydown", event => {
      if (!(event.key in CURSOR_KEYS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      for (let left = event.shiftKey ? 10 : 1; left > 0; left--) step(...CURSOR_KEYS[event.key]);
    });
  }

  // Puts the cursor around a part of the plot, whose sides are shares of its width and height.
  outline(left, top, right, bottom) {
    const place = {
      x: left * this.width - 1, width: (right - left) * this.width + 2,
      y: top * this.height - 1, height: (bottom - top) * this.height + 2, visibility: "visible",
    };
    for (const [name, value] of Object.entries(place)) this.cursor.setAttribute(name, value);
  }

  // Lets the pointer and the arrow keys visit a grid of cells. `describe` says what one holds.
  explore(columns, rows, describe) {
    this.grid = {columns, rows, describe, column: 0, row: 0};
    this.listen((x, y) => this.visit(Math.floor(x * columns), Math.floor(y * rows)),
      (right, down) => this.visit(this.grid.column + right, this.grid.row + down));
  }

  // Describes a cell under the chart, and makes it the keyboard's starting point.
  describe(column, row) {
    const {grid} = this;
    grid.column = clamp(column, 0, grid.columns - 1);
    grid.row = clamp(row, 0, grid.rows - 1);
    fill(this.readout, grid.describe(grid.column, grid.row));
    this.cursor.setAttribute("visibility", "hidden");
  }

  visit(wantedColumn, wantedRow) {
    this.describe(wantedColumn, wantedRow);
    const {column, columns, row, rows} = this.grid;
    this.outline(column / columns, row / rows, (column + 1) / columns, (row + 1) / rows);
  }
}
