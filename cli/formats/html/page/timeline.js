// Ranks over time, from a trace: its controls, its window, and the export command for that.
/* global html, svg, fill, clamp, choice, legend, paintInTheme, plural, formatRank */
/* global formatNanoseconds, secondsText, Lane, TimePlot, TimeCursor, ACTIVITY_NAMES */
/* exported Timeline */
"use strict";

const NARROWEST_WINDOW = 500; // nanoseconds
const LEAST_DRAG = 8; // pixels; anything less is a tap

class Timeline {
  constructor(section, {timeline, calls}) {
    const lanes = calls.lanes.map(row => ({...row, lane: new Lane(row.calls, calls)}));
    const binned = timeline.rows.some(row => row.count > 1);
    const laneOf = ({first}) => lanes.find(each => each.first === first);
    const rows = binned ? timeline.rows : timeline.rows.map(row => ({...row, ...laneOf(row)}));
    const [{from, to} = {}] = calls.stretches;
    const complete = from === timeline.from && to === timeline.to;
    Object.assign(this, {rows, lanes, binned, export: timeline.export, nextStretch: 0});
    this.plot = new TimePlot({...timeline, rows}, complete ? [] : calls.stretches,
      Math.max(rows.length, lanes.length));
    this.cursor = new TimeCursor(this.plot);
    this.command = html("code", {id: "export-command"});
    const modes = {
      busiest: "its busiest rank", mean: "its mean",
      calls: `calls of ${plural(lanes.length, "rank")}`,
    };
    this.modes = choice("timeline-mode", "A row shows", modes, mode => this.setMode(mode));
    const entries = {...ACTIVITY_NAMES, untraced: "not traced"};
    if (!complete) entries.kept = "single calls kept";
    section.append(
      html("div", {class: "controls"}, legend(entries), binned && this.modes, this.buttons()),
      this.plot.chart.element,
      html("p", {class: "note help"}, "Point at a rank or tap it to read its call, and drag to " +
        "zoom in. Keys: the arrows go from call to call, + and \u2212 zoom, [ and ] move, and 0 " +
        "shows all."),
      html("p", {class: "note", id: "kept-calls"}, this.whatIsKept(complete)),
      html("p", {class: "command"}, "Every call in this window, for Perfetto: ", this.command));
    this.listenToKeys(section);
    this.listenToDrags();
    this.plot.chart.drawWith(() => this.draw());
    paintInTheme(() => this.plot.paint());
  }

  whatIsKept(complete) {
    const whose = this.binned ? `the main threads of ${plural(this.lanes.length, "rank")}, ` +
      "chosen by the longest waits" : "the ranks' main threads";
    return complete ? `The page holds every call of ${whose}.`
      : `The page holds the calls of ${whose} in the marked stretches, around the longest waits ` +
        "and the slowest steps. A larger --page-limit widens those.";
  }

  buttons() {
    const button = (label, click) => html("button", {type: "button", click}, label);
    return html("span", {class: "buttons"},
      button("Zoom in", () => this.scale(0.5)), button("Zoom out", () => this.scale(2)),
      button("Earlier", () => this.move(-0.5)), button("Later", () => this.move(0.5)),
      button("Show all", () => this.scale(Infinity)),
      this.plot.stretches.length > 0 && button("Next marked", () => this.visitStretch()));
  }

  listenToKeys(section) {
    const actions = {
      "+": () => this.scale(0.5), "=": () => this.scale(0.5), "-": () => this.scale(2),
      "0": () => this.scale(Infinity), "[": () => this.move(-0.25), "]": () => this.move(0.25),
    };
    section.addEventListener("keydown", event => {
      // Many keyboards have the brackets on AltGr, which counts as Control with Alt.
      const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
      if (event.key in actions && !isShortcut) actions[event.key]();
    });
    const {plot, cursor} = this;
    plot.chart.listen((x, y) => {
      cursor.point(x, y);
      cursor.draw();
    }, (right, down) => {
      cursor.step(right, down);
      const width = plot.to - plot.from;
      if (cursor.inView) cursor.draw();
      else this.show(cursor.time - width / 2, width);
    });
  }

