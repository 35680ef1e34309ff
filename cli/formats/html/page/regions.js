// The regions: a flame graph for each component, and one table of all.
/* global html, legend, Flame, SPREAD_LEGEND, Table, column */
/* exported drawRegions */
"use strict";

const FIRST_FLAMES = 12;

// Links the regions into a tree under each component. Widths are means over all of a component's
// ranks, also those that never entered a region, because only those add up.
function plantTrees({regions, components}) {
  const roots = components.map(({name, ranks, rank_seconds: seconds, mpi_share: share}) =>
    ({name, width: seconds / ranks || 0, mpi_share: share, spread: 0, children: [], of: ranks}));
  const nodes = [];
  for (const region of regions) {
    const root = roots[region.component];
    const parent = region.parent === null ? root : nodes[region.parent];
    const width = region.seconds / root.of;
    const node = {
      ...region, root, parent, width, children: [], of: root.of,
      path: parent === root ? region.name : `${parent.path} \u203a ${region.name}`,
      spread: width > 0 ? region.max_seconds / width - 1 : 0,
    };
    parent.children.push(node);
    nodes.push(node);
  }
  for (const node of [...roots, ...nodes].reverse()) {
    node.extent = Math.max(node.width, node.children.reduce((sum, child) => sum + child.extent, 0));
  }
  return {roots: roots.filter(root => root.children.length > 0), nodes};
}

function drawRegions(section, data) {
  const {roots, nodes} = plantTrees(data);
  const figures = roots.map(root => new Flame(root).element);
  const table = new Table(nodes, [
    column.text("Region", node => node.path + (node.throttled ? " (switched off: too low)" : "")),
    ...data.components.length > 1 ? [column.text("Component", ({root}) => root.name)] : [],
    column.count("Calls", "calls"),
    column.seconds("Mean", "mean_seconds", {bar: true}),
    column.seconds("Self", "mean_self_seconds"),
    column.share("In MPI", "mpi_share"),
    column.seconds("Fastest", "min_seconds"), column.rank("on rank", "min_rank"),
    column.seconds("Slowest", "max_seconds"), column.rank("on rank", "max_rank"),
  ], {name: "regions"});
  const rest = figures.slice(FIRST_FLAMES);
  section.append(
    html("div", {class: "controls"},
      html("span", {class: "legend"}, "The slowest rank is", legend(SPREAD_LEGEND)),
      legend({"in-mpi": "share in MPI"})),
    ...figures.slice(0, FIRST_FLAMES),
    html("details", {hidden: rest.length > 0 ? null : ""},
      html("summary", {}, `${rest.length} more components`), rest),
    table.element);
  return row => table.reveal(nodes[row]);
}
