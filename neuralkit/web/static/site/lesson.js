// A lesson's page: the reader's place, the predictions, the films, and the cells that can be edited.

import { startCells } from "./editable.js";
import { all, one } from "./page.js";
import { showFilms } from "./player.js";
import { askPrediction } from "./prediction.js";
import { isDone, showProgress, stoppedAt, write } from "./work.js";

const DWELL = 600; // milliseconds at a step before it counts as the reader's place

const lesson = one("main").dataset.name ?? "";
const [steps, links] = [all(".step"), all(".contents a")];
const keys = steps.map((step) => step.dataset.key ?? "");

function revealAnswers() {
  for (const answer of all("details.answer")) answer.setAttribute("open", "");
}

/** Light the step that is being read, and return its number. */
function lightStep() {
  const reached = steps.filter((step) => step.getBoundingClientRect().top < innerHeight / 3);
  const number = Math.max(reached.length, 1);
  for (const [n, link] of links.entries()) link.ariaCurrent = n === number - 1 ? "step" : null;
  one("#steps span").textContent = `${number}/${steps.length} ${links[number - 1].textContent}`;
  for (const other of all("a[hreflang]")) {
    Object.assign(other, { hash: reached.length ? `step-${number}` : location.hash && "main" });
  }
  return number;
}

/** @param {number} step */
function keepPlace(step) {
  const isAtEnd = steps[steps.length - 1].getBoundingClientRect().bottom < innerHeight;
  const place = `${isDone(lesson) ? "done " : ""}${step} @${keys[step - 1]}`;
  if (isAtEnd || step > 1) write(`place/${lesson}`, isAtEnd ? "done" : place);
}

function offerToResume() {
  const [step, link] = [stoppedAt(lesson, keys), one("#resume")];
  if (step <= 1 || location.hash) return;
  link.append(`${step}. ${links[step - 1].textContent}`);
  Object.assign(link, { hash: `step-${step}`, hidden: false });
}

/** Put formulas that are too wide for the page into smaller type, within reason. */
function fitFormulas() {
  for (const box of all(".formula")) {
    let fit = Number(box.style.getPropertyValue("--fit") || 1);
    while (box.scrollWidth > box.clientWidth && fit > 0.6) {
      fit *= 0.96;
      box.style.setProperty("--fit", String(fit));
    }
  }
}

for (const cell of startCells()) {
  for (const form of cell.own(".predict"))
    askPrediction(form, cell, `${lesson}/${form.dataset.key}`);
}
one("#reveal").onclick = revealAnswers;
addEventListener("beforeprint", revealAnswers);
let dwelling = 0;
addEventListener("scroll", () => {
  clearTimeout(dwelling);
  dwelling = setTimeout(keepPlace, DWELL, lightStep());
});
addEventListener("resize", () => {
  for (const box of all(".formula")) box.style.removeProperty("--fit");
  fitFormulas();
});
new ResizeObserver(() => requestAnimationFrame(fitFormulas)).observe(one("main"));
lightStep();
offerToResume();
showProgress();
showFilms();
