// A lesson's lecture view. The address holds the place: #7 is a slide, and #7! has it revealed.

import { showLive } from "./live.js";
import { all, carried, one } from "./page.js";
import { showFilms, whenNear } from "./player.js";
import * as python from "./python.js";

const [WIDTH, HEIGHT] = [850, 480]; // of a slide before it is enlarged to fill the window
const TALLEST = 290; // of a picture on such a slide
const slides = all(".slide");
const windows = new BroadcastChannel(location.pathname); // the projector's, and the speaker's

function place() {
  const number = Number.parseInt(location.hash.slice(1), 10) || 1;
  return { at: Math.min(Math.max(number, 1), slides.length), isOpen: location.hash.endsWith("!") };
}

/** @param {string} hash */
function go(hash) {
  location.replace(hash);
  windows.postMessage(hash);
}

function forward() {
  const { at, isOpen } = place();
  if (!isOpen && one(".secret > *", slides[at - 1])) go(`#${at}!`);
  else if (at < slides.length) go(`#${at + 1}`);
}

function back() {
  const { at, isOpen } = place();
  go(`#${isOpen ? at : Math.max(at - 1, 1)}`);
}

/** Enlarge a slide to the window, less as far as need be for all of it to show.
 * @param {HTMLElement} slide @param {boolean} afresh whether it may also grow */
function fit(slide, afresh) {
  const screen = one(".screen", slide);
  const whole = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
  const spills = () =>
    screen.getBoundingClientRect().height > slide.clientHeight ||
    all("pre, .formula", screen).some((part) => part.scrollWidth > part.clientWidth + 1);
  const most = whole * (one("img, canvas, iframe, h1", screen) ? 1 : 1.3); // words alone can grow
  let zoom = afresh ? most : Number(screen.style.getPropertyValue("--zoom"));
  screen.style.setProperty("--zoom", String(zoom));
  while (spills() && zoom > whole / 3) {
    zoom *= 0.97;
    screen.style.setProperty("--zoom", String(zoom));
  }
}

function show() {
  const { at, isOpen } = place();
  slides.forEach((slide, n) => {
    slide.classList.toggle("shown", n === at - 1);
    slide.classList.toggle("open", n === at - 1 && isOpen);
    const lab = slide.querySelector("iframe"); // it runs only while it is seen
    if (lab && n === at - 1) lab.contentWindow?.location.replace(lab.dataset.address ?? "");
    else lab?.contentWindow?.location.replace("about:blank");
  });
  one("#place").textContent = `${at} / ${slides.length}`;
  fit(slides[at - 1], true);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowRight: forward,
  " ": forward,
  PageDown: forward,
  ArrowLeft: back,
  PageUp: back,
  Home: () => go("#1"),
  End: () => go(`#${slides.length}`),
  f: () => document.documentElement.requestFullscreen(),
  n: () => {
    document.body.classList.toggle("speaker");
    fit(slides[place().at - 1], true);
  },
  s: () => open(`?notes${location.hash}`, "notes", "popup,width=1200,height=620"),
};

/** A control that has the focus keeps its keys. Those of a clicker always turn the page.
 * @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isTaken = target.ownerDocument !== document || target.closest(".live, .film");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(event.key in KEYS) || (isTaken && !event.key.startsWith("Page"))) return;
  event.preventDefault();
  KEYS[event.key]();
}

for (const lab of document.querySelectorAll("iframe")) {
  lab.onload = () => {
    lab.contentDocument?.body.classList.add("framed");
    lab.contentWindow?.addEventListener("keydown", onKey);
  };
}
for (const box of all("[data-cells]")) {
  const codes = carried("codes").slice(0, Number(box.dataset.cells));
  all(".live", box).forEach((figure, number) => {
    whenNear(figure, (view) => showLive(figure, view, { codes, number }, TALLEST));
  });
}
for (const slide of slides) {
  const refit = () => slide.matches(".shown") && requestAnimationFrame(() => fit(slide, false));
  new ResizeObserver(refit).observe(one(".screen", slide));
}
for (const image of document.images) image.loading = "eager"; // so that a handout has them all
if (one(".live")) python.warm();
showFilms(TALLEST);
document.body.classList.toggle("speaker", location.search === "?notes");
one("#previous").onclick = back;
one("#next").onclick = forward;
windows.onmessage = ({ data }) => location.replace(data);
addEventListener("keydown", onKey);
addEventListener("hashchange", show);
addEventListener("resize", () => fit(slides[place().at - 1], true));
show();
