// The words of the report: its head, the findings, the components, warnings and settings.
/* global byId, html, fill, Table, column, formatSeconds, formatShare, formatCount, plural */
/* exported drawHead, drawFindings, drawComponents, drawWarnings, drawAbout */
"use strict";

function programName({run, components}) {
  const names = components.map(({name}) => name);
  return names.length > 4 ? plural(names.length, "component") : names.join(" + ") || run.id;
}

// What a reader must know before trusting the figures, as links to the details.
function caveats({run, warnings, places}) {
  const link = (id, text) => html("a", {href: `#${id}`, class: "alert"}, text);
  const endings = {running: "still running", aborted: "aborted", died: "died"};
  const unfinished = Object.entries(endings).filter(([state]) => run.states[state] > 0)
    .map(([state, ending]) => `${plural(run.states[state], "rank")} ${ending}`);
  return [
    unfinished.length > 0 &&
      link(places ? "places" : "warnings", `This job did not finish: ${unfinished.join(", ")}.`),
    run.shown_ranks < run.ranks && html("span", {class: "alert"},
      `The figures cover ${formatCount(run.shown_ranks)} of ${plural(run.ranks, "rank")}.`),
    warnings.length > 0 && link("warnings", `${plural(warnings.length, "warning")}.`),
  ].filter(Boolean);
}

function drawHead(data) {
  const {run} = data;
  const {load} = run;
  const title = `${programName(data)} on ${plural(run.ranks, "rank")}`;
  document.title = `${title} \u2013 mpitap`;
  fill(byId("title"), title);
  fill(byId("subtitle"),
    `mpitap run ${run.id}, started ${run.started.replace("T", " ").replace("Z", " UTC")}, ` +
    `${plural(run.nodes, "node")}, ${run.mpi}`);
  fill(byId("caveats"), caveats(data).map(caveat => [caveat, " "]));
  const number = value => value >= 100 ? formatCount(value) : value.toPrecision(3);
  const figures = [
    ["run time", run.seconds, formatSeconds, "Wall time from MPI_Init to MPI_Finalize"],
    ["of it start-up", run.setup && run.setup.seconds, formatSeconds, "Up to mpitap_setup_done"],
    ["in MPI", load.mpi_share, formatShare, "The share of all ranks' time"],
    ["load balance", load.load_balance, formatShare, "Mean over largest time outside MPI"],
    ["parallel efficiency", load.parallel, formatShare, "Mean time outside MPI over the run time"],
    ["coupling cost", run.coupling_cost, formatShare,
      "The share lost waiting for other components"],
    ["simulated years a day", run.years_per_day, number, "From mpitap_model_time"],
    ["core hours a simulated year", run.core_hours_per_year, number, "From mpitap_model_time"],
  ];
  const drawFigure = ([name, value, format, meaning]) => html("div", {title: meaning},
    html("b", {}, format(value)), html("span", {class: "note"}, name));
  fill(byId("figures"), figures.filter(([, value]) => value !== null).map(drawFigure));
}

// `evidenceLink` makes the link for a finding. Why a job hung matters more than any seconds.
function drawFindings(section, {findings, places}, evidenceLink) {
  const diagnoses = places ? places.diagnoses : [];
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

function drawComponents(section, {components}) {
  const waits = ({waits_for: others}) =>
    others.slice(0, 4).map(({name, seconds}) => `${name} ${formatSeconds(seconds)}`).join(", ");
  const table = new Table(components, [
    column.text("Component", ({name, server}) => server ? `${name} (server)` : name),
    column.text("World ranks", "members"),
    column.seconds("Busy", "busy_seconds", {bar: true}),
    column.share("In MPI", "mpi_share"),
    column.share("Load balance", "load_balance"),
    column.share("Efficiency", "parallel"),
    column.text("Waits for, at most", waits),
  ], {name: "components"});
  section.append(table.element);
  return row => table.reveal(components[row]);
}

function drawWarnings(section, {warnings}) {
  section.append(html("ul", {}, warnings.map(text => html("li", {}, text))));
}

function drawAbout(section, {run}) {
  const list = entries =>
    html("dl", {}, entries.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  const facts = [
    ["run", run.id], ["command", run.command], ["started", run.started], ["MPI", run.mpi],
    ["ranks", formatCount(run.ranks)], ["recorded ranks", formatCount(run.recorded_ranks)],
    ["traced ranks", formatCount(run.traced_ranks)],
    ["nodes", formatCount(run.nodes)], ["recording off", formatSeconds(run.off_seconds)],
    ["mpitap's cost", `${formatShare(run.cost_share)}, estimated`],
    ["recorded by", `mpitap ${run.recorded_by}`], ["reported by", `mpitap ${run.reported_by}`],
  ];
  const settings = run.settings.map(text => text.split(/=([^]*)/, 2));
  section.append(html("div", {class: "columns"}, list(facts), list(settings)));
}
