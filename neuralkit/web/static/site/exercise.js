// An exercise's page: the editor, and checking or running what is in it.

import { element } from "../dom.js";
import { showAssignedPart } from "./assignments.js";
import { offerBackup } from "./backup.js";
import { best, noteBest } from "./history.js";
import { showOutput, startOutput } from "./output.js";
import { all, carried, fetchText, loadEditor, one, ROOT, relabel, words } from "./page.js";
import * as python from "./python.js";
import { Work } from "./work.js";

/** @typedef {{passed: boolean, headline: string, reasons: string, checks: boolean[], milestone: number, printed: string}} Verdict */

const MORE_TIME = 15; // times the usual

/** @type {import("./assignments.js").Exercise & {prefix?: string, handout?: string}} */
const exercise = one("#exercise") ? carried("exercise") : (showAssignedPart() ?? {});
const { name, path, starter, kind, seconds, handout } = exercise;
const work = new Work(exercise.prefix);
const [verdict, output] = [one("#verdict"), one("#output")];
const stages = all(".stage");
const checkLabel = one("#check")?.textContent ?? "";
let isBusy = false;
let limit = seconds;

/** Return the verdict. A call that is stopped is recorded, and a new worker goes on from there.
 * The task and the records stay text, since JavaScript would turn 1.0 into 1.
 * @returns {Promise<Verdict>} */
async function checked() {
  const { files } = work;
  const task = handout ? "" : await fetchText(new URL(`tasks/${name}.json`, ROOT));
  const onPrint = startOutput(output);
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
      return await python.call("check_exercise", asked, { seconds: limit, onReport, onPrint });
    } catch (error) {
      const stopped = error instanceof python.Stopped ? error.reason : "reader";
      if (stopped === "reader" || records.length >= due) throw error;
      records.push(JSON.stringify({ stopped }));
      one("#wait").hidden = stopped !== "time" || limit > seconds;
    }
  }
}

/** Return feedback in which sentences wrap, and lines that hold columns of values do not.
 * @param {string} reasons */
function laidOut(reasons) {
  const lines = reasons.split("\n").map((line) => {
    const indent = line.search(/\S|$/);
    const isSentence = indent < 12 && !/^\s*(\S+ ){1,2} /.test(line);
    const style = `--indent: ${indent}ch`;
    return isSentence ? element("p", { style }, line.trim()) : element("div", {}, line);
  });
  return element("pre", { tabIndex: 0 }, ...lines);
}

/** @param {number} milestone */
function showHintsOf(milestone) {
  for (const [n, hints] of stages.entries()) hints.hidden = n !== milestone;
}

async function check() {
  const checksums = work.checksums(path);
  const { passed, headline, reasons, checks, milestone, printed } = await checked();
  work.tick(name, passed ? checksums : null);
  const dots = checks.map((isRight) => element("i", { className: isRight ? "right" : "" }));
  const heading = element("header", {}, element("b", {}, headline), element("span", {}, ...dots));
  verdict.className = passed ? "passed" : "failed";
  verdict.replaceChildren(heading, reasons && laidOut(reasons));
  if (one("#next")) one("#next").hidden = !passed;
  showHintsOf(milestone);
  if (!handout)
    noteBest("exercise", name, passed ? 1 : kind === "project" ? milestone / stages.length : 0);
  if (printed) showOutput(output, { pieces: [{ kind: "text", content: printed }] });
  verdict.scrollIntoView({ block: "nearest" });
  if (passed && ["implement", "project"].includes(kind)) await run();
}

async function run() {
  const [asked, onPrint] = [{ name, handout, files: work.files }, startOutput(output)];
  showOutput(output, await python.call("run_exercise", asked, { onPrint }));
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
if (!handout)
  showHintsOf(Math.min(Math.round(best("exercise", name) * stages.length), stages.length - 1));
if (path && "python" in document.body.dataset) openEditor();
