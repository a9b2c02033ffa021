// Plays the scenes of a run, with pause, step and a scrubber.

import { element } from "../dom.js";
import { Painter } from "../painter.js";
import { all, fetchText, relabel, words } from "./page.js";

/** @import { Scene } from "../shapes.js" */

/** Fill a box with a player. It plays once by itself, on coming into view.
 * @param {HTMLElement} box @param {Scene[]} scenes @param {number} [tallest] */
export function showFilm(box, scenes, tallest = 360) {
  const last = scenes.length - 1;
  const pause = Math.min(700, Math.max(110, 6000 / scenes.length));
  const stage = element("div");
  const scrubber = element("input", { type: "range", max: last, ariaLabel: words.moment });
  const [toggle, back, forward] = ["play", "back", "step"].map((name) => {
    const button = element("button", { className: "icon" });
    relabel(button, words[name], name);
    return button;
  });
  const tools = element("div", { className: "tools scripted" }, toggle, back, forward, scrubber);
  box.ariaLive = "off";
  box.replaceChildren(stage, ...(last ? [tools] : []));
  // A still figure has no buttons to keep in view.
  const painter = new Painter(stage, { tallest: last ? tallest : tallest + 100 });
  let timer = 0;

  /** @param {number} frame */
  function show(frame) {
    scrubber.valueAsNumber = frame;
    const scene = scenes[scrubber.valueAsNumber];
    scrubber.ariaValueText = scene.status ?? "";
    painter.paint({ ...scene, progress: null });
    // Frames differ in height, and the buttons should not move from under a finger.
    stage.style.minHeight = `${stage.offsetHeight}px`;
  }

  function halt() {
    clearInterval(timer);
    timer = 0;
    relabel(toggle, words.play, "play");
  }

  function play() {
    if (scrubber.valueAsNumber === last) show(0);
    relabel(toggle, words.pause, "pause");
    timer = setInterval(() => {
      show(scrubber.valueAsNumber + 1);
      if (scrubber.valueAsNumber === last) halt();
    }, pause);
  }

  /** @param {number} frames */
  const mover = (frames) => () => {
    halt();
    show(scrubber.valueAsNumber + frames);
  };
  toggle.onclick = () => (timer ? halt() : play());
  back.onclick = mover(-1);
  forward.onclick = mover(1);
  scrubber.oninput = mover(0);
  addEventListener("resize", () => stage.style.removeProperty("min-height"));

  show(last);
  if (last && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    onceInView(box, "-25% 0px", () => timer || scrubber.valueAsNumber < last || play());
  }
}

/** Put a player in place of each poster, as the reader nears it. @param {number} [tallest] */
export function showFilms(tallest) {
  for (const box of all(".film[data-scenes]")) {
    whenNear(box, (scenes) => showFilm(box, scenes, tallest));
  }
}

/** Fetch a poster's scenes as the reader nears it.
 * @param {HTMLElement} box @param {(scenes: any) => unknown} show */
export function whenNear(box, show) {
  onceInView(box, "600px", () =>
    fetchText(box.dataset.scenes ?? "").then(
      (text) => show(JSON.parse(text)),
      ({ message }) => box.append(element("p", { className: "problem" }, message)),
    ),
  );
}

/** @param {Element} box @param {string} rootMargin @param {() => unknown} act */
export function onceInView(box, rootMargin, act) {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      act();
    },
    { rootMargin },
  );
  observer.observe(box);
}
