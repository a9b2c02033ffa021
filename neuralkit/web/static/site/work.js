// The student's work, which is kept in the browser as it is typed.
//
//   files/PATH       a file's text, unless it is still the starter. No path has a lesson's number
//   earlier/PATH/N   each version of it that was put aside
//   tick/NAME        the checksums that an exercise's file, and those it imports, passed with
//   LANGUAGE/LESSON/CELL   a lesson's cell, as it was edited in that language
//   place/LESSON     "done", or the step being read as "3 @its_key", or both, as in progress.py
//   guess/LESSON/STEP   the latest guess at a prediction
//   note/...         something that was done: see history.js
//   time/KEY         when that key was last written
//
// The first three start with assignment/ID/ for the work on a handout.

import { all, keep, recall, recallAll } from "./page.js";

const FILE = /^(assignment\/[^/]+\/|)(files|earlier)\/(.+?)(?:\/\d+)?$/;

let hasAsked = false;

/** Keep a text, and when it changed.
 * @param {string} key @param {string | null} text @param {string | null} [time] */
export function write(key, text, time = `${Date.now()}`) {
  keep(key, text);
  keep(`time/${key}`, time);
  if (!hasAsked) navigator.storage?.persist?.(); // or else the browser may erase it to make room
  hasAsked = true;
}

/** @param {string | null} text */
function checksum(text) {
  return [...(text ?? "")].reduce((sum, one) => (31 * sum + one.charCodeAt(0)) | 0, 0);
}

/** The work on the course's exercises or, with its prefix, on one assignment. */
export class Work {
  constructor(prefix = "") {
    this.prefix = prefix;
  }

  /** @returns {Record<string, string>} */
  get files() {
    return recallAll(`${this.prefix}files/`);
  }

  /** @param {string} path */
  text(path) {
    return recall(`${this.prefix}files/${path}`);
  }

  /** @param {string} path @param {string | null} text */
  save(path, text) {
    write(`${this.prefix}files/${path}`, text);
  }

  /** Return the versions that were put aside, the oldest first.
   * @param {string} path @returns {string[]} */
  earlier(path) {
    return Object.values(recallAll(`${this.prefix}earlier/${path}/`));
  }

  /** @param {string} path @param {string | null} text */
  putAside(path, text) {
    const versions = this.earlier(path);
    if (text === null || versions.includes(text)) return;
    keep(`${this.prefix}earlier/${path}/${versions.length + 1}`, text);
  }

  /** Return the checksums of a file, and of the student's files that it imports, however deeply.
   * @param {string} path */
  checksums(path) {
    const [files, used] = [this.files, new Set([path])];
    for (const user of used) {
      const imports = files[user]?.match(/^\s*(from|import) ([^(\n]*\([^)]*|.*)/gm) ?? [];
      for (const word of imports.join().split(/\W+/)) {
        for (const other of [`mykit/${word}.py`, `${word}.py`]) if (other in files) used.add(other);
      }
    }
    return Object.fromEntries([...used].map((one) => [one, checksum(this.text(one))]));
  }

  /** @param {string} name @param {Record<string, number> | null} checksums null for a failure */
  tick(name, checksums) {
    write(`${this.prefix}tick/${name}`, checksums && JSON.stringify(checksums));
  }

  /** @param {string} name */
  hasPassed(name) {
    const tick = recall(`${this.prefix}tick/${name}`);
    const sums = Object.entries(JSON.parse(tick ?? "{}"));
    return tick !== null && sums.every(([path, sum]) => checksum(this.text(path)) === sum);
  }
}

/** Take in what a backup holds. What is here gives way only to what is known to be as new, and of
 * two versions of a file, the other is put aside. Return how many files went each way.
 * @param {Record<string, string>} entries */
export function merge(entries) {
  const counts = { taken: 0, aside: 0 };
  for (const [key, text] of Object.entries(entries)) {
    const [here, ours, theirs] = [recall(key), recall(`time/${key}`), entries[`time/${key}`]];
    if (/^(time|passed)\//.test(key) || here === text) continue;
    const [, prefix, kind, path] = FILE.exec(key) ?? [];
    const isNewer = ours === null ? here === null : Number(theirs) >= Number(ours);
    if (kind) new Work(prefix).putAside(path, isNewer && kind === "files" ? here : text);
    if (isNewer && kind !== "earlier") write(key, text, theirs ?? null);
    if (kind === "files") counts[isNewer ? "taken" : "aside"]++;
    const wasDone = key.startsWith("place/") && [here, text].some((x) => x?.startsWith("done"));
    if (wasDone && !recall(key)?.startsWith("done")) keep(key, `done ${recall(key)}`);
  }
  // A terminal has no checksums of ours: it names each exercise that passed there, and its file.
  const work = new Work();
  for (const [key, path] of Object.entries(entries)) {
    const isSame = key.startsWith("passed/") && work.text(path) === entries[`files/${path}`];
    if (isSame) work.tick(key.slice("passed/".length), work.checksums(path));
  }
  return counts;
}

/** Move what release 0.2.0 stored, as work/NUMBERED_FILE and passed/NAME, to the present names. */
function migrate() {
  const work = new Work();
  for (const [file, text] of Object.entries(recallAll("work/")).sort()) {
    const own = file.replace(".neuralkit/backups/", "");
    const path = own.replace(/^\d+[a-z]?_(\d+_)?/, "");
    keep(`work/${file}`, null); // first, since a full storage has no room for both
    merge({ [own === file ? `files/${path}` : `earlier/${path}/1`]: text });
  }
  for (const name of Object.keys(recallAll("passed/"))) {
    const sums = work.checksums(work.text(`${name}.py`) ? `${name}.py` : `mykit/${name}.py`);
    // That release left a project ticked when one that it builds on was started again.
    const texts = Object.keys(sums).map((path) => work.text(path));
    const bases = [...texts.join("\n").matchAll(/^from mykit import (\w+)/gm)];
    if (bases.every(([, base]) => `mykit/${base}.py` in sums)) work.tick(name, sums);
    keep(`passed/${name}`, null);
  }
}

/** Return the step, counted from 1, at which a lesson was left; 0 if at none.
 * @param {string} lesson @param {string[]} keys of its steps, which may have moved since */
export function stoppedAt(lesson, keys) {
  const [step, key] = /(\d+)(?: @(.*))?/.exec(recall(`place/${lesson}`) ?? "")?.slice(1) ?? [];
  return keys.indexOf(key) + 1 || Math.min(Number(step ?? 0), keys.length);
}

/** Return whether the reader has ever reached a lesson's end. @param {string} lesson */
export function isDone(lesson) {
  return Boolean(recall(`place/${lesson}`)?.startsWith("done"));
}

/** Tick the listed exercises that have passed. */
export function showProgress() {
  for (const item of all("[data-exercise]")) {
    const { exercise = "", prefix } = item.dataset;
    item.classList.toggle("passed", new Work(prefix).hasPassed(exercise));
  }
  addEventListener("pageshow", showProgress); // as after the Back button
}

migrate();
