// The timeline's cursor, at one time in one row, and what the readout says of it.
/* global html, svg, fill, clamp, formatRank, formatRanks, formatNanoseconds, describeCall */
/* global ACTIVITIES, ACTIVITY_NAMES */
/* exported TimeCursor, secondsText */
"use strict";

// A time in nanoseconds as seconds, with enough digits for a step of `resolution`.
function secondsText(time, resolution) {
  return (time / 1e9).toFixed(clamp(Math.ceil(9 - Math.log10(resolution)), 0, 9));
}

class TimeCursor {
  constructor(plot) {
    Object.assign(this, {plot, row: 0, time: (plot.from + plot.to) / 2});
    this.link = svg("path", {class: "cause"});
    plot.chart.cursor.before(this.link);
  }

  get inView() {
    return this.plot.from <= this.time && this.time < this.plot.to;
  }

  // The call or the gap under the cursor, or else the slices of time.
  get found() {
    const {lane} = this.plot.rows[this.row];
    return (lane && lane.at(this.time)) || this.plot.slicesAt(this.time);
  }

  point(x, y) {
    const {plot} = this;
    this.row = Math.floor(y * plot.rows.length);
    const {lane} = plot.rows[this.row];
    const time = plot.from + x * (plot.to - plot.from);
    this.time = clamp(lane ? lane.snap(time, 2 * plot.pixelLength) : time, plot.from, plot.to - 1);
  }

  // A step to the side leaves what is under the cursor, however wide that is, but it stops where
  // single calls begin. It may leave the window.
  step(right, down) {
    const {plot, time, found} = this;
    const {lane} = plot.rows[this.row];
    const inSlices = lane && "first" in found;
    const edges = (inSlices ? plot.stretches : []).flatMap(({from, to}) => [from, to]);
    if (right > 0) this.time = Math.min(Math.ceil(found.to), ...edges.filter(at => at > time));
    if (right < 0) {
      const start = "first" in found ? 2 * found.from - found.to : found.from - 1;
      this.time = Math.max(Math.ceil(start), ...edges.filter(at => at < time));
    }
    this.time = clamp(this.time, plot.whole.from, plot.whole.to - 1);
    this.row = clamp(this.row + down, 0, plot.rows.length - 1);
  }

  describeSlices(row, slices, start) {
    const {plot} = this;
    const elsewhere = " The page does not hold the calls here; the command below exports them.";
    if (!row.computing) return `at ${start}.${elsewhere}`;
    const percent = letters => `${Math.round(100 * plot.meanShare(letters, slices))}%`;
    return [`${formatNanoseconds(slices.to - slices.from)} from ${start}: `,
      ACTIVITIES.map(each => `${ACTIVITY_NAMES[each]} ${percent(row[each])}`).join(", "),
      row.count > 1 ? `; the busiest rank is outside for ${percent(row.busiest)}.`
        : `.${elsewhere}`];
  }

  // A line from the late rank's row to the end of the wait.
  drawCause({kind, from, waited}) {
    const {rows, chart} = this.plot;
    const late = kind && kind.cause ? rows.findIndex(({first}) => first === kind.cause.rank) : -1;
    const x = chart.width * this.plot.shareAt(from + waited);
    const [start, end] = [late, this.row].map(row => (row + 0.5) * chart.height / rows.length);
    const shown = late >= 0 && waited > 0 && x > 0 && x < chart.width;
    this.link.setAttribute("d", shown ? `M${x - 4} ${start}h8m-4 0V${end}` : "");
  }

  draw() {
    const {plot, found} = this;
    const row = plot.rows[this.row];
    const start = `${secondsText(found.from, Math.min(found.to - found.from, plot.pixelLength))} s`;
    const who = row.count > 1 ? `${formatRanks(row)} (${row.component})`
      : `rank ${formatRank(row.first)}`;
    fill(plot.chart.readout, html("b", {}, who), ": ",
      "first" in found ? this.describeSlices(row, found, start) : describeCall(found, start));
    plot.chart.outline(plot.shareAt(found.from), this.row / plot.rows.length,
      plot.shareAt(found.to), (this.row + 1) / plot.rows.length);
    this.drawCause(found);
  }
}
