// Presses and drags on the picture of a lab or a live figure, by mouse, by finger or by the arrow keys.

import { clamp } from "../numbers.js";
import { one } from "./page.js";

/** @import { Painter } from "../painter.js" */
/** @typedef {{clientX: number, clientY: number}} Spot */

const STRIDE = 10; // pixels for each press of an arrow key
const REACH = 32; // pixels from a handle within which a finger is on it
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} surface @param {Painter} painter
 * @param {(event: string, panel?: number, place?: number[]) => void} send */
export function followPointer(surface, painter, send) {
  /** @type {number | null} */
  let pressed = null;

  /** @param {Spot} spot */
  function under(spot) {
    const found = painter.locate(spot);
    return found && painter.nodes[found.panel].classList.contains("touchable") ? found : null;
  }

  /** @param {Spot} spot */
  function press(spot) {
    const found = under(spot);
    pressed = found?.panel ?? null;
    if (found) send("press", found.panel, found.place);
  }

  /** @param {Spot} spot */
  function drag(spot) {
    if (pressed === null) return;
    const found = under(spot);
    const isPlane = painter.scene.columns.flat()[pressed]?.type === "Plane";
    // A point that is dragged off its plane stays at the edge.
    const place = isPlane ? painter.toData(pressed, spot) : found?.panel === pressed && found.place;
    if (place) send("drag", pressed, place);
  }

  function release() {
    if (pressed !== null) send("release");
    pressed = null;
  }

  /** @param {Spot} spot */
  function isOnHandle({ clientX: x, clientY: y }) {
    return painter.handles.some((each) => Math.hypot(each.clientX - x, each.clientY - y) < REACH);
  }

  // Where a picture `scrolls`, a finger that is on no handle may mean to move the page. It presses
  // once it has lifted or gone sideways, since the browser cancels one that goes up or down.
  /** @type {PointerEvent | null} */
  let undecided = null;
  surface.addEventListener("touchstart", (e) => isOnHandle(e.touches[0]) && e.preventDefault());
  surface.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const scrolls = event.pointerType === "touch" && surface.querySelector(".scrolls");
    undecided = scrolls && !isOnHandle(event) ? event : null;
    if (!undecided) press(event);
    if (pressed !== null) surface.setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => {
    if (!event.isPrimary) return;
    if (undecided && Math.abs(event.clientX - undecided.clientX) > REACH / 2) decide();
    if (event.buttons > 0) drag(event);
    surface.style.cursor = isOnHandle(event) ? (event.buttons ? "grabbing" : "grab") : "";
  };
  surface.onpointerup = () => {
    decide();
    release();
  };
  surface.onpointercancel = surface.onblur = () => {
    undecided = null;
    release();
  };

  function decide() {
    if (undecided) press(undecided);
    undecided = null;
  }

  const cursor = one(":scope > :last-child", surface);
  /** Move the keyboard's pointer, and return where it is. @param {number} x @param {number} y */
  function move(x, y) {
    const [left, top] = [clamp(x, 0, surface.clientWidth), clamp(y, 0, surface.clientHeight)];
    Object.assign(cursor.style, { left: `${left}px`, top: `${top}px` });
    const box = surface.getBoundingClientRect();
    return { clientX: box.left + left * painter.zoom, clientY: box.top + top * painter.zoom };
  }

  // The keyboard's pointer starts on a handle, or else in the middle of what can be pressed.
  surface.onfocus = () => {
    const [[handle], box, { zoom }] = [painter.handles, surface.getBoundingClientRect(), painter];
    const first = one(".touchable", surface) ?? surface;
    if (handle) move((handle.clientX - box.left) / zoom, (handle.clientY - box.top) / zoom);
    if (cursor.style.left) return;
    move(first.offsetLeft + first.offsetWidth / 2, first.offsetTop + first.offsetHeight / 2);
  };
  surface.onkeydown = (event) => {
    const [x, y] = [cursor.style.left, cursor.style.top].map(Number.parseFloat);
    if (event.key === "Enter") {
      press(move(x, y));
      release();
    } else if (event.key in ARROWS) {
      const [across, down] = ARROWS[event.key];
      if (event.shiftKey && pressed === null) press(move(x, y));
      drag(move(x + STRIDE * across, y + STRIDE * down));
      event.preventDefault();
    }
  };
  surface.onkeyup = ({ key }) => key === "Shift" && release();
}
