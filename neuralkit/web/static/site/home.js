// The first page, with what the student has done and what to do next. course/overview.py says the
// same in the terminal.

import { offerBackup } from "./backup.js";
import { best, latest, notes } from "./history.js";
import { carried, one } from "./page.js";
import { showFilms } from "./player.js";
import { isDone, stoppedAt, Work } from "./work.js";

/** @typedef {{name: string, number: string, title: string, keys: string[], isCore: boolean}} Lesson */
/** @typedef {{name: string, lesson: string, kind: string, title: string}} Exercise */
/** @typedef {{lab: string, name: string, title: string}} Mission */
/** @type {{home: string, lessons: Lesson[], exercises: Exercise[], missions: Mission[], says: Record<string, string>}} */
const { home, lessons, exercises, missions, says } = carried("course");

/** @param {string} sentence @param {Record<string, unknown>} values */
function filled(sentence, values) {
  return sentence.replace(/\{(\w+)\}/g, (_blank, name) => String(values[name]));
}

/** Fill in one kind of work. Return whether any of it has been done.
 * @param {string} kind @param {number} done @param {number} count
 * @param {{page: string, title: string} | undefined} next */
function tally(kind, done, count, next, text = filled(says.tally, { done, count })) {
  const box = one(`[data-kind=${kind}]`);
  box.hidden = count === 0;
  one("b", box).textContent = text;
  Object.assign(one("progress", box), { max: count || 1, value: done });
  Object.assign(one("a", box), {
    href: home + next?.page,
    textContent: next?.title,
    hidden: !next,
  });
  return done > 0;
}

/** @param {Lesson} lesson */
function status({ name, keys }) {
  const step = stoppedAt(name, keys);
  return isDone(name) ? says.done : step ? filled(says.step, { step }) : "";
}

/** The next is the core's first from the furthest begun. Any that were skipped come last. */
function showLessons() {
  for (const lesson of lessons) {
    const card = one(`[data-lesson="${CSS.escape(lesson.name)}"]`);
    card.classList.toggle("done", isDone(lesson.name));
    one("small", card).textContent = status(lesson);
  }
  const core = lessons.filter(({ isCore }) => isCore);
  const furthest = core.findLastIndex(status);
  const lesson = [...core.slice(Math.max(furthest, 0)), ...core].find(({ name }) => !isDone(name));
  const step = lesson && stoppedAt(lesson.name, lesson.keys);
  const next = lesson && {
    page: `lesson-${lesson.number}.html${step ? `#step-${step}` : ""}`,
    title: `${lesson.number}. ${lesson.title}${step ? `, ${status(lesson)}` : ""}`,
  };
  tally("lessons", core.filter(({ name }) => isDone(name)).length, core.length, next);
  if (furthest >= 0) {
    const button = { href: home + next?.page, textContent: lesson && filled(says.goOn, lesson) };
    Object.assign(one("#go-on"), button, { hidden: !next });
  }
  return lessons.some(status);
}

function showPredictions() {
  const first = Object.values(latest(notes("prediction").reverse())); // later ones were told
  const [done, count] = [first.filter(({ score }) => score === 1).length, first.length];
  tally("predictions", done, count, undefined, filled(says.right, { done, count }));
  return count > 0;
}

/** The next is begun, or its lesson is done. @param {string} kind @param {Exercise[]} listed */
function showExercises(kind, listed) {
  const share = (/** @type {string} */ name) =>
    new Work().hasPassed(name) ? 1 : best("exercise", name);
  const finished = lessons.filter(({ name }) => isDone(name)).map(({ number }) => number);
  const left = listed.filter(({ name }) => share(name) < 1);
  const first =
    left.find(({ name }) => share(name)) ?? left.find(({ lesson }) => finished.includes(lesson));
  const part = first && share(first.name) ? `, ${Math.round(100 * share(first.name))}%` : "";
  const next = first && { page: `exercise-${first.name}.html`, title: first.title + part };
  return tally(kind, listed.length - left.length, listed.length, next) || Boolean(part);
}

/** The next is in the lab that was last played in, while that has any left. */
function showMissions() {
  const done = notes("mission").map(({ name }) => name);
  const left = missions.filter(({ lab, name }) => !done.includes(`${lab}/${name}`));
  const first = left.find(({ lab }) => done.at(-1)?.startsWith(`${lab}/`)) ?? left[0];
  const next = first && { page: `lab-${first.lab}.html#mission=${first.name}`, title: first.title };
  return tally("missions", missions.length - left.length, missions.length, next);
}

function showDrills() {
  const drills = notes("drill");
  const newest = Object.values(latest(drills)).sort((a, b) => a.time - b.time);
  const wrong = newest.filter(({ score }) => score < 1);
  const due = exercises.find(({ name }) => name === (wrong[0] ?? newest[0])?.name);
  const next = due && { page: `exercise-${due.name}.html#another`, title: due.title };
  const text = filled(says.drills, { done: drills.length, wrong: wrong.length });
  tally("drills", newest.length - wrong.length, newest.length, next, text);
  return drills.length > 0;
}

function showProgress() {
  const projects = exercises.filter(({ kind }) => kind === "project");
  const others = exercises.filter(({ kind }) => kind !== "project");
  const begun = [
    showLessons(),
    showPredictions(),
    showExercises("exercises", others),
    showExercises("projects", projects),
    showMissions(),
    showDrills(),
  ];
  one("#progress").hidden = !begun.includes(true);
}

showFilms(400);
showProgress();
for (const event of ["storage", "pageshow"]) addEventListener(event, showProgress);
offerBackup();
