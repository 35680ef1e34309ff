// A table that sorts and filters.
/* global html, fill, formatCount, formatSeconds, formatBytes, formatShare, formatRank */
/* exported Table, column */
"use strict";

const FIRST_ROWS = 15;
const FEWEST_TO_FILTER = 5;

// Makes columns. `value` is a field of the row, or a function of the row.
const column = (() => {
  const make = (kind, format) => (title, value, more = {}) => ({
    title, kind, format, value: typeof value === "function" ? value : row => row[value], ...more,
  });
  return {
    text: make("text", text => text),
    rank: make("number", rank => rank === null ? "" : formatRank(rank)),
    count: make("number", formatCount),
    seconds: make("number", formatSeconds),
    bytes: make("number", bytes => bytes > 0 ? formatBytes(bytes) : ""),
    share: make("number", formatShare),
  };
})();

// Options: `name` for the filter's label; `sortBy`, the title of the first column to sort by;
// `detail`, which gives a row's hidden content or null. A column may have `draw`, which gives a
// cell's content from the row, and `bar`, which backs each number with a bar.
class Table {
  constructor(rows, columns, {name, sortBy, detail = () => null}) {
    Object.assign(this, {rows, columns, detail, opened: new Set()});
    this.limit = rows.length > FIRST_ROWS + 5 ? FIRST_ROWS : rows.length;
    this.sorted = columns.find(({title}) => title === sortBy);
    this.descending = true;
    this.largest = columns.map(({bar, value}) =>
      bar ? rows.reduce((most, row) => Math.max(most, value(row)), 0) : 0);
    this.filter = html("input", {
      type: "search", placeholder: `Filter ${name}`, "aria-label": `Filter ${name}`,
      input: () => this.draw(),
    });
    this.headings = columns.map(each => html("th", {scope: "col", class: each.kind},
      html("button", {type: "button", click: () => this.sort(each)}, each.title)));
    this.body = html("tbody");
    this.count = html("span", {"aria-live": "polite"});
    this.more = html("button", {type: "button", click: () => this.showMore()});
    const table = html("table", {"aria-label": name},
      html("thead", {}, html("tr", {}, this.headings)), this.body);
    this.element = html("div", {class: "table"},
      rows.length >= FEWEST_TO_FILTER && html("div", {class: "controls"}, this.filter),
      html("div", {class: "scroll"}, table),
      html("div", {class: "controls note"}, this.count, this.more));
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

  // Brings a row into view, whatever the filter was, and opens its detail.
  reveal(row) {
    this.filter.value = "";
    this.limit = Math.max(this.limit, this.chosenRows().indexOf(row) + 1);
    this.marked = row;
    this.opened.add(row);
    this.draw();
    return this.body.querySelector(".marked");
  }

  chosenRows() {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const texts = this.columns.filter(({kind}) => kind !== "number");
    const rows = this.rows.filter(row => {
      const text = texts.map(({value}) => value(row)).join(" ").toLowerCase();
      return words.every(word => text.includes(word));
    });
    if (!this.sorted) return rows;
    const {kind, value} = this.sorted;
    const compare =
      kind === "number" ? (a, b) => a - b : new Intl.Collator("en", {numeric: true}).compare;
    const sign = this.descending ? -1 : 1;
    return rows.sort((a, b) => sign * compare(value(a), value(b)));
  }

  draw() {
    this.headings.forEach((heading, index) => {
      const order = this.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", this.columns[index] === this.sorted ? order : "none");
    });
    const rows = this.chosenRows();
    const shown = rows.slice(0, this.limit);
    fill(this.body, shown.map(row => this.drawRow(row)));
    const whole = shown.length === this.rows.length;
    this.count.textContent =
      whole ? "" : `Showing ${formatCount(shown.length)} of ${formatCount(this.rows.length)}.`;
    this.more.textContent = `Show ${Math.min(500, rows.length - shown.length)} more`;
    this.more.hidden = shown.length === rows.length;
  }

  drawRow(row) {
    const cells = this.columns.map(({kind, value, format, draw}, index) => {
      const cell = html("td", {class: kind}, draw ? draw(row) : format(value(row)));
      if (kind === "number") cell.dataset.value = value(row);
      if (this.largest[index] > 0) {
        cell.classList.add("bar");
        cell.style.setProperty("--share", `${100 * value(row) / this.largest[index]}%`);
      }
      return cell;
    });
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
