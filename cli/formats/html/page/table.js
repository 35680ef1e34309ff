// A table that sorts and filters. Its cells come spelt already, just as the text report has them.
/* global html, fill, formatCount, plural, matcherFor */
/* exported Table */
"use strict";

const FIRST_ROWS = 15;
const FEWEST_TO_FILTER = 5;

// Says which columns are sums and which are means, and whether rows are missing.
function tableNote({about, columns, rows, total}) {
  const scopes = [...new Set(columns.map(({scope}) => scope))].filter(Boolean).map(scope => {
    const headings = columns.filter(each => each.scope === scope).map(({heading}) => heading);
    return ` ${headings.join(", ")}: ${scope}.`;
  });
  const missing = total - rows.length;
  return html("p", {class: "note"}, about, rows.length > 0 && scopes,
    missing > 0 && ` The page leaves out ${plural(missing, "row")}; the text has all with --all.`);
}

// `detail` gives a row's hidden content, and `link` what follows its first cell, if it has any.
class Table {
  constructor(source, detail, link) {
    const {rows} = source;
    const name = source.title.toLowerCase();
    const columns = source.columns.map((each, place) => ({...each, place}))
      .sort((a, b) => b.names_row - a.names_row);
    Object.assign(this, {rows, columns, detail, link, opened: new Set()});
    this.limit = rows.length > FIRST_ROWS + 5 ? FIRST_ROWS : rows.length;
    // The first figure has a bar behind it.
    this.barred = columns.find(each => each.kind === "number" && !each.names_row) || {};
    this.largest = rows.reduce((most, {values}) => Math.max(most, values[this.barred.place]), 0);
    this.filter = html("input", {
      type: "search", placeholder: `Filter ${name}`, "aria-label": `Filter ${name}`,
      autocomplete: "off", input: () => this.draw(),
    });
    this.headings = columns.map(each => html("th", {scope: "col", class: each.kind},
      html("button", {type: "button", title: each.meaning, click: () => this.sort(each)},
        each.heading)));
    this.body = html("tbody");
    this.count = html("span", {class: "note count", "aria-live": "polite"});
    this.more = html("button", {type: "button", click: () => this.showMore()});
    const table = html("table", {"aria-label": name},
      html("thead", {}, html("tr", {}, this.headings)), this.body);
    this.element = html("div", {class: "table"}, tableNote(source),
      html("div", {class: "controls"}, rows.length >= FEWEST_TO_FILTER && this.filter, this.count),
      rows.length > 0 && html("div", {class: "scroll"}, table),
      html("div", {class: "controls more"}, this.more));
    this.draw();
  }

  sort(by, descending = by === this.sorted ? !this.descending : by.kind === "number") {
    this.descending = descending;
    this.sorted = by;
    this.draw();
  }

  showMore() {
    this.limit += 500;
    this.draw();
  }

  // Brings the row with an index of the report into view, whatever the filter was, and opens it.
  reveal(index) {
    const row = this.rows.find(each => each.index === index);
    if (!row) return null;
    this.filter.value = "";
    this.limit = Math.max(this.limit, this.chosenRows().indexOf(row) + 1);
    this.marked = row;
    this.opened.add(row);
    this.draw();
    return this.body.querySelector(".marked");
  }

  chosenRows() {
    const matches = matcherFor(this.filter.value);
    const searched = this.columns.filter(({kind}) => kind !== "number");
    const textOf = row => searched.map(({kind, place}) =>
      `${kind === "rank" && row.texts[place] ? "rank " : ""}${row.texts[place]}`).join("\n");
    const rows = this.rows.filter(row => matches(textOf(row)));
    if (!this.sorted) return rows;
    const {kind, place} = this.sorted;
    const sign = this.descending ? -1 : 1;
    if (kind !== "text") {
      // Rows without a figure come last, whichever way the others go.
      return rows.sort(({values: {[place]: a}}, {values: {[place]: b}}) =>
        (a === null) - (b === null) || sign * (a - b));
    }
    const {compare} = new Intl.Collator("en", {numeric: true});
    return rows.sort((a, b) => sign * compare(a.texts[place], b.texts[place]));
  }

  draw() {
    this.headings.forEach((heading, index) => {
      const order = this.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", this.columns[index] === this.sorted ? order : "none");
    });
    const rows = this.chosenRows();
    const shown = rows.slice(0, this.limit);
    fill(this.body, shown.map(row => this.drawRow(row)));
    this.count.textContent = this.countText(shown.length, rows.length);
    this.more.textContent = `Show ${Math.min(500, rows.length - shown.length)} more`;
    this.more.hidden = shown.length === rows.length;
  }

  // It names the filter, whose field is not printed.
  countText(shown, matching) {
    const filter = this.filter.value.trim();
    const all = plural(this.rows.length, "row");
    if (!filter) return shown === matching ? "" : `Showing ${formatCount(shown)} of ${all}.`;
    return `The filter \u201c${filter}\u201d keeps ${formatCount(matching)} of ${all}` +
      (shown < matching ? `; showing ${formatCount(shown)}.` : ".");
  }

  drawRow(row) {
    const cells = this.columns.map(({kind, place}) => {
      const cell = html("td", {class: kind}, row.texts[place]);
      if (kind !== "text") cell.dataset.value = row.values[place];
      if (place === this.barred.place && this.largest > 0) {
        cell.classList.add("bar");
        cell.style.setProperty("--share", `${100 * row.values[place] / this.largest}%`);
      }
      return cell;
    });
    cells[0].append(this.link(row) || "");
    const line = html("tr", {class: row === this.marked ? "marked" : null}, cells);
    const detail = this.detail(row);
    return detail ? [line, this.drawDetail(row, cells[0], detail)] : line;
  }

  // Turns `cell` into the switch for a row of detail, and returns that row.
  drawDetail(row, cell, detail) {
    const line = html("tr", {class: "detail"}, html("td", {colspan: this.columns.length}, detail));
    const button = html("button", {type: "button", class: "disclose"}, [...cell.childNodes]);
    const show = () => {
      line.hidden = !this.opened.has(row);
      button.setAttribute("aria-expanded", this.opened.has(row));
    };
    button.addEventListener("click", () => {
      if (!this.opened.delete(row)) this.opened.add(row);
      show();
    });
    show();
    fill(cell, button);
    return line;
  }
}
