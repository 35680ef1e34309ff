// The regions as a flame graph for each component.
/* global html, legend, Flame, SPREAD_LEGEND */
/* exported drawFlames */
"use strict";

const FIRST_FLAMES = 12;

// Links the regions into a tree under each component. A box's extent makes room for its children.
function plantTrees({regions, components}) {
  const roots = components.map(each => ({...each, spread: 0, children: [], of: each.ranks}));
  const nodes = [];
  for (const region of regions) {
    const root = roots[region.component];
    const parent = region.parent === null ? root : nodes[region.parent];
    const node = {...region, parent, children: [], of: root.of};
    parent.children.push(node);
    nodes.push(node);
  }
  for (const node of [...roots, ...nodes].reverse()) {
    node.extent = Math.max(node.width, node.children.reduce((sum, child) => sum + child.extent, 0));
  }
  return roots.filter(root => root.children.length > 0);
}

function drawFlames(section, data) {
  const figures = plantTrees(data).map(root => new Flame(root).element);
  const rest = figures.slice(FIRST_FLAMES);
  section.append(
    html("p", {class: "note help"}, "Click a region to zoom in, and one above it to zoom out. ",
      "Keys: the arrows, Enter and Escape."),
    html("div", {class: "controls"},
      html("span", {class: "legend"}, "The slowest rank is", legend(SPREAD_LEGEND)),
      legend({"in-mpi": "share in MPI"})),
    ...figures.slice(0, FIRST_FLAMES),
    html("details", {hidden: rest.length > 0 ? null : ""},
      html("summary", {}, `${rest.length} more components`), rest));
}
