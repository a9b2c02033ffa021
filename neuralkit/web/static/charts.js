// Panels with axes: planes, curves and bars.

import { FAINT, INK, LIT } from "./colors.js";
import { colorOf, drawMarks } from "./marks.js";
import { clamp, extent, ticks, write } from "./numbers.js";
import { Frame, holds, inset, LINE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Bars, Curve, Drawn, Plane, Spot, Tick } from "./shapes.js" */

const MARGIN = 42; // for the numbers of the y axis
const SMALL = { size: 11 };
const BAR = 22; // the height of a named bar's row

/** Return the room that a plane's axes take: left, top, right and bottom.
 * @param {Pen} pen @param {Plane} plane @param {number} width
 * @returns {[number, number, number, number]} */
function margins(pen, { axes, box, x_ticks, y_ticks }, width) {
  const names = Math.min(
    pen.widest(
      y_ticks.map(([, text]) => text),
      SMALL,
    ) + 8,
    0.35 * width,
  );
  // Only numbers as long as a map's coordinates widen the margin, so that a live figure keeps still.
  const numbers = Math.abs(box[1][1]) < 1e5 ? MARGIN : pen.measure(write(box[1][1]), SMALL) + 10;
  const left = (y_ticks.length ? names : axes.length > 1 ? numbers : 8) + (axes[1] ? LINE : 0);
  return [left, 8, 8, (axes.length || x_ticks.length ? LINE + 2 : 8) + (axes[0] ? LINE : 0)];
}

/** @param {Pen} pen @param {Plane} plane @param {number} width @param {number} room */
export function planeHeight(pen, plane, width, room) {
  const [left, top, right, bottom] = margins(pen, plane, width);
  const [across, up] = [0, 1].map((axis) => Math.abs(plane.box[1][axis] - plane.box[0][axis]));
  const shape = plane.equal ? up / across || 1 : plane.axes.length ? 0.45 : 1;
  const height = Math.max((width - left - right) * shape, plane.equal ? 40 : 190) + top + bottom;
  return Math.max(Math.min(height, room), 14 * Math.min(plane.y_ticks.length, 50) + top + bottom);
}

/** @param {Pen} pen @param {Plane} plane @param {Area} whole @returns {Drawn} */
export function drawPlane(pen, plane, whole) {
  const { box, marks, equal, axes, x_ticks, y_ticks, counted } = plane;
  const room = margins(pen, plane, whole.width);
  const frame = new Frame(box, inset(whole, ...room), equal);
  const area = frame.areaOf(box);
  const [across, up] = frame.ranges;
  const side = room[0] - (axes[1] ? LINE : 0);
  if (x_ticks.length) drawXTicks(pen, frame, area, x_ticks);
  else if (axes.length) drawXTicks(pen, frame, area, numbered(across, area.width / 70, counted));
  if (y_ticks.length) drawYTicks(pen, frame, area, y_ticks, side);
  else if (axes.length > 1) drawYTicks(pen, frame, area, numbered(up, area.height / 45), side);
  const [middle, foot] = [area.x + area.width / 2, area.y + area.height];
  const span = 2 * Math.min(middle - whole.x, whole.x + whole.width - middle);
  pen.text(axes[0] ?? "", middle, foot + 1.5 * LINE + 2, { room: span });
  pen.upright(axes[1] ?? "", area.x - side - LINE / 2, area.y + area.height / 2, {
    room: area.height + 16,
  });
  pen.context.beginPath();
  pen.context.rect(area.x, area.y, area.width, area.height);
  pen.stroke(FAINT, 1);
  drawMarks(pen, marks, frame, area);
  return { frame, locate: (x, y) => (holds(area, x, y) ? frame.toPlace([x, y]) : null) };
}

/** @param {Pen} pen @param {Curve} curve @param {Area} whole */
export function drawCurve(pen, { steps, values, color }, whole) {
  const area = inset(whole, MARGIN, 8, 10, LINE + 2);
  const frame = counting(pen, area, extent(steps), extent(values));
  const known = [...values.keys()].filter((n) => values[n] !== null);
  const spots = known.map((n) => frame.toCanvas([steps[n], values[n] ?? 0]));
  pen.line(spots, color, 2);
  for (const spot of spots.slice(-1)) pen.marker(spot, "disc", color, 3);
  for (const n of known.slice(-1)) {
    const latest = write(values[n] ?? 0);
    pen.text(latest, whole.x + whole.width, whole.y - LINE / 2, { align: "right", color: INK });
  }
}

/** Return the rows that named bars take, each as its bar's number or as a heading.
 * @param {Bars} bars @returns {(number | string)[]} */
function barRows({ names, headings }) {
  return names.flatMap((_, n) =>
    headings[n] && headings[n] !== headings[n - 1] ? [headings[n], n] : [n],
  );
}

/** @param {Bars} bars @param {number} width @param {number} room */
export function barsHeight(bars, width, room) {
  if (!bars.names.length) return Math.min(room, Math.max(0.45 * width, 190));
  return BAR * barRows(bars).length + LINE * (bars.axis ? 2 : 1) + 4;
}

