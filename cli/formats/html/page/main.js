// Draws each section that the run has data for, and links the findings to them.
/* global byId, html, fill, startTheme, drawHead, drawFindings, drawRanks, drawComponents */
/* global drawRegions, drawFunctions, drawSites, drawPeers, drawSizes, Timeline, drawWaits */
/* global drawPath, drawPlaces, drawWarnings, drawAbout, nameRanks */
"use strict";

// The section that shows a member of the JSON report, where their names differ.
const SECTION_OF = {calls: "functions", phases: "ranks", critical_path: "path"};

// A section's id, whether it has anything to show, and the function that draws it. That may return
// another, which points out the row with an index of the model and returns its element.
function sectionsOf(data) {
  return [
    ["ranks", data.ranks.length, drawRanks],
    ["components", data.components.length > 1, drawComponents],
    ["regions", data.regions.length, drawRegions],
    ["functions", data.functions.length, drawFunctions],
    ["sites", data.sites.length, drawSites],
    ["peers", data.peers, drawPeers],
    ["sizes", data.sizes.length, drawSizes],
    ["timeline", data.timeline, section => void new Timeline(section, data)],
    ["waits", data.waits.length, drawWaits],
    ["path", data.path.length, drawPath],
    ["places", data.places, drawPlaces],
    ["warnings", data.warnings.length, drawWarnings],
    ["about", true, drawAbout],
  ];
}

function titleOf(section) {
  return section.querySelector("h2").textContent;
}

function evidenceLink({evidence, row}, revealers) {
  const id = SECTION_OF[evidence] || evidence;
  if (!revealers.has(id)) return null;
  const reveal = revealers.get(id);
  const click = () => {
    const element = reveal && row !== null && reveal(row);
    // After the browser's own jump to the section.
    if (element) setTimeout(() => element.scrollIntoView({block: "nearest"}));
  };
  return html("a", {href: `#${id}`, click}, `${titleOf(byId(id))} \u2193`);
}

function main() {
  const data = JSON.parse(byId("data").textContent);
  startTheme(byId("theme"));
  nameRanks(data);
  drawHead(data);
  const revealers = new Map();
  for (const [id, wanted, draw] of sectionsOf(data)) {
    if (wanted) revealers.set(id, draw(byId(id), data));
  }
  drawFindings(byId("findings"), data, finding => evidenceLink(finding, revealers));
  const sections = ["findings", ...revealers.keys()].map(byId);
  for (const section of sections) section.hidden = false;
  fill(byId("contents"), sections.map(section =>
    html("a", {href: `#${section.id}`}, section.dataset.short || titleOf(section))));
}

main();
