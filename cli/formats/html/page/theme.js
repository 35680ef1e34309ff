// Light and dark: the choice of the system or of the reader, and always light on paper.
/* exported startTheme, paintInTheme, themeColor */
"use strict";

const themePainters = [];

// Calls `paint` now, and whenever the colours change.
function paintInTheme(paint) {
  themePainters.push(paint);
  paint();
}

// A #rrggbb variable of the style sheet, as [red, green, blue].
function themeColor(name) {
  const text = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return [1, 3, 5].map(start => parseInt(text.slice(start, start + 2), 16));
}

function startTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const show = theme => {
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light theme" : "Dark theme";
    themePainters.forEach(paint => paint());
  };
  let chosen = null;
  const current = () => chosen || (system.matches ? "dark" : "light");
  let printing = false;
  const update = () => show(printing ? "light" : current());

  button.addEventListener("click", () => {
    chosen = current() === "dark" ? "light" : "dark";
    update();
  });
  system.addEventListener("change", update);
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      printing = event === "beforeprint";
      update();
    });
  }
  update();
}
