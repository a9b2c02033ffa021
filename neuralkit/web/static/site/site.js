// What every page does: its menus, the reader's language, and saving the course for use offline.

import { all, one, ROOT } from "./page.js";
import { whileStarting } from "./python.js";
import "./terms.js";

const LANGUAGE = "neuralkit:language";

/** Return the reader's language, after noting a new one. @param {string} [chosen] */
function readersLanguage(chosen) {
  try {
    if (chosen) localStorage.setItem(LANGUAGE, chosen);
    return localStorage.getItem(LANGUAGE);
  } catch {
    return chosen;
  }
}

/** A page that all languages share, as the manual's do, carries its bar and footer in each.
 * @param {string | null} [language] */
function dressIn(language) {
  const frame = all("template[lang]").find(({ lang }) => lang === language);
  if (!(frame instanceof HTMLTemplateElement)) return;
  const [bar, footer] = document.importNode(frame.content, true).children;
  one(".bar").replaceWith(bar);
  one("body > footer").replaceWith(footer);
}

/** @param {HTMLAnchorElement} link @param {Event} click */
function changeLanguage(link, click) {
  readersLanguage(link.hreflang);
  if (isShared) {
    click.preventDefault();
    dressIn(link.hreflang);
  }
  link.hash ||= location.hash;
  link.search ||= location.search;
}

/** On a narrow screen, the bar's buttons open its menus, one at a time.
 * @param {Element | null} [pressed] */
function showMenu(pressed) {
  for (const button of all(".bar [aria-expanded]")) {
    button.ariaExpanded = String(button === pressed && button.ariaExpanded === "false");
  }
}

/** Have offline.js save the course in this language, and say in the footer how that goes.
 * @param {string} language */
async function saveForOffline(language) {
  await whileStarting(); // the reader is waiting for Python, and not for this
  const address = new URL(`offline.js?language=${language}`, ROOT);
  const saved = await navigator.serviceWorker?.register(address, { updateViaCache: "none" });
  if (!saved) return;
  function tell() {
    const state = saved.installing || saved.waiting ? "saving" : saved.active ? "saved" : "failed";
    one("#offline").textContent = one("#offline").dataset[state] ?? "";
    for (const worker of [saved.installing, saved.waiting]) if (worker) worker.onstatechange = tell;
  }
  saved.onupdatefound = tell;
  tell();
  await saved.update();
}

const isShared = Boolean(one("template[lang]"));
if (isShared) dressIn(readersLanguage());
else if (one(".brand").getAttribute("href")?.startsWith("../")) readersLanguage(one(".bar").lang);
else {
  // The site's front door has one language, which may not be the reader's.
  const own = all("a[hreflang]").find(({ lang }) => lang === readersLanguage());
  if (own instanceof HTMLAnchorElement) location.replace(own.href + location.hash);
}

addEventListener("click", (click) => {
  const pressed = /** @type {Element} */ (click.target).closest?.("a, button");
  if (pressed instanceof HTMLAnchorElement && pressed.hreflang) changeLanguage(pressed, click);
  showMenu(pressed);
});
addEventListener("keydown", ({ key }) => key === "Escape" && showMenu());
addEventListener("load", () => {
  const isMetered = /** @type {any} */ (navigator).connection?.saveData;
  // With no network the check for a newer site fails, and the saved one stands.
  if (window === top && !isMetered) saveForOffline(one(".bar").lang).catch(() => {});
});
