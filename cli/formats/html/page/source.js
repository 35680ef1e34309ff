// The lines of source around a call site or a sampled line.
/* global html */
/* exported drawSource */
"use strict";

function drawSource(source) {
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
