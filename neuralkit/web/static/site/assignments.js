// A student's handouts. The site was built without them, so their pages are filled in here.
//
//   assignment/ID/sheet   the handout, as site/browser/practising.py describes it

import { element } from "../dom.js";
import { download } from "./backup.js";
import { all, one, recall, recallAll } from "./page.js";

/** @typedef {{title: string, hints: string[]}} Stage */
/** @typedef {{name: string, path: string, starter: string, kind: string, seconds: number}} Exercise */
/** @typedef {Exercise & {title: string, statement: string, stages: Stage[]}} Part */
/** @typedef {{title: string, student: string, instructions: string, parts: Part[], handout: string}} Sheet */

/** Return a copy of what one of the page's templates holds. @param {string} selector */
function fromTemplate(selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (one(selector));
  return /** @type {HTMLElement} */ (content.firstElementChild?.cloneNode(true));
}

/** @param {string} id @param {Part} part */
function address(id, { path }) {
  return `assignment.html?${new URLSearchParams({ id, path })}`;
}

/** Show what is said of the whole assignment.
 * @param {HTMLElement} box @param {string} id @param {Sheet} sheet */
function introduce(box, id, { title, student, instructions }) {
  one(".assigned", box).textContent = [title, student].filter(Boolean).join(" · ");
  one(".instructions", box).textContent = instructions;
  one(".hand-in", box).onclick = () => download(`assignment/${id}/`);
}

export function listAssignments() {
  const sheets = Object.entries(recallAll("assignment/")).filter(([key]) => key.endsWith("/sheet"));
  const boxes = sheets.sort().map(([key, text]) => {
    const [id, box] = [key.split("/")[0], fromTemplate("#assignment")];
    /** @type {Sheet} */
    const sheet = JSON.parse(text);
    introduce(box, id, sheet);
    for (const part of sheet.parts) {
      const item = fromTemplate("#part");
      Object.assign(item.dataset, { exercise: part.name, prefix: `assignment/${id}/` });
      one("a", item).setAttribute("href", address(id, part));
      one("a", item).append(part.title);
      one("ul", box).append(item);
    }
    return box;
  });
  one("#assignments").replaceChildren(...boxes);
}

/** @param {Stage} stage @param {number} place */
function hintsOf({ title, hints }, place) {
  const folded = hints.map((text, index) => {
    const hint = fromTemplate("#hint");
    const label = one("summary", hint);
    label.textContent = label.textContent
      .replace("{number}", `${index + 1}`)
      .replace("{total}", `${hints.length}`);
    one("p", hint).textContent = text;
    return hint;
  });
  const heading = title && element("b", {}, `${place + 1}. ${title}`);
  return element("div", { className: "stage", hidden: place > 0 }, heading, ...folded);
}

/** Fill the page with the part that its address names. Return it, if this browser has it. */
export function showAssignedPart() {
  const asked = new URLSearchParams(location.search);
  const id = asked.get("id") ?? "";
  /** @type {Sheet | null} */
  const sheet = JSON.parse(recall(`assignment/${id}/sheet`) ?? "null");
  const part = sheet?.parts.find(({ path }) => path === asked.get("path"));
  if (!sheet || !part) return location.replace("exercises.html");

  introduce(one("main"), id, sheet);
  document.title = `${part.title} · ${sheet.title}`;
  one("h1").textContent = part.title;
  one("h1").insertAdjacentHTML("afterend", part.statement); // escaped by practising.py
  one(".file").textContent = part.path;
  one(".help").prepend(...part.stages.map(hintsOf));
  for (const other of sheet.parts) {
    const link = { href: address(id, other), ariaCurrent: other === part ? "page" : null };
    one(".files").append(element("a", link, other.path));
  }
  const following = sheet.parts[sheet.parts.indexOf(part) + 1];
  if (following) one("#next").setAttribute("href", address(id, following));
  else one("#next").remove();
  for (const link of all("a[hreflang]")) Object.assign(link, { search: location.search });
  return { ...part, prefix: `assignment/${id}/`, handout: sheet.handout };
}
