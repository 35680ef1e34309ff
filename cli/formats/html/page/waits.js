// What a trace adds to the tables: who waited for whom, and the critical path.
/* global Table, column, placeText */
/* exported drawWaits, drawPath */
"use strict";

function callText(name, place) {
  return name ? `${name} at ${placeText(place)}` : "";
}

// The columns for the component and the region, if they would say anything.
function whereColumns(rows, components) {
  return [
    components.length > 1 && column.text("Component", "component"),
    rows.some(({region}) => region) && column.text("Region", ({region}) => region || ""),
  ].filter(Boolean);
}

function drawWaits(section, {waits, components}) {
  const table = new Table(waits, [
    column.text("Kind", ({kind}) => kind.replace(/_/g, " "), {kind: "text words"}),
    column.seconds("Time", "seconds", {bar: true}),
    column.count("Calls", "calls"),
    column.text("Waiting in", wait => callText(wait.function, wait.place)),
    ...whereColumns(waits, components),
    column.rank("Late rank", "cause_rank"),
    column.text("Late to", wait => callText(wait.cause_function, wait.cause_place)),
  ], {name: "wait states", sortBy: "Time"});
  section.append(table.element);
  return row => table.reveal(waits[row]);
}

function drawPath(section, {path, components}) {
  const what = part => part.in_mpi ? callText(part.function, part.place)
    : part.function ? `computing before ${callText(part.function, part.place)}` : "computing";
  const table = new Table(path, [
    column.text("Part", what),
    ...whereColumns(path, components),
    column.seconds("Time", "seconds", {bar: true}),
    column.share("Of the path", "share"),
  ], {name: "parts of the path", sortBy: "Time"});
  section.append(table.element);
  return row => table.reveal(path[row]);
}
