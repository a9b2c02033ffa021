// What a run of the reader's code showed, as site/browser/editing.py reports it.

import { element } from "../dom.js";
import { showLive } from "./live.js";
import { one, words } from "./page.js";
import { showFilm } from "./player.js";

/** @typedef {{kind: string, content: string}} Piece */
/** @typedef {{pieces?: Piece[], problem?: string}} Result */

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with Escape
const COLOUR = /\x1b\[[\d;]*m/g;

/** Empty an output, and return what adds text to it while a program runs.
 * @param {HTMLElement} output */
export function startOutput(output) {
  const box = element("pre", { className: "text running", tabIndex: 0, ariaLive: "off" });
  output.replaceChildren(box);
  let printed = "";
  let isDue = false;
  function show() {
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
    box.textContent = printed;
    if (isAtEnd) box.scrollTop = box.scrollHeight;
    isDue = false;
  }
  return (/** @type {string} */ text) => {
    printed += text.replace(COLOUR, "");
    if (!isDue) setTimeout(show, printed === text ? 0 : 100);
    isDue = true;
  };
}

/** A run that was stopped has no pieces, and what it printed on the way then stays.
 * @param {HTMLElement} output @param {Result} result
 * @param {unknown} [codes] the lesson's cells that gave it; without them, no figure can move */
export function showOutput(output, { pieces, problem }, codes) {
  if (pieces || !one(".running", output)) output.replaceChildren();
  let number = 0;
  for (const { kind, content } of pieces ?? []) {
    const box = element(kind === "text" ? "pre" : "div", { className: kind });
    output.append(box);
    if (kind === "film") showFilm(box, JSON.parse(content));
    else if (kind === "text")
      Object.assign(box, { innerHTML: content, tabIndex: 0 }); // escaped
    else if (codes) showLive(box, JSON.parse(content), { codes, number: number++ });
    else showFilm(box, [JSON.parse(JSON.parse(content).scene)]);
    box.scrollTop = box.scrollHeight; // as in a terminal, the end is what shows
  }
  if (problem) output.append(element("pre", { className: "problem" }, problem));
  else if (!pieces?.length) output.append(element("p", {}, words.silent));
}
