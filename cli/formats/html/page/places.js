// For a job that did not finish: where each rank was, and what that says.
/* global html, Table, column, plural */
/* exported drawPlaces */
"use strict";

function drawPlaces(section, {places}) {
  const where = ({text, detail}) => [text, detail && html("div", {class: "note lines"}, detail)];
  const table = new Table(places.groups, [
    column.text("Who", "who"),
    column.count("Ranks", "count", {bar: true}),
    column.text("Where", ({text, detail}) => `${text} ${detail}`, {draw: where}),
  ], {name: "places"});
  // The odd one out is the one to look at, so the smallest groups come first.
  table.sort(table.columns[1], false);
  section.append(...places.diagnoses.map(text => html("p", {class: "alert"}, text)), table.element);
  if (places.left_out > 0) {
    section.append(html("p", {class: "note"},
      `${plural(places.left_out, "place")} left out; mpitap status shows any rank.`));
  }
}
