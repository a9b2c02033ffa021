// Any lab's page. Python takes the inputs and gives a view; this shows it, a frame at a time.

import { asField } from "../diagrams.js";
import { element } from "../dom.js";
import { Painter } from "../painter.js";
import { Controls } from "./controls.js";
import { showMission } from "./missions.js";
import { all, carried, copy, one } from "./page.js";
import { followPointer } from "./pointing.js";
import * as python from "./python.js";

/**
 * @typedef {object} View as `Lab.view` gives it
 * @property {import("../shapes.js").Scene} scene
 * @property {import("./controls.js").Control[]} controls
 * @property {string} name
 * @property {string} invitation
 * @property {string} notice
 * @property {string} address the set-up
 * @property {string} link the set-up, and the run up to this picture
 * @property {string[]} arithmetic
 * @property {number[]} touchable
 * @property {boolean} paused
 * @property {boolean} finished
 * @property {boolean} replaying
 * @property {string | null} mission
 * @property {number} guess counts the mission's choices from 1, or is 0 before the prediction
 * @property {string[] | null} told what the mission says at this stage
 * @property {string} proof the link to the moment at which its goal was reached
 */

const MAX_TABLE_BYTES = 20e6;
const FILM_PAUSE = 1000 / 6; // milliseconds between the frames that site/playground.py records
const UNDER_PICTURE = 85; // pixels, for the captions and the remark

/** @type {View} */
let view = carried("view");
/** @type {unknown[][]} what the reader has done since the last frame */
const inputs = [["open", setupIn(location.href) ?? ""]];
const surface = one("#surface");
const program = /** @type {HTMLDetailsElement} */ (one("#program"));
const painter = new Painter(one("#stage"), { fills: true });
const controls = new Controls(send);
let isLooping = false;
let addressTimer = 0;
let pointedUnit = -1; // the unit of a network that is under the pointer
let table = ["", ""]; // the name and the content of the last file that was chosen

/** The set-up follows a #, so it is never sent to a server. Other anchors have no = sign.
 * @param {string} address */
function setupIn(address) {
  const { hash } = new URL(address);
  return hash.includes("=") || !hash ? hash.slice(1) : null;
}

/** @param {string} query */
function linkTo(query) {
  return location.href.split("#")[0] + (query && `#${query}`);
}

/** A picture that stands still is in the address bar. While it moves, its set-up is.
 * @param {View} of */
function addressOf(of) {
  return of.paused || of.finished ? of.link : of.address;
}

/** @param {...unknown} input */
function send(...input) {
  if (input[0] !== "look") one("#readings").replaceChildren(); // their question goes too
  inputs.push(input);
  if (!isLooping) loop();
}

/** Ask for frames while there is anything new. Python works on one while the last is painted. */
async function loop() {
  isLooping = true;
  let before = performance.now();
  try {
    while (inputs.length || view.replaying || !(view.paused || view.finished)) {
      const now = performance.now();
      const frame = new Promise(requestAnimationFrame);
      const asked = { name: view.name, inputs: inputs.splice(0), code: program.open };
      const reply = await python.call("lab_frame", { ...asked, elapsed: (now - before) / 1000 });
      before = now;
      if (reply.view) take(JSON.parse(reply.view), reply.code);
      if (reply.readings) offer(reply.readings);
      await frame;
    }
  } catch (error) {
    tell(/** @type {Error} */ (error).message);
    inputs.splice(0, inputs.length, ["open", view.address]);
  }
  isLooping = false;
}

/** Play the run that was recorded with the site, as it arrives, until Python or the reader acts. */
async function playFilm() {
  const { body } = await fetch(`figures/lab-${view.name}.txt`);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let frame = 0; !("ready" in surface.dataset || inputs.length); ) {
    const lines = text.split("\n").slice(0, -1);
    if (frame < lines.length) {
      painter.paint(JSON.parse(lines[frame++]));
      surface.dataset.frame = `${frame}`;
      await new Promise((resolve) => setTimeout(resolve, FILM_PAUSE));
      continue;
    }
    const more = await reader?.read();
    if (more?.value) text += more.value;
    else if (frame) frame = 0;
    else break;
  }
  painter.paint(view.scene); // the controls stay as the reader has set them
  await reader?.cancel();
}

/** @param {View} next @param {string} code */
function take(next, code) {
  if (addressOf(next) !== addressOf(view) || view.replaying || !("ready" in surface.dataset)) {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, 200); // browsers limit how often it may change
  }
  view = next;
  surface.dataset.ready = "";
  requestAnimationFrame(() => view === next && show());
  write("#code", code);
}

function writeAddress() {
  if (view.replaying) return;
  history.replaceState(null, "", linkTo(addressOf(view)));
  for (const other of all("a[hreflang]")) Object.assign(other, { hash: addressOf(view) });
}