  listenToDrags() {
    const {plot} = this;
    const {chart} = plot;
    let start = null;
    const band = svg("rect", {class: "band", width: 0});
    const dragged = event => [start, chart.locate(event)[0]].sort((a, b) => a - b);
    chart.area.before(band);
    chart.area.addEventListener("pointerdown", event => {
      start = chart.locate(event)[0];
      chart.area.setPointerCapture(event.pointerId);
    });
    chart.area.addEventListener("pointermove", event => {
      if (start === null) return;
      const [left, right] = dragged(event).map(x => x * chart.width);
      const place = {x: left, width: right - left, height: chart.height};
      for (const [name, value] of Object.entries(place)) band.setAttribute(name, value);
    });
    chart.area.addEventListener("lostpointercapture", () => {
      start = null;
      band.setAttribute("width", 0);
    });
    chart.area.addEventListener("pointerup", event => {
      if (start === null) return;
      const [left, right] = dragged(event);
      const width = plot.to - plot.from;
      if ((right - left) * chart.width < LEAST_DRAG) return;
      this.show(plot.from + left * width, (right - left) * width);
    });
  }

  setMode(mode) {
    const {plot, cursor} = this;
    this.modes.querySelector(`[value=${mode}]`).checked = true;
    plot.busiest = mode === "busiest";
    plot.rows = this.binned && mode === "calls" ? this.lanes : this.rows;
    cursor.row = Math.min(cursor.row, plot.rows.length - 1);
    this.draw();
  }

  fitted(width) {
    const {whole} = this.plot;
    return Math.min(whole.to - whole.from, Math.max(NARROWEST_WINDOW, Math.round(width)));
  }

  // Shows so many nanoseconds from a time on, as far as there are any. The cursor stays in view.
  show(from, wanted) {
    const {plot, cursor} = this;
    const width = this.fitted(wanted);
    plot.from = clamp(Math.round(from), plot.whole.from, plot.whole.to - width);
    plot.to = plot.from + width;
    if (!cursor.inView) cursor.time = plot.from + width / 2;
    this.draw();
  }

  // The cursor keeps its place on the screen.
  scale(factor) {
    const {plot, cursor} = this;
    const width = this.fitted((plot.to - plot.from) * factor);
    this.show(cursor.time - plot.shareAt(cursor.time) * width, width);
  }

  move(share) {
    const {from, to} = this.plot;
    this.cursor.time += share * (to - from);
    this.show(from + share * (to - from), to - from);
  }

  visitStretch() {
    const {stretches} = this.plot;
    const {from, to} = stretches[this.nextStretch++ % stretches.length];
    if (this.binned) this.setMode("calls");
    this.show(from, to - from);
  }

  // Shows a wait or a step with some time on either side, and reads the call that waited.
  visit({from, to, rank, cause}) {
    const {plot, cursor} = this;
    if (this.binned) this.setMode(this.lanes.some(({first}) => first === rank) ? "calls" : "mean");
    cursor.row = Math.max(0, plot.rows.findIndex(({first, last}) => first <= rank && rank <= last));
    cursor.time = clamp((from + to) / 2, plot.whole.from, plot.whole.to - 1);
    const width = this.fitted(1.5 * (to - from));
    this.show(cursor.time - width / 2, width);
    if (cause >= 0 && !cursor.found.kind) {
      fill(plot.chart.readout, html("b", {}, `rank ${formatRank(rank)}`),
        `: waited ${formatNanoseconds(to - from)} from ${secondsText(from, plot.pixelLength)} s ` +
        `for rank ${formatRank(cause)}. The command below exports the calls.`);
    }
    plot.chart.picture.focus({preventScroll: true});
  }

  draw() {
    const {plot} = this;
    plot.draw();
    this.cursor.draw();
    const [from, to] =
      [plot.from, plot.to].map(time => secondsText(time, (plot.to - plot.from) / 1e4));
    this.command.textContent = `${this.export} --from ${from} --to ${to}`;
  }
}