/** @param {Pen} pen @param {Bars} bars @param {Area} whole */
export function drawBars(pen, bars, whole) {
  const { values, color, behind, span, axis, names } = bars;
  const totals = values.map((value) => [value].flat().reduce((sum, part) => sum + part, 0));
  const longest = extent(totals)[1];
  const parts = values.map((value, n) => {
    const ink = color === null ? (value === longest ? LIT : 0) : colorOf(color, n);
    const ends = [0, 0]; // how far the parts have reached below 0, and above
    const own = [value].flat().map((part, category) => {
      const from = ends[Number(part > 0)];
      ends[Number(part > 0)] += part;
      return { from, to: from + part, ink: Array.isArray(value) ? category : ink };
    });
    return [{ from: 0, to: behind?.[n] ?? 0, ink: FAINT }, ...own];
  });
  const [low, high] = extent([...span, ...parts.flat().map(({ to }) => to), 0]);
  /** @type {Spot} */
  const range = [low, high > low ? high : 1];
  const boxOf = names.length
    ? layBars(pen, bars, totals, range, whole)
    : standBars(pen, axis, values.length, range, whole);
  parts.forEach((bar, n) => {
    for (const { from, to, ink } of bar) pen.box(boxOf(n, from, to), ink);
  });
}

/** Draw the axes of standing bars, and return where a part of one goes.
 * @param {Pen} pen @param {string} axis @param {number} count @param {Spot} range @param {Area} whole
 * @returns {(bar: number, from: number, to: number) => Area} */
function standBars(pen, axis, count, range, whole) {
  const area = inset(whole, MARGIN + (axis ? LINE : 0), 8, 4, LINE + 2);
  const frame = counting(pen, area, [-0.5, count - 0.5], range);
  pen.upright(axis, whole.x + LINE / 2, area.y + area.height / 2, { room: area.height + 16 });
  return (n, from, to) =>
    frame.areaOf([
      [n - 0.4, from],
      [n + 0.4, to],
    ]);
}

/** Draw the names, totals and axis of lying bars, and return where a part of one goes.
 * @param {Pen} pen @param {Bars} bars @param {number[]} totals @param {Spot} range @param {Area} whole
 * @returns {(bar: number, from: number, to: number) => Area} */
function layBars(pen, bars, totals, range, whole) {
  const [rows, written] = [barRows(bars), totals.map((total) => write(total))];
  const left = Math.min(pen.widest(bars.names), 0.4 * whole.width) + 8;
  const area = inset(whole, left, 0, pen.widest(written) + 10, LINE * (bars.axis ? 2 : 1) + 4);
  const frame = new Frame(
    [
      [range[0], rows.length - 0.5],
      [range[1], -0.5],
    ],
    area,
    false,
  );
  drawXTicks(pen, frame, area, numbered(range, area.width / 70));
  const foot = area.y + area.height + 1.5 * LINE + 2;
  pen.text(bars.axis, area.x + area.width / 2, foot, { room: area.width });
  rows.forEach((n, row) => {
    const [, y] = frame.toCanvas([0, row]);
    if (typeof n === "string") {
      pen.text(n, whole.x, y, { align: "left", bold: true, room: whole.width });
      return;
    }
    pen.text(bars.names[n], area.x - 8, y, { align: "right", color: INK, room: left - 7 });
    const reach = [bars.values[n]].flat().reduce((sum, part) => sum + Math.max(part, 0), 0);
    const [end] = frame.toCanvas([Math.max(reach, bars.behind?.[n] ?? 0), 0]);
    pen.text(written[n], end + 5, y, { align: "left" });
  });
  return (n, from, to) =>
    frame.areaOf([
      [from, rows.indexOf(n) + 0.36],
      [to, rows.indexOf(n) - 0.36],
    ]);
}

/** Draw axes whose x is a count, and return their frame.
 * @param {Pen} pen @param {Area} area @param {Spot} across @param {Spot} up */
function counting(pen, area, across, up) {
  const frame = new Frame(
    [
      [across[0], up[0]],
      [across[1], up[1]],
    ],
    area,
    false,
  );
  drawXTicks(pen, frame, area, numbered(across, area.width / 70, true), false);
  drawYTicks(pen, frame, area, numbered(up, clamp(area.height / 28, 3, 7)), MARGIN);
  return frame;
}

/** @param {Spot} range @param {number} count @param {boolean} [whole] @returns {Tick[]} */
function numbered(range, count, whole = false) {
  const round = ticks(range, clamp(count, 3, 8)).filter((at) => !whole || Number.isInteger(at));
  return round.map((at) => [at, write(at, range)]);
}

/** A tick whose text would run into another's keeps only its line.
 * @param {Pen} pen @param {Frame} frame @param {Area} area @param {Tick[]} ticks */
function drawXTicks(pen, frame, { x, y, width, height }, ticks, ruled = true) {
  for (const [value, text] of ticks) {
    const [[at], size] = [frame.toCanvas([value, 0]), pen.measure(text, SMALL)];
    if (at < x - 1 || at > x + width + 1) continue;
    if (ruled)
      pen.line(
        [
          [at, y],
          [at, y + height],
        ],
        value ? pen.theme.wash : FAINT,
      );
    /** @type {Spot} */
    const spot = [clamp(at, x + size / 2 - 8, x + width + 4 - size / 2), y + height + 12];
    if (pen.claim(spot, size + 5, 10)) pen.text(text, ...spot, SMALL);
  }
}

/** @param {Pen} pen @param {Frame} frame @param {Area} area @param {Tick[]} ticks @param {number} room */
function drawYTicks(pen, frame, { x, y, width, height }, ticks, room) {
  for (const [value, text] of ticks) {
    const [, at] = frame.toCanvas([0, value]);
    if (at < y - 1 || at > y + height + 1) continue;
    pen.line(
      [
        [x, at],
        [x + width, at],
      ],
      value ? pen.theme.wash : FAINT,
    );
    if (pen.claim([x - 10, at], 8, 11)) {
      pen.text(text, x - 5, at, { ...SMALL, align: "right", room: room - 4 });
    }
  }
}
