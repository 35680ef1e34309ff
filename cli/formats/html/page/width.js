// The width of the page, for what a script has to lay out itself.
/* exported pageWidth, drawToWidth */
"use strict";

const widthDrawers = [];
let knownWidth = null;

// Asking the browser makes it lay the page out, so the answer is kept.
function pageWidth() {
  if (knownWidth === null) knownWidth = document.querySelector("main").clientWidth;
  return knownWidth;
}

// Calls `draw` now, and whenever the width changes.
function drawToWidth(draw) {
  widthDrawers.push(draw);
  draw();
}

addEventListener("resize", () => {
  const before = knownWidth;
  knownWidth = null;
  if (pageWidth() !== before) widthDrawers.forEach(draw => draw());
});
