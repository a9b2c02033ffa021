// What a run of the reader's code showed, as site/browser/editing.py reports it.

import { element } from "../dom.js";
import { showLive } from "./live.js";
import { words } from "./page.js";
import { showFilm } from "./player.js";

/** @typedef {{kind: string, content: string}} Piece */
/** @typedef {{pieces?: Piece[], problem?: string}} Result */

/** @param {HTMLElement} output @param {Result} result
 * @param {unknown} [codes] the lesson's cells that gave it; without them, no figure can move */
export function showOutput(output, { pieces = [], problem }, codes) {
  output.replaceChildren();
  let number = 0;
  for (const { kind, content } of pieces) {
    const box = element(kind === "text" ? "pre" : "div", { className: kind });
    output.append(box);
    if (kind === "film") showFilm(box, JSON.parse(content));
    else if (kind !== "live")
      Object.assign(box, { innerHTML: content, tabIndex: 0 }); // escaped
    else if (codes) showLive(box, JSON.parse(content), { codes, number: number++ });
    else showFilm(box, [JSON.parse(JSON.parse(content).scene)]);
  }
  if (problem) output.append(element("pre", { className: "problem" }, problem));
  else if (!pieces.length) output.append(element("p", {}, words.silent));
}
