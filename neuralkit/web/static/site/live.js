// A live figure. It shows its default at once, and asks Python for a new view as it is moved.

import { element } from "../dom.js";
import { Painter } from "../painter.js";
import { Controls } from "./controls.js";
import { words } from "./page.js";
import { followPointer } from "./pointing.js";
import * as python from "./python.js";

/**
 * @typedef {object} View as `LiveFigure.view` gives it
 * @property {string} scene JSON
 * @property {import("./controls.js").Control[]} controls
 * @property {number[]} touchable
 * @property {Record<string, unknown>} values
 */
/** @typedef {{codes: unknown, number: number}} Source the cells that drew it, and its place there */

const AROUND = 190; // pixels for the page's bar, the invitation and a caption

/** Fill a box with a figure and its controls.
 * @param {HTMLElement} box @param {View} view @param {Source} source @param {number} [tallest] */
export function showLive(box, view, source, tallest = Math.min(380, 0.55 * innerHeight)) {
  const stage = element("div");
  const surface = element("div", { className: "surface" }, stage);
  const settings = element("div", { className: "controls" });
  const reset = element(
    "button",
    { className: "quiet", onclick: () => send("reset") },
    words.reset,
  );
  const problem = element("pre", { className: "problem", hidden: true });
  box.ariaLive = "off";
  box.replaceChildren(surface, element("div", { className: "dials" }, settings, reset), problem);
  const controls = new Controls(send, settings);
  controls.show(view.controls);
  // The picture, its caption and its controls fit on one screen.
  const inAll = innerHeight - settings.offsetHeight - AROUND;
  const painter = new Painter(stage, { tallest, inAll });
  /** @type {unknown[][]} what the reader has done since the last view */
  const inputs = [];
  let isAsking = false;

  function show() {
    painter.paint(JSON.parse(view.scene));
    painter.nodes.forEach((node, n) => {
      node.classList.toggle("touchable", view.touchable.includes(n));
      node.classList.add("scrolls");
    });
    if (!inputs.length) controls.show(view.controls); // or a slider would jump back
    // Views differ in height, and the controls should not move from under a finger.
    stage.style.minHeight = `${stage.offsetHeight}px`;
  }

  /** @param {...unknown} input */
  function send(...input) {
    inputs.push(input);
    ask();
  }

  /** One question at a time, so that a quick hand never leaves a queue of old views. */
  async function ask() {
    if (isAsking) return;
    isAsking = true;
    do {
      box.ariaBusy = "true";
      const asked = { ...source, values: view.values, inputs: inputs.splice(0) };
      const reply = await python.call("move_figure", asked).catch(({ message }) => ({
        problem: message,
      }));
      view = reply.view ?? view;
      Object.assign(problem, { textContent: reply.problem, hidden: !reply.problem });
      show();
    } while (inputs.length);
    box.ariaBusy = null;
    isAsking = false;
  }

  if (view.touchable.length) {
    Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: words.pointer });
    const keys = element("p", { className: "scene-keys", ariaHidden: "true" }, words.pointer);
    surface.append(keys, element("div", { className: "cursor" }));
    followPointer(surface, painter, (...touch) => send("pointer", ...touch));
  }
  addEventListener("resize", () => stage.style.removeProperty("min-height"));
  show();
  if (!("python" in document.body.dataset)) box.inert = true;
}
