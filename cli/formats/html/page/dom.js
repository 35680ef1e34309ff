// Makes elements. Strings always become text nodes, so that no name in a run can turn into markup.
/* exported byId, html, svg, fill, choice, menu, oneOf, legend */
"use strict";

function byId(id) {
  return document.getElementById(id);
}

// Replaces the children of `parent`. Lists are flattened; null and false are left out.
function fill(parent, ...children) {
  parent.textContent = "";
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) parent.append(child);
  }
  return parent;
}

// A function among the attributes listens to the event of its name.
function setUpElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function html(tag, attributes = {}, ...children) {
  return setUpElement(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return setUpElement(element, attributes, children);
}

// On going Back, a browser would fill in a control as it was left, and not tell the script. So
// every control has autocomplete off.

// `choose` gets the index of a label.
function menu(title, labels, choose) {
  const change = ({target}) => choose(target.selectedIndex);
  return html("label", {}, title, " ",
    html("select", {autocomplete: "off", change}, labels.map(label => html("option", {}, label))));
}

// A holder for one of several elements, at first number 0. Each is made when it is first shown.
function oneOf(make) {
  const [holder, made] = [html("div"), []];
  const show = index => fill(holder, made[index] = made[index] || make(index));
  show(0);
  return {holder, show};
}

// A row of radio buttons. `options` maps each value to its label, and the first is chosen.
function choice(name, title, options, choose) {
  const buttons = Object.entries(options).map(([value, label], index) => {
    const checked = index === 0 ? "" : null;
    const input = html("input",
      {type: "radio", name, value, checked, autocomplete: "off", change: () => choose(value)});
    return html("label", {}, input, label);
  });
  return html("span", {class: "choice", role: "radiogroup", "aria-label": title}, title, buttons);
}

// `entries` maps the class that gives a swatch its look to its label.
function legend(entries) {
  const items = Object.entries(entries).map(([look, label]) =>
    html("span", {}, html("span", {class: `swatch ${look}`}), label));
  return html("span", {class: "legend"}, items);
}
