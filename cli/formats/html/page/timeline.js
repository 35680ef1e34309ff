// Ranks over time, from a trace, with zoom and the export command for what is in view.
/* global html, fill, choice, legend, Chart, timeAxis, rankAxis, componentSpans, paintInTheme */
/* global themeColor, formatSeconds, formatRanks, ACTIVITIES, ACTIVITY_LEGEND */
/* exported Timeline */
"use strict";

// A row holds a string for each activity, with a letter for each slice of time: see charts.c.
const [SHARE_ZERO, SHARE_STEPS] = [40, 50];
const FEWEST_SLICES = 8;
const TIMELINE_STRIPS = 500;

// The mean of the shares in slices from..to of a row's string.
function meanShare(letters, from, to) {
  let sum = 0;
  for (let slice = from; slice < to; slice++) sum += letters.charCodeAt(slice) - SHARE_ZERO;
  return sum / (to - from) / SHARE_STEPS;
}

class Timeline {
  constructor(section, {timeline}) {
    Object.assign(this, timeline, {first: 0, last: timeline.slices});
    const {rows} = timeline;
    const binned = rows.some(row => row.count > 1);
    this.measure = binned ? "busiest" : "mean";
    this.rowHeight = Math.max(2, Math.min(40, Math.floor(400 / rows.length)));
    const spans = componentSpans(rows);
    const right = spans.length > 0 ? 110 : 16;
    this.chart = new Chart("Ranks over time", 1016 - right,
      Math.max(80, this.rowHeight * rows.length), {right, top: 8});
    this.chart.drawComponents([], spans);
    this.canvas = this.chart.addCanvas(2 * TIMELINE_STRIPS, this.rowHeight * rows.length);
    this.chart.explore(TIMELINE_STRIPS, rows.length, (strip, row) =>
      this.describe(strip, rows[row]));
    this.command = html("code", {id: "export-command"});
    this.listen();
    paintInTheme(() => this.draw());
    fill(this.chart.readout, html("span", {class: "help"}, "Drag across a stretch of time to " +
      "zoom in. Keys: + and \u2212 zoom, [ and ] move, 0 shows all, the arrows read values."));

    const measures = {busiest: "its busiest rank", mean: "its mean"};
    section.append(
      html("div", {class: "controls"},
        legend({...ACTIVITY_LEGEND, untraced: "not traced"}),
        binned && choice("timeline-measure", "A row shows", measures, value => {
          this.measure = value;
          this.draw();
        }),
        this.buttons()),
      this.chart.element,
      html("p", {class: "command"}, "Every call in this window: ", this.command));
  }

  buttons() {
    const button = (label, click) => html("button", {type: "button", click}, label);
    return html("span", {class: "buttons"},
      button("Zoom in", () => this.scale(0.5, 0.5)), button("Zoom out", () => this.scale(2, 0.5)),
      button("Earlier", () => this.move(-0.5)), button("Later", () => this.move(0.5)),
      button("Show all", () => this.show(0, this.slices)));
  }

  listen() {
    const {chart} = this;
    chart.picture.addEventListener("keydown", event => {
      const centre = chart.grid.column > 0 ? chart.grid.column / TIMELINE_STRIPS : 0.5;
      const actions = {
        "+": () => this.scale(0.5, centre), "=": () => this.scale(0.5, centre),
        "-": () => this.scale(2, centre), "0": () => this.show(0, this.slices),
        "[": () => this.move(-0.25), "]": () => this.move(0.25),
      };
      if (actions[event.key] && !event.ctrlKey && !event.metaKey) actions[event.key]();
    });

    let start = null;
    const band = html("div", {class: "band", hidden: ""});
    const dragged = event => [start, chart.locate(event)[0]].sort((a, b) => a - b);
    chart.frame.append(band);
    chart.area.addEventListener("pointerdown", event => {
      start = chart.locate(event)[0];
      chart.area.setPointerCapture(event.pointerId);
    });
    chart.area.addEventListener("pointermove", event => {
      if (start === null) return;
      const [left, right] =
        dragged(event).map(x => 100 * (chart.box.left + x * chart.width) / chart.box.width);
      const {top, height} = this.canvas.style;
      Object.assign(band.style, {left: `${left}%`, width: `${right - left}%`, top, height});
      band.hidden = false;
    });
    chart.area.addEventListener("lostpointercapture", () => {
      start = null;
      band.hidden = true;
    });
    chart.area.addEventListener("pointerup", event => {
      if (start === null) return;
      const [left, right] = dragged(event);
      const width = this.last - this.first;
      if (right - left > 0.005) this.show(this.first + left * width, (right - left) * width);
    });
  }

