// Downloading the work as a zip file, and opening a download or a handout. The files' layout is in
// site/browser/practising.py.

import { element } from "../dom.js";
import { carried, one, recall, recallAll } from "./page.js";
import * as python from "./python.js";
import { merge, write } from "./work.js";

const MAX_BYTES = 10e6;

/** Do some work, and show beside the buttons what it says or why it failed.
 * @param {() => Promise<string>} work */
async function report(work) {
  const line = one("#outcome");
  Object.assign(line, { className: "", textContent: "" });
  try {
    line.textContent = await work();
  } catch (error) {
    Object.assign(line, {
      className: "problem",
      textContent: /** @type {Error} */ (error).message,
    });
  }
  line.scrollIntoView({ block: "nearest" });
}

/** Download one assignment, ready to hand in, or else everything. @param {string} [prefix] */
export function download(prefix = "") {
  return report(async () => {
    const now = `${Date.now()}`;
    const storage = { ...recallAll(""), backup: now, "time/backup": now };
    const { name, archive } = await python.callAtOnce("pack_work", { storage, prefix });
    const bytes = Uint8Array.from(atob(archive), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
    element("a", { href, download: name }).click();
    if (!prefix) write("backup", now, now);
    showLastBackup();
    return "";
  });
}

/** @param {File} file */
async function open(file) {
  const words = carried("backup-words");
  if (file.size > MAX_BYTES) throw new Error(words.large);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const archive = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { taken, aside } = merge(await python.callAtOnce("unpack_work", { archive }));
  dispatchEvent(new Event("storage")); // the page follows, as it does a change in another tab
  const told = [words.opened, taken && words.taken, aside && words.aside].filter(Boolean).join(" ");
  return told.replace("{taken}", `${taken}`).replace("{aside}", `${aside}`);
}

function showLastBackup() {
  const [time, words] = [recall("backup"), carried("backup-words")];
  const when = new Date(Number(time)).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  one("#last-backup").textContent = time ? words.last.replace("{time}", when) : words.never;
}

/** Bring the buttons of backup.html to life, if the page has them. */
export function offerBackup() {
  const chooser = /** @type {HTMLInputElement} */ (one("#chooser"));
  if (!chooser) return;
  one("#download").onclick = () => download();
  one("#open").onclick = () => {
    python.warm();
    chooser.click();
  };
  chooser.onchange = async () => {
    for (const file of chooser.files ?? []) await report(() => open(file));
    chooser.value = ""; // so that the same file can be chosen again
  };
  showLastBackup();
  for (const event of ["storage", "pageshow"]) addEventListener(event, showLastBackup);
}
