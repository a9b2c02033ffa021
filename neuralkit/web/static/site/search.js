// The search of the glossary and of the API reference, which hides the entries that do not match.

import { folded } from "./guesses.js";
import { all, one } from "./page.js";

const input = /** @type {HTMLInputElement} */ (one("#search"));

function search() {
  const wanted = folded(input.value).split(/\s+/);
  const holdsAll = (/** @type {string} */ text) => wanted.every((x) => folded(text).includes(x));
  const entries = all("[data-names]");
  for (const entry of entries) {
    entry.hidden = !holdsAll(entry.textContent);
    entry.style.order = holdsAll(entry.dataset.names ?? "") ? "0" : "1"; // names before meanings
  }
  one("#no-match").hidden = entries.some((entry) => !entry.hidden);
}

input.oninput = search;
search(); // for what was typed while the page loaded