  // Shows `width` slices from `first` on, as far as there are any.
  show(first, width) {
    const count = Math.min(this.slices, Math.max(FEWEST_SLICES, Math.round(width)));
    this.first = Math.max(0, Math.min(this.slices - count, Math.round(first)));
    this.last = this.first + count;
    this.draw();
  }

  scale(factor, centre) {
    const width = this.last - this.first;
    this.show(this.first + centre * width * (1 - factor), width * factor);
  }

  move(share) {
    const width = this.last - this.first;
    this.show(this.first + share * width, width);
  }

  timeOf(slice) {
    return this.from + (this.to - this.from) * slice / this.slices;
  }

  // Enough digits to tell two slices apart.
  formatTime(slice) {
    const digits = Math.ceil(-Math.log10((this.to - this.from) / this.slices)) + 1;
    return this.timeOf(slice).toFixed(Math.min(9, Math.max(0, digits)));
  }

  // The slices under one of the plot's vertical strips.
  slicesOf(strip) {
    const edge = index =>
      this.first + Math.floor(index * (this.last - this.first) / TIMELINE_STRIPS);
    return [edge(strip), Math.max(edge(strip) + 1, edge(strip + 1))];
  }

  describe(strip, row) {
    const [from, to] = this.slicesOf(strip);
    const percent = letters => `${Math.round(100 * meanShare(letters, from, to))}%`;
    return [html("b", {}, `${formatRanks(row)} (${row.component})`),
      `, ${formatSeconds(this.timeOf(to) - this.timeOf(from))} from ${this.formatTime(from)} s: `,
      ACTIVITIES.map(activity => `${activity} ${percent(row[activity])}`).join(", "),
      row.count > 1 ? `; the busiest rank computes ${percent(row.busiest)}.` : "."];
  }

  // Paints one strip of a row as a small stacked bar. The busiest rank's computing covers the rest.
  paintStrip(image, colors, strip, index) {
    const row = this.rows[index];
    const [from, to] = this.slicesOf(strip);
    let top = 0;
    const tops = ACTIVITIES.map(activity => top += meanShare(row[activity], from, to));
    if (this.measure === "busiest" && row.count > 1) tops[0] = meanShare(row.busiest, from, to);
    const height = this.rowHeight - (this.rowHeight >= 8 ? 2 : 0);
    for (let y = 0; y < height; y++) {
      // Dithering keeps to the legend's colours where a row is too thin for a stack.
      const level = (y + (height < 6 ? (strip * 0.618034) % 1 : 0.5)) / height;
      const color = colors[tops.findIndex(each => level < each)];
      if (!color) continue;
      const pixel = ((index + 1) * this.rowHeight - 1 - y) * image.width + 2 * strip;
      image.data.set(color, 4 * pixel);
    }
  }

  draw() {
    const context = this.canvas.getContext("2d");
    const image = context.createImageData(this.canvas.width, this.canvas.height);
    const colors = ACTIVITIES.map(themeColor).map(color => [...color, 255, ...color, 255]);
    for (let row = 0; row < this.rows.length; row++) {
      for (let strip = 0; strip < TIMELINE_STRIPS; strip++) {
        this.paintStrip(image, colors, strip, row);
      }
    }
    context.putImageData(image, 0, 0);
    this.chart.drawAxes(
      timeAxis("Time since the start", this.timeOf(this.first), this.timeOf(this.last), 10),
      rankAxis("World rank", this.rows, 16), false);
    this.command.textContent =
      `${this.export} --from ${this.formatTime(this.first)} --to ${this.formatTime(this.last)}`;
  }
}
