// The axes of charts. An axis is a title and ticks; a tick lies `at` a share of the axis's length.
/* global timeUnit, byteUnit */
/* exported scaleAxis, timeAxis, byteAxis, countAxis, rankAxis, componentSpans */
"use strict";

// Up to about `count` round numbers within from..to.
function roundTicks(from, to, count) {
  if (!(to > from)) return [from];
  const rough = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * 0.999);
  const ticks = [];
  for (let index = Math.ceil(from / step); index * step <= to + step * 1e-9; index++) {
    ticks.push(Number((index * step).toPrecision(15)));
  }
  return ticks;
}

// A unit has a `name`, which may be null, and a `size`.
function scaleAxis(title, {name, size}, from, to, count) {
  const ticks = roundTicks(from / size, to / size, count).map(value =>
    ({at: (value * size - from) / (to - from || 1), label: String(value)}));
  return {title: name ? `${title} (${name})` : title, ticks};
}

function timeAxis(title, from, to, count) {
  return scaleAxis(title, timeUnit(to), from, to, count);
}

function byteAxis(title, top, count) {
  return scaleAxis(title, byteUnit(top), 0, top, count);
}

function countAxis(title, from, to, count) {
  const [name, size] = [["billions", 1e9], ["millions", 1e6], ["thousands", 1e3]]
    .find(unit => to >= 10 * unit[1]) || [null, 1];
  const axis = scaleAxis(title, {name, size}, from, to, count);
  return {...axis, ticks: axis.ticks.filter(({label}) => name || !label.includes("."))};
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
