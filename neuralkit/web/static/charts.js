// Panels with axes: planes, curves and bars.

import { FAINT, INK, LIT } from "./colors.js";
import { drawMarks } from "./marks.js";
import { clamp, extent, ticks, write } from "./numbers.js";
import { Frame, holds, inset, LINE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Bars, Curve, Locator, Plane } from "./shapes.js" */

const MARGIN = 42; // for the numbers of the y axis

/** @param {Pen} pen @param {Plane} plane @param {Area} whole @returns {Locator} */
export function drawPlane(pen, { box, marks, equal, axes, legend }, whole) {
  const left = axes.length > 1 ? MARGIN + LINE : 1;
  const area = inset(pen.legend(legend, whole), left, 2, 1, axes.length ? 2 * LINE : 1);
  const filled = marks.some((mark) => mark.type === "Field");
  const frame = new Frame(box, filled ? area : inset(area, 8, 8, 8, 8), equal);
  if (filled) Object.assign(area, frame.areaOf(box));
  drawAxes(pen, frame, area, axes);

  pen.context.save();
  pen.context.beginPath();
  pen.context.roundRect(area.x, area.y, area.width, area.height, 6);
  pen.stroke(FAINT, 1);
  pen.context.clip();
  drawMarks(pen, marks, frame, box);
  pen.context.restore();

  return (x, y) => (holds(area, x, y) ? frame.toPlace([x, y]) : null);
}

/** @param {Pen} pen @param {Curve} curve @param {Area} whole */
export function drawCurve(pen, { steps, values, color }, whole) {
  const [across, up] = [extent(steps), extent(values)];
  const area = inset(whole, MARGIN, 8, 10, LINE + 2);
  const frame = new Frame(
    [
      [across[0], up[0]],
      [across[1], up[1]],
    ],
    area,
    false,
  );
  drawAxes(pen, frame, area, ["", ""], true);
  const known = [...values.keys()].filter((n) => values[n] !== null);
  const spots = known.map((n) => frame.toCanvas([steps[n], values[n] ?? 0]));
  pen.line(spots, color, 2);
  for (const spot of spots.slice(-1)) pen.marker(spot, "disc", color, 3);
  for (const n of known.slice(-1)) {
    const latest = write(values[n] ?? 0);
    pen.text(latest, whole.x + whole.width, whole.y - LINE / 2, { align: "right", color: INK });
  }
}

/** @param {Pen} pen @param {Bars} bars @param {Area} whole */
export function drawBars(pen, { values, behind }, whole) {
  const [low, high] = extent([0, ...values, ...behind]);
  const area = inset(whole, MARGIN, 8, 4, LINE + 2);
  const frame = new Frame(
    [
      [-0.5, low],
      [values.length - 0.5, high || 1],
    ],
    area,
    false,
  );
  const tallest = extent(values)[1];
  drawAxes(pen, frame, area, ["", ""], true);
  values.forEach((value, n) => {
    for (const [height, color] of [
      [behind[n], FAINT],
      [value, value === tallest ? LIT : 0],
    ]) {
      const [x, y] = frame.toCanvas([n - 0.4, height]);
      pen.box({ x, y, width: 0.8 * frame.across, height: -height * frame.down }, color);
    }
  });
}

/** Draw the grid and numbers of the axes that are named: none, x, or x and y.
 * @param {Pen} pen @param {Frame} frame @param {Area} area @param {string[]} names
 * @param {boolean} [counted] whether x takes only whole numbers */
function drawAxes(pen, frame, { x, y, width, height }, names, counted = false) {
  const [right, bottom] = [x + width, y + height];
  const [low, high] = [frame.toPlace([x, bottom]), frame.toPlace([right, y])];
  if (names.length > 0) {
    const range = extent([low[0], high[0]]);
    for (const tick of ticks(range, width / 80)) {
      if (counted && !Number.isInteger(tick)) continue;
      const [at] = frame.toCanvas([tick, 0]);
      if (!counted)
        pen.line(
          [
            [at, y],
            [at, bottom],
          ],
          pen.theme.wash,
        );
      if (at < right - 8) pen.text(write(tick, range), at, bottom + 11, { size: 11 });
    }
    pen.text(names[0], x + width / 2, bottom + 1.5 * LINE, { room: width });
  }
  if (names.length > 1) {
    const range = extent([low[1], high[1]]);
    for (const tick of ticks(range, clamp(height / 28, 3, 7))) {
      const [, at] = frame.toCanvas([0, tick]);
      pen.line(
        [
          [x, at],
          [right, at],
        ],
        pen.theme.wash,
      );
      pen.text(write(tick, range), x - 5, at, { size: 11, align: "right", room: MARGIN + 2 });
    }
    pen.context.save();
    pen.context.translate(x - MARGIN - LINE / 2, y + height / 2);
    pen.context.rotate(-Math.PI / 2);
    pen.text(names[1], 0, 0, { room: height });
    pen.context.restore();
  }
}
