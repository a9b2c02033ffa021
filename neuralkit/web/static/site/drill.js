// "Another one": a by-hand exercise with fresh numbers, and a box for each entry. The page opens on
// it at #drill. The storage keeps its seed and what has been typed, under drill/NAME.

import { element } from "../dom.js";
import { note, notes } from "./history.js";
import { all, carried, one, recall } from "./page.js";
import * as python from "./python.js";
import { write } from "./work.js";

/** @typedef {{name: string, form: string, shape: number[] | null}} Blank */
/** @typedef {{seed: number | null, typed?: string[][], isMarked?: boolean}} Attempt */

const panel = one("#drill");
const name = panel.dataset.name ?? "";
const form = one("form", panel);
const [score, solution, due] = ["score", "solution", "due"].map((part) => one(`#drill-${part}`));
const outcomes = carried("drill-words");
/** @type {Attempt} */
let attempt = JSON.parse(recall(`drill/${name}`) ?? '{"seed": null}');
let isBusy = false;

/** @param {ParentNode} within */
function inputsOf(within) {
  return [...within.querySelectorAll("input")];
}

function save() {
  attempt.typed = all("fieldset", form).map((set) => inputsOf(set).map(({ value }) => value));
  write(`drill/${name}`, JSON.stringify(attempt));
}

/** @param {Blank} blank @param {string[]} [typed] */
function boxesFor({ name, form, shape }, typed = []) {
  const columns = shape?.at(-1) ?? 1;
  const length = shape?.reduce((size, side) => size * side, 1) ?? 1;
  const boxes = Array.from({ length }, (_, place) => {
    const indices = [Math.floor(place / columns), place % columns].slice(shape?.[1] ? 0 : 1);
    const ariaLabel = name + (length > 1 ? indices.map((index) => `[${index}]`).join("") : "");
    // A phone's pad of digits has no minus sign, so these stay text.
    const properties = { ariaLabel, value: typed[place] ?? "", autocomplete: "off" };
    return element("span", {}, element("input", { ...properties, spellcheck: false }));
  });
  const grid = element("div", { className: shape ? "entries" : "entries free" }, ...boxes);
  grid.style.setProperty("--columns", `${columns}`);
  const legend = element("legend", {}, element("code", {}, name), ` ${form}`);
  return element("fieldset", {}, legend, grid, element("p", { className: "told" }));
}

/** @param {boolean} isOpen */
function show(isOpen) {
  panel.classList.toggle("open", isOpen);
  for (const part of [form, one("#drill-close"), one("#drill-command")]) part.hidden = !isOpen;
  one("#drill-offer").hidden = isOpen;
  one("#drill-mark").hidden = !isOpen || Boolean(attempt.isMarked);
  one("#another").classList.toggle("primary", isOpen && Boolean(attempt.isMarked));
  history.replaceState(null, "", isOpen ? "#drill" : location.pathname + location.search);
}

/** @param {Attempt} wanted */
async function ask(wanted) {
  const { seed, given, blanks } = await python.call("set_drill", { name, seed: wanted.seed });
  attempt = { ...wanted, seed };
  const numbers = Object.entries(given).map(([constant, value]) =>
    element("div", {}, element("pre", {}, `${constant} =`), element("pre", {}, value)),
  );
  one(".given", form).replaceChildren(...numbers);
  const sets = blanks.map((/** @type {Blank} */ blank, /** @type {number} */ place) =>
    boxesFor(blank, wanted.typed?.[place]),
  );
  one(".blanks", form).replaceChildren(...sets);
  one("#drill-command").textContent = `neuralkit drill ${name} --seed ${seed}`;
  solution.hidden = due.hidden = true;
  save();
  show(true);
  if (attempt.isMarked) return mark();
  inputsOf(form)[0].focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

async function mark() {
  const { seed, typed } = attempt;
  const marked = await python.call("mark_drill", { name, seed, typed, notes: notes("drill") });
  if (!attempt.isMarked) note("drill", name, marked.score);
  attempt.isMarked = true;
  for (const [place, set] of all("fieldset", form).entries()) {
    const { entries, told } = marked.answers[place];
    for (const [n, box] of inputsOf(set).entries()) {
      Object.assign(box, { readOnly: true, title: outcomes[entries[n]], value: typed?.[place][n] });
      box.parentElement?.classList.add(entries[n]);
    }
    one(".told", set).textContent = told;
  }
  score.textContent = marked.headline;
  one("pre", solution).textContent = marked.solution;
  solution.hidden = false;
  due.hidden = !marked.due;
  if (marked.due) {
    const href = `exercise-${marked.due.name}.html#another`;
    Object.assign(one("a", due), { href, textContent: marked.due.title });
  }
  save();
  show(true);
  score.scrollIntoView({ block: "nearest" });
}

/** Do one thing at a time, and say what goes wrong. @param {() => Promise<void>} job */
async function attend(job) {
  if (isBusy) return;
  isBusy = true;
  panel.ariaBusy = "true";
  score.textContent = "";
  await job().catch(({ message }) => {
    (form.hidden ? one("#drill-offer") : score).textContent = message;
  });
  isBusy = false;
  panel.ariaBusy = "false";
}

/** A question that was begun and left is taken up again, so that nothing typed is lost. */
function another() {
  const isLeft = form.hidden && !attempt.isMarked;
  return attend(() => ask(isLeft ? attempt : { seed: null }));
}

one("#another").onclick = another;
one("#drill-mark").onclick = () => attend(mark);
one("#drill-close").onclick = () => show(false);
form.oninput = save;
form.onsubmit = (event) => event.preventDefault();
form.onkeydown = (event) => {
  const boxes = inputsOf(form);
  const place = boxes.indexOf(/** @type {HTMLInputElement} */ (event.target));
  if (event.key !== "Enter" || place < 0) return;
  event.preventDefault();
  (boxes[place + 1] ?? one("#drill-mark")).focus();
};
if (location.hash === "#drill") attend(() => ask(attempt));
if (location.hash === "#another") another();
