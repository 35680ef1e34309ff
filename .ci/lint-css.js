// Checks style sheets with CSSTree: syntax, properties, values, and that variables are defined.
"use strict";

const {readFileSync} = require("fs");
const {parse, walk, find, lexer} = require("css-tree");

const [defined, used] = [new Set(["--share"]), new Map()]; // scripts set --share

function complain(place, message) {
  console.error(`${place}: ${message}`);
  process.exitCode = 1;
}

function checkDeclaration(place, {property, value}) {
  const isVariable = node => node.type === "Function" && node.name === "var";
  walk(value, node => isVariable(node) && used.set(node.children.first.name, place));
  if (property.startsWith("--")) {
    defined.add(property);
    return;
  }
  // A value with a variable in it has no grammar until the browser has filled that in.
  const error = find(value, isVariable) ? lexer.checkPropertyName(property)
    : lexer.matchProperty(property, value).error;
  if (error) complain(place, error.message);
}

for (const file of process.argv.slice(2)) {
  const sheet = parse(readFileSync(file, "utf8"), {
    positions: true,
    onParseError: error => complain(`${file}:${error.line}`, error.message),
  });
  walk(sheet, {
    visit: "Declaration",
    enter: node => checkDeclaration(`${file}:${node.loc.start.line}`, node),
  });
}
for (const [name, place] of used) {
  if (!defined.has(name)) complain(place, `${name} is not defined`);
}
