// The sliders, menus and buttons of a lab or a live figure, as scenes/controls.py describes them.

import { element } from "../dom.js";
import { one, relabel } from "./page.js";

/**
 * @typedef {object} Control
 * @property {"choice" | "number" | "action"} type
 * @property {string} name
 * @property {string} label
 * @property {string} value
 * @property {string} text
 * @property {{value: string, label: string}[]} options of a choice
 * @property {number[]} stops of a number
 * @property {number} stop
 * @property {string} key of an action
 */
/** @typedef {(...input: unknown[]) => void} Send */
/** @typedef {{node: HTMLElement, home: string, update: (control: Control) => void}} Widget */

const TRANSPORT = ["play", "step", "restart", "new_seed"];
const MOST_LETTERS = 48; // of choices that are all shown at once

export class Controls {
  /** @type {Map<string, Widget>} */
  #widgets = new Map();

  /** @param {Send} send @param {HTMLElement} [box] for them all, in place of a lab's own places */
  constructor(send, box) {
    this.send = send;
    this.box = box;
  }

  /** Bring the page in line. A widget that stays is left in place, with its focus.
   * @param {Control[]} controls */
  show(controls) {
    const earlier = this.#widgets;
    this.#widgets = new Map();
    /** @type {Record<string, HTMLElement>} */
    const last = {};
    for (const control of controls) {
      const shape = JSON.stringify([control.type, control.name, control.options, control.stops]);
      const widget = earlier.get(shape) ?? widgetFor(control, this.send, Boolean(this.box));
      if (!earlier.delete(shape)) {
        if (last[widget.home]) last[widget.home].after(widget.node);
        else (this.box ?? one(widget.home)).prepend(widget.node);
      }
      widget.update(control);
      last[widget.home] = widget.node;
      this.#widgets.set(shape, widget);
    }
    for (const { node } of earlier.values()) node.remove();
  }
}

/** @param {Control} control @param {Send} send @param {boolean} isFigure @returns {Widget} */
function widgetFor(control, send, isFigure) {
  if (control.type === "action") return button(control, send);
  if (control.type === "number") return slider(control, send);
  const letters = control.options.reduce((sum, { label }) => sum + label.length + 3, 0);
  if (isFigure && letters <= MOST_LETTERS) return switches(control, send);
  return control.name === "tool" && !isFigure ? toolbar(control, send) : menu(control, send);
}

/** @param {Control} control @param {Send} send @returns {Widget} */
function button({ name }, send) {
  const node = element("button", { name, onclick: () => send("act", name) });
  node.classList.toggle("primary", name === "play");
  node.classList.toggle("icon", TRANSPORT.includes(name) && name !== "play");
  if (TRANSPORT.includes(name)) node.dataset.icon = name;
  let shown = "";
  /** @param {Control} control */
  function update({ label }) {
    if (label !== shown) relabel(node, label);
    shown = label;
  }
  return { node, home: TRANSPORT.includes(name) ? "#transport" : "#actions", update };
}

/** @param {Control} control @param {Send} send @returns {Widget} */
function slider({ name, label, stops }, send) {
  const input = element("input", { type: "range", name, max: stops.length - 1, ariaLabel: label });
  const output = element("output", { ariaLive: "off" });
  let moved = Number.NEGATIVE_INFINITY;
  input.oninput = () => {
    moved = performance.now();
    send("set", name, stops[input.valueAsNumber]);
  };
  /** @param {Control} control */
  function update({ stop, text }) {
    // Training moves some settings, but not from under the reader's hand.
    if (performance.now() - moved > 400 && !input.matches(":active")) input.valueAsNumber = stop;
    if (output.value !== text) output.value = input.ariaValueText = text;
  }
  const node = element("label", {}, element("span", {}, label), output, input);
  return { node, home: "#settings", update };
}

/** @param {Control} control @param {Send} send @returns {Widget} */
function menu({ name, label, options }, send) {
  const entries = options.map((option) => new Option(option.label, option.value));
  const select = element("select", { name }, ...entries);
  select.onchange = () => send("set", name, select.value);
  /** @param {Control} control */
  function update({ value }) {
    if (select.value !== value) select.value = value;
  }
  const node = element("label", {}, element("span", {}, label), select);
  return { node, home: "#settings", update };
}

/** @param {Control} control @param {Send} send @returns {Widget} */
function toolbar({ name, label, options }, send) {
  const buttons = options.map(({ value, label }) =>
    element("button", { value, onclick: () => send("set", name, value) }, label),
  );
  /** @param {Control} control */
  function update({ value }) {
    for (const each of buttons) each.ariaPressed = String(each.value === value);
  }
  const node = element("div", { className: "tools", role: "group", ariaLabel: label }, ...buttons);
  return { node, home: "#tool", update };
}

/** @param {Control} control @param {Send} send @returns {Widget} */
function switches(control, send) {
  const bar = toolbar(control, send);
  const label = element("span", {}, control.label);
  const node = element("div", { className: "scene-switches" }, label, bar.node);
  return { node, home: "#settings", update: bar.update };
}