/** The picture takes the height that the window has left. */
function fit() {
  const room = innerHeight - (surface.getBoundingClientRect().top + scrollY) - UNDER_PICTURE;
  painter.tallest = Math.min(Math.max(380, room), surface.clientWidth + 40);
  surface.style.setProperty("--tallest", `${painter.tallest}px`);
}

/** Return the scene, with the output of the unit that is pointed at spread over its plane. */
function enlarged() {
  const [[plane], ...others] = view.scene.columns;
  const network = others.flat().find((panel) => panel.type === "Diagram");
  const picture = network?.nodes[pointedUnit]?.picture;
  if (!picture || plane.type !== "Plane") return view.scene;
  const field = asField(picture.toReversed());
  const marks = plane.marks.map((mark) => (mark.type === "Field" ? { ...mark, ...field } : mark));
  return { ...view.scene, columns: [[{ ...plane, marks }], ...others] };
}

/** @param {PointerEvent} event */
function pointAtUnit(event) {
  const found = event.type === "pointerleave" ? null : painter.locate(event);
  const isUnit = found && view.scene.columns.flat()[found.panel]?.type === "Diagram";
  const before = pointedUnit;
  pointedUnit = isUnit ? found.place[0] : -1;
  if (pointedUnit !== before) painter.paint(enlarged());
}

function show() {
  showMission(view);
  fit();
  painter.paint(enlarged());
  painter.nodes.forEach((node, n) => {
    node.classList.toggle("touchable", view.touchable.includes(n));
  });
  controls.show(view.controls);
  for (const play of all("[name=play]")) play.dataset.icon = view.paused ? "play" : "pause";
  write("#arithmetic", view.arithmetic.join("\n"));
  const sums = one("#arithmetic"); // it only grows, so that what is under it keeps still
  sums.style.minHeight = `${sums.offsetHeight}px`;
  tell(view.notice);
}

/** @param {string} notice */
function tell(notice) {
  write("#invitation", notice || view.invitation);
  one("#invitation").classList.toggle("notice", notice !== "");
}

/** Unchanged text is left alone, so that it can be selected.
 * @param {string} selector @param {string} text */
function write(selector, text) {
  if (one(selector).textContent !== text) one(selector).textContent = text;
}

/** Offer the ways to read a table that is in doubt.
 * @param {{label: string, reading: object}[]} readings */
function offer(readings) {
  const buttons = readings.map(({ label, reading }) =>
    element("button", { onclick: () => sendTable(reading) }, label),
  );
  one("#readings").replaceChildren(...buttons);
  one("#invitation").scrollIntoView({ block: "nearest" });
}

/** @param {object} reading */
function sendTable(reading) {
  send("table", ...table, reading);
}

/** @param {HTMLInputElement} chooser */
function takeTables(chooser) {
  one("#choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    const [file] = chooser.files ?? [];
    chooser.value = ""; // so that the same file can be chosen again, once it is mended
    if (!file) return;
    if (file.size > MAX_TABLE_BYTES) return tell(chooser.dataset.tooLarge ?? "");
    const reader = new FileReader();
    reader.onload = () => {
      table = [file.name, String(reader.result).split(",")[1] ?? ""];
      sendTable({});
    };
    reader.readAsDataURL(file);
  };
}

followPointer(surface, painter, (...touch) => send("pointer", ...touch));
for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"])) {
  surface.addEventListener(type, pointAtUnit);
}
addEventListener("resize", show);
// On a phone the controls lie over the foot of the picture, until the heading has scrolled away.
one(".panel").onclick = () => {
  const isCovered = getComputedStyle(one(".panel")).position === "sticky";
  if (isCovered && surface.getBoundingClientRect().top > 100) one(".table").scrollIntoView();
};
surface.addEventListener("keydown", (event) => {
  const action = view.controls.find(({ key }) => key === event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  send("act", action.name);
});
addEventListener("hashchange", ({ newURL }) => {
  clearTimeout(addressTimer);
  const setup = setupIn(newURL); // by now, a late writeAddress may have changed the location
  if (setup === null) writeAddress();
  else send("open", setup);
});
program.ontoggle = () => send("look");
one("#share").onclick = () => {
  copy(linkTo(view.link));
  if (view.controls.some(({ value }) => value === "own")) {
    view.notice = one("#share").dataset.private ?? "";
    tell(view.notice);
  }
};
one("#proof").onclick = () => copy(linkTo(view.proof));
one("#copy").onclick = () => copy(one("#code").textContent ?? "");
if (one("#file")) takeTables(/** @type {HTMLInputElement} */ (one("#file")));
show();
loop();
// The film is of the usual set-up.
if (!setupIn(location.href) && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
  playFilm().catch(() => {});
}
