// The words of the report: its head, the findings, the diagnoses, the warnings and the run's facts.
/* global byId, html, fill, formatSeconds, formatCount, plural */
/* exported drawHead, drawFindings, drawDiagnoses, drawWarnings, drawAbout */
"use strict";

function programName({run, components}) {
  const names = components.map(({name}) => name);
  return names.length > 4 ? plural(names.length, "component") : names.join(" + ") || run.id;
}

// What a reader must know before trusting the figures, as links to the details.
function caveats({run, warnings, tables}) {
  const places = tables.some(({name}) => name === "places");
  const link = (id, text) => html("a", {href: `#${id}`, class: "alert"}, text);
  const endings = {running: "still running", aborted: "aborted", died: "died"};
  const unfinished = Object.entries(endings).filter(([state]) => run[state] > 0)
    .map(([state, ending]) => `${plural(run[state], "rank")} ${ending}`);
  return [
    unfinished.length > 0 &&
      link(places ? "places" : "warnings", `This job did not finish: ${unfinished.join(", ")}.`),
    run.hung && html("span", {},
      "It hung, so there are no figures of efficiency, and the times include the hang."),
    run.shown_ranks < run.ranks && html("span", {class: "alert"},
      `The figures cover ${formatCount(run.shown_ranks)} of ${plural(run.ranks, "rank")}.`),
    warnings.length > 0 && link("warnings", `${plural(warnings.length, "warning")}.`),
    run.advice && html("span", {}, run.advice),
  ].filter(Boolean);
}

// The columns of all tables that have a single row, each with its text.
function figuresOf({tables}) {
  return tables.filter(({single}) => single).flatMap(({columns, rows: [{texts}]}) =>
    columns.map((column, index) => ({...column, text: texts[index]})));
}

function drawHead(data) {
  const {run} = data;
  const title = `${programName(data)} on ${plural(run.ranks, "rank")}`;
  document.title = `${title} \u2013 mpitap`;
  fill(byId("title"), title);
  fill(byId("subtitle"),
    `mpitap run ${run.id}, started ${run.started.replace("T", " ").replace("Z", " UTC")}, ` +
    `${plural(run.nodes, "node")}, ${run.mpi}`);
  fill(byId("caveats"), caveats(data).map(caveat => [caveat, " "]));
  fill(byId("figures"), figuresOf(data).filter(figure => figure.in_summary).map(
    ({heading, meaning, text}) =>
      html("div", {title: meaning}, html("b", {}, text), html("span", {class: "note"}, heading))));
}

// `evidenceLink` makes the link for a finding. Why a job hung matters more than any seconds.
function drawFindings(section, {findings, diagnoses}, evidenceLink) {
  section.append(...diagnoses.slice(0, 2).map(text =>
    html("p", {class: "alert"}, text, " ", evidenceLink({evidence: "places", row: null}))));
  const items = findings.map(finding => html("li", {},
    html("b", {}, formatSeconds(finding.seconds)),
    html("span", {}, finding.text, " ", evidenceLink(finding))));
  if (items.length > 0) {
    section.append(html("p", {class: "note"}, "By the time at stake, as a mean over the ranks."),
      html("ol", {}, items));
  } else if (diagnoses.length === 0) {
    section.append(html("p", {}, "Nothing stands out."));
  }
}

function drawDiagnoses(section, {diagnoses}) {
  section.append(...diagnoses.map(text => html("p", {class: "alert"}, text)));
}

function drawWarnings(section, {warnings}) {
  section.append(html("ul", {}, warnings.map(text => html("li", {}, text))));
}

function drawAbout(section, data) {
  const reader = {heading: "reported by mpitap", text: data.run.reported_by};
  section.append(html("dl", {}, [...figuresOf(data), reader].map(({heading, meaning, text}) =>
    [html("dt", {title: meaning}, heading), html("dd", {}, text)])));
}
