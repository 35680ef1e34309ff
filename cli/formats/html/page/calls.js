// The tables of MPI functions and of their call sites, with the source around a site.
/* global html, Table, column */
/* exported drawFunctions, drawSites, placeText */
"use strict";

const BINDING_NAMES = {c: "C", cxx: "C++", fortran: "Fortran", f08: "Fortran 2008"};

// A place is a list of labels, from the call outwards.
function placeText(place) {
  return place.join(" \u2039 ");
}

function costColumns() {
  return [
    column.seconds("Time", "seconds", {bar: true}),
    column.share("Of the run", "share"),
    column.count("Calls", "calls"),
    column.bytes("Sent", "bytes_sent"),
    column.bytes("Received", "bytes_received"),
  ];
}

function drawFunctions(section, data) {
  const table = new Table(data.functions, [
    column.text("Function", "function"),
    column.text("Binding", ({binding}) => BINDING_NAMES[binding]),
    ...costColumns(),
  ], {name: "functions", sortBy: "Time"});
  section.append(table.element);
  return row => table.reveal(data.functions[row]);
}

function drawSource({source}) {
  if (!source) return null;
  const lines = source.text.split("\n").slice(0, -1).map((text, index) => {
    const line = source.first_line + index;
    return html(line === source.line ? "mark" : "span", {"data-line": line}, text);
  });
  return [
    html("span", {class: "note"}, source.file, " "),
    source.edited && html("span", {class: "alert"},
      "is newer than the program, so its lines may have moved."),
    html("pre", {}, lines)];
}

function drawSites(section, data) {
  const table = new Table(data.sites, [
    column.text("Call site", ({place}) => placeText(place)),
    column.text("Function", "function"),
    ...costColumns(),
    column.count("Ranks", "ranks"),
    column.seconds("Longest", site => site.seconds === null ? null : site.max_seconds),
    column.rank("on rank", site => site.seconds === null ? null : site.max_rank),
  ], {name: "call sites", sortBy: "Time", detail: drawSource});
  section.append(table.element);
  return row => table.reveal(data.sites[row]);
}
