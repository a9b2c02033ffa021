// Terms of the glossary, which open their definition where they stand.

import { element } from "../dom.js";
import { all, fetchText, one } from "./page.js";

const PROSE = ".step > p, .answer > p, .try > p, .statement > p:not(.eyebrow)";
// Entries whose names are also everyday words, in some language.
const EVERYDAY = `attention capacity chaos complement continuity delta hits linkage load margin
  overlap probe scaling schedule specialist window`.split(/\s+/);

/** Return whether a name that stands in plain type can be taken to mean this entry.
 * A single word can once its lesson has come, or only in that lesson if it is an everyday one.
 * @param {string} name @param {HTMLElement} entry */
function isMeant(name, entry) {
  const [here = "", there = ""] = [one("main").dataset.number, entry.dataset.number];
  if (/[\s-]/.test(name) || here === there) return true;
  return !EVERYDAY.includes(entry.id) && here.localeCompare(there, "en", { numeric: true }) > 0;
}

/** Return the pattern of an entry's names, as in "neuron, unit", and of their plurals.
 * @param {HTMLElement} entry */
function patternOf(entry) {
  const plural = (/** @type {string} */ word) =>
    `${word.replace(/[^\p{L}\p{N}]/gu, ".").replace(/ão$/, "(?:ão|ões)")}(?:e?s)?`;
  const names = one("dfn", entry).textContent.split(", ");
  const spellings = names.map((name) => name.split(" ").map(plural).join("\\s+"));
  return new RegExp(`(?<![\\p{L}-])(?:${spellings.join("|")})(?![\\p{L}-])`, "iu");
}

/** Make the first use of a term in these paragraphs a link to its entry.
 * @param {HTMLElement[]} paragraphs @param {HTMLElement} entry @param {RegExp} pattern */
function linkFirst(paragraphs, entry, pattern) {
  for (const paragraph of paragraphs) {
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
      const found = pattern.exec(text.textContent ?? "");
      if (!found || text.parentElement?.closest("a, code, math")) continue;
      if (!text.parentElement?.closest("strong") && !isMeant(found[0], entry)) continue;
      const link = element("a", { className: "term", href: `glossary.html#${entry.id}` });
      const range = new Range();
      range.setStart(text, found.index);
      range.setEnd(text, found.index + found[0].length);
      range.surroundContents(link);
      link.ariaExpanded = "false";
      link.onclick = (click) => define(link, entry, click);
      return;
    }
  }
}

/** Open a definition under the term's paragraph, or close it.
 * @param {HTMLElement} link @param {HTMLElement} entry @param {MouseEvent} click */
function define(link, entry, click) {
  if (click.ctrlKey || click.metaKey) return;
  click.preventDefault();
  const wasOpen = link.ariaExpanded === "true";
  const top = link.getBoundingClientRect().top;
  one(".definition")?.remove();
  for (const term of all(".term")) term.ariaExpanded = String(term === link && !wasOpen);
  scrollBy(0, link.getBoundingClientRect().top - top); // the one that closed may have been above
  if (wasOpen) return;
  const box = element("dl", { className: "glossary definition" }, entry.cloneNode(true));
  link.closest("p")?.after(box);
  box.scrollIntoView({ block: "nearest" });
}

async function linkTerms() {
  const glossary = await fetchText("glossary.html");
  const entries = all(".glossary > div", new DOMParser().parseFromString(glossary, "text/html"));
  // The longest go first, so that "delta rule" is not taken for "delta".
  entries.sort((a, b) => lengthOf(b) - lengthOf(a));
  const paragraphs = all(PROSE);
  for (const entry of entries) linkFirst(paragraphs, entry, patternOf(entry));
}

/** @param {HTMLElement} entry */
function lengthOf(entry) {
  return one("dfn", entry).textContent.split(", ")[0].length;
}

if (one(PROSE)) linkTerms().catch(() => {}); // the prose reads as well without them
