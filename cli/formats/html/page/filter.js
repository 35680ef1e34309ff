// Which rows of a table the words of its filter keep.
/* global componentNames */
/* exported matcherFor */
"use strict";

function literally(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

// Gives a test for a row's text, which must have every word, in any case. A number matches only a
// whole one, and after "rank" or a component's name, as in "ocean 3", the two are one word.
function matcherFor(filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const names = ["rank", ...componentNames()].map(name => name.toLowerCase().split(" ").pop());
  const patterns = words.map((word, index) => {
    if (!/^\d+$/.test(word)) return new RegExp(literally(word), "i");
    const name = words[index - 1];
    const before = names.includes(name) ? `(^|[\\s(])${literally(name)} ` : "(^|\\D)";
    return new RegExp(`${before}${word}(?!\\d)`, "i");
  });
  return text => patterns.every(pattern => pattern.test(text));
}
