// What the student has done, as notes that are only ever added. neuralkit/history.py has the same
// functions for the terminal. Each note has a key of its own, so a backup joins two histories.

import { recallAll } from "./page.js";
import { write } from "./work.js";

/** A "mission" is named LAB/MISSION, and a "drill" as its exercise is. The score is the share that
 * was right, from 0 to 1, and the time is in milliseconds since 1970.
 * @typedef {{kind: string, name: string, score: number, time: number}} Note */

/** Note that something was done just now. @param {string} kind @param {string} name */
export function note(kind, name, score = 1) {
  const time = Date.now();
  write(`note/${time}/${kind}/${name}`, JSON.stringify({ kind, name, score, time }), null);
}

/** Return the notes of one kind, or all of them, with the oldest first.
 * @param {string} [kind] @returns {Note[]} */
export function notes(kind) {
  const found = Object.values(recallAll("note/")).map((text) => JSON.parse(text));
  return found.filter((each) => !kind || each.kind === kind).sort((a, b) => a.time - b.time);
}

/** Return the newest note of each name, from notes in order of time. @param {Note[]} history */
export function latest(history) {
  return Object.fromEntries(history.map((each) => [each.name, each]));
}

/** Return the best score that a name has had, or 0. @param {string} kind @param {string} name */
export function best(kind, name) {
  return Math.max(0, ...notes(kind).map((each) => (each.name === name ? each.score : 0)));
}

/** Note a score only if it is the best so far.
 * @param {string} kind @param {string} name @param {number} score */
export function noteBest(kind, name, score) {
  if (score > best(kind, name)) note(kind, name, score);
}
