// An exercise's page: the editor, and checking or running what is in it.

import { element } from "../dom.js";
import { showAssignedPart } from "./assignments.js";
import { offerBackup } from "./backup.js";
import { showOutput } from "./output.js";
import { all, carried, loadEditor, one, ROOT, relabel, words } from "./page.js";
import * as python from "./python.js";
import { Work } from "./work.js";

/** @typedef {{passed: boolean, headline: string, reasons: string, checks: boolean[], milestone: number, printed: string}} Verdict */

const MORE_TIME = 15; // times the usual

/** @type {import("./assignments.js").Exercise & {prefix?: string, handout?: string}} */
const exercise = one("#exercise") ? carried("exercise") : (showAssignedPart() ?? {});
const { name, path, starter, kind, seconds, handout } = exercise;
const work = new Work(exercise.prefix);
const [verdict, output] = [one("#verdict"), one("#output")];
const checkLabel = one("#check")?.textContent ?? "";
let isBusy = false;
let limit = seconds;

/** Return the verdict. A call that is stopped is recorded, and a new worker goes on from there.
 * The task and the records stay text, since JavaScript would turn 1.0 into 1.
 * @returns {Promise<Verdict>} */
async function checked() {
  const { files } = work;
  const task = handout ? "" : await (await fetch(new URL(`tasks/${name}.json`, ROOT))).text();
  /** @type {string[]} */
  const records = [];
  let due = 0;
  /** @param {string | number} report a record or, first, how many there will be */
  function onReport(report) {
    if (typeof report === "number") due = report;
    else records.push(report);
  }
  for (;;) {
    try {
      const asked = { name, task, handout, files, records, seconds: limit };
      return await python.call("check_exercise", asked, { seconds: limit, onReport });
    } catch (error) {
      const stopped = error instanceof python.Stopped ? error.reason : "reader";
      if (stopped === "reader" || records.length >= due) throw error;
      records.push(JSON.stringify({ stopped }));
      one("#wait").hidden = stopped !== "time" || limit > seconds;
    }
  }
}

async function check() {
  const checksums = work.checksums(path);
  const { passed, headline, reasons, checks, milestone, printed } = await checked();
  work.tick(name, passed ? checksums : null);
  const dots = checks.map((isRight) => element("i", { className: isRight ? "right" : "" }));
  const heading = element("header", {}, element("b", {}, headline), element("span", {}, ...dots));
  verdict.className = passed ? "passed" : "failed";
  verdict.replaceChildren(heading, reasons && element("pre", { tabIndex: 0 }, reasons));
  if (one("#next")) one("#next").hidden = !passed;
  for (const [n, hints] of all(".stage").entries()) hints.hidden = n !== milestone;
  if (printed) showOutput(output, { pieces: [{ kind: "text", content: printed }] });
  verdict.scrollIntoView({ block: "nearest" });
  if (passed && ["implement", "project"].includes(kind)) await run();
}

async function run() {
  showOutput(output, await python.call("run_exercise", { name, handout, files: work.files }));
}

/** Do some work with Python, while the button that began it offers to stop it.
 * @param {HTMLElement} button @param {() => Promise<void>} job */
async function attend(button, job) {
  if (isBusy) return python.stop();
  isBusy = true;
  relabel(button, words.stop, "stop");
  for (const part of [verdict, output]) part.replaceChildren();
  for (const part of [one("#wait"), one("#next")]) part?.setAttribute("hidden", "");
  await job().catch(({ message }) => showOutput(output, { problem: message }));
  relabel(one("#run"), words.run, "play");
  relabel(one("#check"), checkLabel, "check");
  isBusy = false;
}

async function openEditor() {
  const { Editor } = await loadEditor();
  const isCode = kind !== "question";
  const kept = () => work.text(path) ?? starter;
  const startCheck = () => isCode && attend(one("#check"), check);
  const editor = new Editor(one("#listing"), kept(), {
    label: words.editor,
    isCode,
    onRun: startCheck,
    onChange(text) {
      if (text === kept()) return; // it came from another tab
      work.save(path, text === starter ? null : text);
      offerVersions();
      if (isCode) python.warm();
    },
  });

  /** @param {string} text */
  function put(text) {
    editor.text = text;
    editor.foldDocstring(); // the statement stands beside the editor
  }

  /** @param {string} text */
  function replaceWith(text) {
    work.putAside(path, work.text(path));
    put(text);
    editor.focus();
  }

  function offerVersions() {
    const versions = work.earlier(path);
    const buttons = versions.map((text, index) => {
      const label = one("#earlier").dataset.label?.replace("{number}", `${index + 1}`) ?? "";
      const ariaPressed = `${text === kept()}`;
      return element("button", { ariaPressed, onclick: () => replaceWith(text) }, label);
    });
    one("#earlier .tools").replaceChildren(...buttons);
    one("#earlier").hidden = versions.length === 0;
    one("#reset").hidden = work.text(path) === null;
  }

  editor.foldDocstring();
  offerVersions();
  for (const button of all("#check, #run")) button.hidden = !isCode;
  one("#check").onclick = startCheck;
  one("#wait").onclick = () => {
    limit = MORE_TIME * seconds;
    startCheck();
  };
  one("#run").onclick = () => attend(one("#run"), run);
  one("#reset").onclick = () => replaceWith(starter);
  for (const event of ["storage", "pageshow"]) {
    addEventListener(event, () => {
      if (editor.text !== kept()) put(kept());
      offerVersions();
    });
  }
}

offerBackup();
if (path && "python" in document.body.dataset) openEditor();
