// A prediction in a lesson. The guess is marked at once, and kept.

import { element } from "../dom.js";
import { matches, numbersIn } from "./guesses.js";
import { note } from "./history.js";
import { all, carried, one, recall } from "./page.js";
import { write } from "./work.js";

/** @typedef {{right?: boolean, text: string, why?: string}} Verdict */
/**
 * @typedef {object} Marking as site/book.py gives it. Values are written as in Python
 * @property {import("./guesses.js").Kind} kind
 * @property {string} answer
 * @property {string} in_words
 * @property {{text: string, guess: string, in_words: string}[]} whys remarks on wrong guesses
 * @property {string[]} choices none, if the guess is typed
 */

const says = carried("lesson-words");
const signs = says.minus.split(" ");

/** Return the verdict by the lesson's own code.
 * @param {Marking} marking @param {string} guess @returns {Verdict} */
function marked({ kind, answer, in_words, whys, choices }, guess) {
  const sorted = (/** @type {string} */ labels) => labels.split(", ").sort().join();
  /** @param {string} value @param {string} labels */
  const means = (value, labels) =>
    choices.length ? sorted(guess) === sorted(labels) : matches(kind, guess, value, signs);
  const say = (/** @type {string} */ sentence) =>
    sentence
      .replace("{answer}", () => in_words)
      .replace("{guess}", () => guess.replace(/[.!?]+$/, ""));
  if (!answer) return { text: say(says.said) };
  if (means(answer, in_words)) {
    return { right: true, text: say(kind.name === "estimate" ? says.near : says.right) };
  }
  const why = whys.find((each) => !each.guess || means(each.guess, each.in_words));
  return { text: say(says.wrong), why: why?.text };
}

/** @param {HTMLElement} form @param {import("./editable.js").Cell} cell @param {string} name */
export function askPrediction(form, cell, name) {
  const answer = /** @type {HTMLDetailsElement} */ (form.nextElementSibling);
  const [input, choices] = [form.querySelector("input"), all("[aria-pressed]", form)];
  const said = one(".verdict", form);
  /** @type {Marking} */
  const marking = JSON.parse(form.dataset.marking ?? "");
  const { kind } = marking;
  /** @type {number[]} the places of the choices that are pressed, the latest last */
  let chosen = [];

  /** @param {number[]} places */
  function choose(places) {
    chosen = places.slice(-kind.count);
    for (const [n, choice] of choices.entries()) choice.ariaPressed = String(chosen.includes(n));
  }

  /** Return the guess, if it is of the kind that was asked for. */
  function read() {
    if (input) {
      const isValid = kind.name === "text" || numbersIn(input.value, kind.count, signs).length;
      return isValid ? input.value.trim() : "";
    }
    const labels = choices.filter((_choice, n) => chosen.includes(n)).map((x) => x.textContent);
    return labels.length === kind.count ? labels.join(", ") : "";
  }

  /** @param {Verdict} verdict */
  function show({ right, text, why = "" }) {
    const remark = element("span", { innerHTML: why }); // the lesson's own prose
    said.replaceChildren(element("b", { className: right ? "right" : "" }, text), remark);
    answer.open = true;
  }

  /** Only Python knows what edited code gives. @param {string} guess */
  async function markEdited(guess) {
    const code = said.dataset.of;
    said.replaceChildren(says.running);
    const { verdict } = await cell.run("mark_edited", { prediction: marking, guess });
    said.replaceChildren();
    if (verdict && code === JSON.stringify(cell.codes)) show({ ...verdict, why: says.edited });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const place = choices.indexOf(/** @type {HTMLElement} */ (event.submitter));
    if (!input) choose([...chosen.filter((other) => other !== place), place]);
    const guess = read();
    said.dataset.of = JSON.stringify(cell.codes);
    if (!guess) return said.replaceChildren(form.dataset.again ?? "");
    if (cell.isChanged) return markEdited(guess);
    const verdict = marked(marking, guess);
    if (marking.answer && !answer.open) note("prediction", name, verdict.right ? 1 : 0);
    write(`guess/${name}`, input ? guess : chosen.join(" ")); // places suit any language
    show(verdict);
    said.scrollIntoView({ block: "nearest" });
  };

  const kept = recall(`guess/${name}`);
  if (kept === null) return;
  if (input) input.value = kept;
  else choose(kept.split(" ").map(Number));
  said.dataset.of = cell.built;
  if (read() && !cell.isChanged) show(marked(marking, read()));
}
