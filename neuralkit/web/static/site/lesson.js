// A lesson's page: its predictions, its films, and the cells that can be edited.

import { element } from "../dom.js";
import { startCells } from "./editable.js";
import { all, one, words } from "./page.js";
import { showFilms } from "./player.js";
import * as python from "./python.js";
import { showProgress } from "./work.js";

/** @typedef {{right?: boolean, text?: string, why?: string, again?: string}} Verdict */

/** @param {HTMLElement} form @param {import("./editable.js").Cell} cell */
function askPrediction(form, cell) {
  const answer = /** @type {HTMLDetailsElement} */ (form.nextElementSibling);
  const input = form.querySelector("input");
  const said = one(".verdict", form);
  const prediction = JSON.parse(form.dataset.settled ?? "");

  /** A choice was marked when the site was built. What is typed or edited takes Python.
   * @param {HTMLElement | null} button @returns {Promise<Verdict | undefined>} */
  async function marked(button) {
    const guess = input?.value ?? button?.textContent;
    if (cell.isChanged) {
      const verdict = (await cell.run("mark_edited", { prediction, guess }))?.verdict;
      return verdict && { ...verdict, why: words.edited };
    }
    if (!input) return JSON.parse(button?.dataset.verdict ?? "{}");
    return python.call("mark_guess", { prediction, guess }).catch(() => {
      answer.open = true; // without Python, the reader compares
    });
  }

  input?.addEventListener("input", python.warm, { once: true });
  form.onsubmit = async (event) => {
    event.preventDefault();
    for (const choice of input ? [] : all("button", form)) {
      choice.ariaPressed = String(choice === event.submitter);
    }
    const code = JSON.stringify(cell.codes);
    const verdict = await marked(event.submitter);
    if (!verdict || code !== JSON.stringify(cell.codes)) return;
    said.dataset.of = code;
    if (verdict.again) return said.replaceChildren(verdict.again);
    const remark = element("span", { innerHTML: verdict.why }); // the lesson's own prose
    const className = verdict.right ? "right" : "";
    said.replaceChildren(element("b", { className }, verdict.text ?? ""), remark);
    answer.open = true;
  };
}

function revealAnswers() {
  for (const answer of all("details.answer")) answer.setAttribute("open", "");
}

/** Light the step that is being read, in the list of steps. */
function followSteps() {
  const links = all(".contents a");
  const steps = all(".step");
  const light = () => {
    const reached = steps.filter((step) => step.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, n) => {
      link.ariaCurrent = n === Math.max(reached.length - 1, 0) ? "step" : null;
    });
  };
  addEventListener("scroll", light, { passive: true });
  light();
}

for (const cell of startCells()) {
  for (const form of cell.own(".predict")) askPrediction(form, cell);
}
one("#reveal").onclick = revealAnswers;
addEventListener("beforeprint", revealAnswers);
followSteps();
showProgress();
showFilms();
