// What every page's script needs: its elements, its translated words, and a place to keep work.

/** The address of the site's first folder. */
export const ROOT = new URL("../../", import.meta.url);

/** Return an element that the page's template always has.
 * @param {string} selector @param {ParentNode} [within] */
export function one(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} [within] */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** Return the JSON that the page carries under this id. @param {string} id */
export function carried(id) {
  return JSON.parse(one(`#${id}`).textContent ?? "");
}

/** @type {Record<string, string>} */
export const words = carried("words");

let fading = 0;

/** Show a line over the bar, where it covers no control. @param {string} text @param {number} [seconds] */
export function notify(text, seconds) {
  clearTimeout(fading);
  one("#notice").textContent = text;
  if (seconds) fading = setTimeout(() => notify(""), 1000 * seconds);
}

/** A sign that Python is at work, with the seconds so far. Quick work never shows it. */
export class BusySign {
  #began = performance.now();
  #timer = setInterval(() => this.#show(), 500);
  /** @type {number | undefined} the share that is done, if that is known */
  share;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  #show() {
    const [label, bar, clock] = one("#busy").children;
    if (label.textContent !== this.text) label.textContent = this.text;
    Object.assign(bar, { value: this.share ?? 0, hidden: this.share === undefined });
    clock.textContent = `${Math.round((performance.now() - this.#began) / 1000)} s`;
    one("#busy").hidden = false;
  }

  end() {
    clearInterval(this.#timer);
    one("#busy").hidden = true;
  }
}

/** Put a text on the clipboard or, where a page may not, offer it. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    notify(words.copied, 2);
  } catch {
    prompt("", text);
  }
}

/** Give a button another name, and perhaps another icon.
 * @param {HTMLElement} button @param {string} name @param {string} [icon] */
export function relabel(button, name, icon) {
  if (icon) button.dataset.icon = icon;
  if (button.classList.contains("icon")) Object.assign(button, { title: name, ariaLabel: name });
  else button.textContent = name;
}

// Sites on one host share their storage, so each keeps its own names.
const PREFIX = `neuralkit:${ROOT.pathname}:`;
/** @type {Map<string, string | null>} what the browser refused to store, until the page closes */
const unsaved = new Map();

/** @returns {Record<string, string>} */
function stored() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

/** Return the text that was kept under this name, if any. @param {string} name */
export function recall(name) {
  return (unsaved.has(name) ? unsaved.get(name) : stored()[PREFIX + name]) ?? null;
}

/** Return the texts whose names start so, by the rest of their names. @param {string} start */
export function recallAll(start) {
  const keys = Object.keys(stored()).filter((key) => key.startsWith(PREFIX));
  const names = [...keys.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
  const found = names.filter((name) => name.startsWith(start) && recall(name) !== null);
  return Object.fromEntries(found.map((name) => [name.slice(start.length), recall(name) ?? ""]));
}

/** Keep a text across reloads, or with null forget it.
 * @param {string} name @param {string | null} text */
export function keep(name, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
    notify(words.unsaved, 10);
  }
}

/** Return the editor's module, which is fetched only when somebody edits.
 * @returns {Promise<typeof import("./editor.js")>} */
export function loadEditor() {
  return import(new URL("vendor/editor.js", ROOT).href).catch((error) => {
    notify(words.unreachable, 10);
    throw error;
  });
}

/** Return one of the site's files, or fail with what to do. @param {string | URL} address */
export async function fetchText(address) {
  try {
    const response = await fetch(address);
    if (response.ok) return await response.text();
  } catch {
    // The browser's own message is only "Failed to fetch".
  }
  throw new Error(words.unreachable);
}
