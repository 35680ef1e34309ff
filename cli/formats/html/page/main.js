// Draws each section that the run has data for, and links the findings to them.
/* global byId, html, fill, startTheme, drawHead, drawFindings, drawRanks, drawRegions, drawPeers */
/* global drawSizes, Timeline, Table, drawSource, drawDiagnoses, drawWarnings, drawAbout */
/* global nameRanks, drawToWidth, formatNanoseconds, drawStacks, drawIntervals, drawSteps */
/* global drawCores */
"use strict";

// What is drawn above a table, by the table's name.
const CHARTS = {
  ranks: drawRanks, regions: drawRegions, peers: drawPeers, sizes: drawSizes, places: drawDiagnoses,
  routines: drawStacks, intervals: drawIntervals, steps: drawSteps,
};

function shownSection(id) {
  if (!byId(id)) byId("places").before(html("section", {id}));
  byId(id).hidden = false;
  return byId(id);
}

// The browser's own jump would take the focus from the chart, where the keys are to work at once.
function momentLink(timeline, moment, label) {
  const click = event => {
    event.preventDefault();
    history.pushState(null, "", "#timeline");
    byId("timeline").scrollIntoView();
    timeline.visit(moment);
  };
  return timeline && moment && html("a", {href: "#timeline", class: "moment", click}, label);
}

function momentLabel({from, to, cause}) {
  return cause >= 0 ? `worst: ${formatNanoseconds(to - from)}` : "in the timeline";
}

function drawTableSection(source, data, timeline) {
  const section = shownSection(source.name);
  section.append(html("h2", {}, source.title));
  if (source.name in CHARTS) CHARTS[source.name](section, data);
  const detail = ({index}) =>
    source.name in data.excerpts && drawSource(data.excerpts[source.name][index]);
  const link = ({moment}) => moment && momentLink(timeline, moment, momentLabel(moment));
  const table = new Table(source, detail, link);
  // The odd one out is the one to look at, so the smallest groups come first.
  if (source.name === "places") table.sort(table.columns[1], false);
  section.append(table.element);
  return table;
}

function titleOf(section) {
  return section.querySelector("h2").textContent;
}

// A table with a single row has no section of its own.
function evidenceLink({evidence, row}, tables) {
  const table = tables.get(evidence);
  const id = table ? evidence : "about";
  const click = () => {
    const element = table && table.reveal(row);
    // After the browser's own jump to the section.
    if (element) setTimeout(() => element.scrollIntoView({block: "nearest"}));
  };
  return html("a", {href: `#${id}`, click}, `${titleOf(byId(id))} \u2193`);
}

// The bar of links stays at the top, so a heading that is jumped to has to stop below it.
function drawContents(bar) {
  fill(bar, [...document.querySelectorAll("section:not([hidden])")].map(section =>
    html("a", {href: `#${section.id}`}, section.dataset.short || titleOf(section))));
  drawToWidth(() => {
    document.documentElement.style.scrollPaddingTop = `${bar.offsetHeight + 12}px`;
  });
}

// A section without data becomes a line that says how to get it.
function explainAbsences() {
  for (const section of document.querySelectorAll("section[hidden][data-absent]")) {
    section.after(html("p", {class: "note absent"}, section.dataset.absent));
  }
}

function main() {
  const data = JSON.parse(byId("data").textContent);
  startTheme(byId("theme"));
  nameRanks(data);
  drawHead(data);
  const timeline = data.timeline && new Timeline(shownSection("timeline"), data);
  const tables = new Map(data.tables.filter(({single}) => !single).map(source =>
    [source.name, drawTableSection(source, data, timeline)]));
  if (data.cores) drawCores(shownSection("cores"), data);
  if (data.warnings.length > 0) drawWarnings(shownSection("warnings"), data);
  drawAbout(shownSection("about"), data);
  drawFindings(shownSection("findings"), data, finding => [evidenceLink(finding, tables), " ",
    momentLink(timeline, finding.moment, "Worst moment \u2193")]);
  explainAbsences();
  drawContents(byId("contents"));
}

main();
