// The picture of the timeline: a row for each rank or bin of ranks, in a window of time.
/* global svg, fill, clamp, Chart, timeAxis, rankAxis, componentSpans, themeColor, shortened */
/* global LETTER_WIDTH */
/* exported TimePlot, ACTIVITIES, ACTIVITY_NAMES */
"use strict";

const ACTIVITY_NAMES =
  {computing: "outside MPI", waiting: "waiting in MPI", communicating: "communicating"};
const ACTIVITIES = Object.keys(ACTIVITY_NAMES);
// A row holds a string for each activity, with a letter for each slice of time: see timeline.c.
const [SHARE_ZERO, SHARE_STEPS] = [40, 50];
const LEAST_LABELLED_ROW = 16;

// Times are nanoseconds. A row has those strings, or a `lane` of single calls, or both.
class TimePlot {
  constructor({from, to, slices, rows}, stretches, mostRows) {
    Object.assign(this, {whole: {from, to}, from, to, slices, stretches, rows, busiest: true});
    this.sliceLength = (to - from) / slices;
    const height = Math.max(80, mostRows * clamp(Math.floor(400 / mostRows), 2, 40));
    const right = componentSpans(rows).length > 0 ? 110 : 16;
    this.chart = new Chart("Ranks over time", height, {right, top: 12});
    this.chart.addCanvas(1, 1);
  }

  get pixelLength() {
    return (this.to - this.from) / this.chart.width;
  }

  // Where a time lies in the window, from 0 to 1.
  shareAt(time) {
    return clamp((time - this.from) / (this.to - this.from), 0, 1);
  }

  // The slices under the pixel that starts at `time`, and their span.
  slicesAt(time) {
    const edge = at => Math.floor((at - this.whole.from) / this.sliceLength);
    const first = clamp(edge(time), 0, this.slices - 1);
    const last = clamp(edge(time + this.pixelLength), first + 1, this.slices);
    const [from, to] = [first, last].map(slice => this.whole.from + slice * this.sliceLength);
    return {first, last, from, to};
  }

  meanShare(letters, {first, last}) {
    let sum = 0;
    for (let slice = first; slice < last; slice++) sum += letters.charCodeAt(slice) - SHARE_ZERO;
    return sum / (last - first) / SHARE_STEPS;
  }

  // Where each activity ends in a pixel's stack. The busiest rank's computing covers the rest.
  stackAt(row, time) {
    const slicesSuffice = row.computing && this.pixelLength >= this.sliceLength;
    const exact = row.lane && !slicesSuffice && row.lane.shares(time, time + this.pixelLength);
    if (!exact && !row.computing) return [];
    const slices = this.slicesAt(time);
    let top = 0;
    const tops = (exact || ACTIVITIES.map(activity => this.meanShare(row[activity], slices)))
      .map(share => top += share);
    if (this.busiest && row.count > 1) tops[0] = this.meanShare(row.busiest, slices);
    return tops;
  }

  paint() {
    const {canvas, width, height} = this.chart;
    const rowHeight = Math.floor(height / this.rows.length);
    const barHeight = rowHeight - (rowHeight >= 8 ? 2 : 0);
    Object.assign(canvas, {width, height: rowHeight * this.rows.length});
    const image = new ImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    const colors = new Uint32Array(
      Uint8Array.from(ACTIVITIES.flatMap(activity => [...themeColor(activity), 255])).buffer);
    this.rows.forEach((row, index) => {
      for (let x = 0; x < width; x++) {
        const tops = this.stackAt(row, this.from + x * this.pixelLength);
        for (let y = 0, activity = 0; y < barHeight; y++) {
          // Dithering keeps to the legend's colours where a row is too thin for a stack.
          const level = (y + (barHeight < 6 ? (x * 0.618034) % 1 : 0.5)) / barHeight;
          while (level >= tops[activity]) activity++;
          if (activity >= tops.length) break;
          pixels[((index + 1) * rowHeight - 1 - y) * width + x] = colors[activity];
        }
      }
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  // Names the calls of a row that are wide enough for that. Any such call lies on a probe.
  labelCalls({lane}, index) {
    const {width, height} = this.chart;
    const labels = [];
    for (let x = 0; lane && x < width; x += 4 * LETTER_WIDTH) {
      const call = lane.at(this.from + x * this.pixelLength);
      if (!call || !call.kind || call.kind.untraced) continue;
      const [left, right] = [call.from, call.to].map(time => width * this.shareAt(time));
      const name = shortened(call.kind.site[0].replace(/^MPI_/, ""), right - left - 4);
      const y = (index + 0.5) * height / this.rows.length + 5;
      if (name.length > 3) labels.push(svg("text", {class: "call", x: left + 3, y}, name));
      x = Math.max(x, right);
    }
    return labels;
  }

  markStretches() {
    const {width} = this.chart;
    return this.stretches.filter(({from, to}) => to >= this.from && from <= this.to).map(each => {
      const [left, right] = [each.from, each.to].map(time => width * this.shareAt(time));
      return svg("rect",
        {class: "kept", x: left, width: Math.max(2, right - left), y: -9, height: 6});
    });
  }

  draw() {
    const {chart, rows} = this;
    this.paint();
    const letters = 2 + Math.log10(10 * this.to / (this.to - this.from));
    chart.drawAxes(timeAxis("Time since the start", this.from / 1e9, this.to / 1e9,
      Math.min(10, chart.labelsAcross(letters))),
    rankAxis("World rank", rows, chart.labelsDown()), false);
    chart.drawComponents([], componentSpans(rows));
    fill(chart.plot, this.markStretches(),
      chart.height / rows.length >= LEAST_LABELLED_ROW &&
        rows.map((row, index) => this.labelCalls(row, index)));
  }
}
