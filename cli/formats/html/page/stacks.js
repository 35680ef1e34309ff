// The sampled stacks as a flame graph for each component.
/* global html, drawFlames, formatSeconds, formatShare, plural */
/* exported drawStacks */
"use strict";

function describeFrame({name, width, own, share, samples, parent}) {
  const figures = `: ${formatSeconds(width)}, from ${plural(samples, "sample")}`;
  return [html("b", {}, name), figures,
    parent ? `; ${formatShare(share)} of the work; ${formatSeconds(own)} in its own code.` : "."];
}

function styleFrame(box, {share}) {
  box.firstChild.append(` ${formatShare(share)}`);
}

// The first boxes are the components. Without stacks, a line says how to get them.
function drawStacks(section, {stacks, components}) {
  const look =
    {title: "CPU time outside MPI, of all ranks", describe: describeFrame, style: styleFrame};
  const boxes = stacks.slice(components.length).map(box =>
    ({...box, parent: box.parent < components.length ? null : box.parent}));
  section.append(boxes.length > 0 ? drawFlames(stacks.slice(0, components.length), boxes, look)
    : html("p", {class: "note absent"}, "No flame graph of calls: run with --sample stacks."));
}
