// Panels made of cells: a map's tiles, small pictures, and a matrix of weights.

import { INK, LIT, MUTED, shade } from "./colors.js";
import { drawMarks } from "./marks.js";
import { extent, nearest, share, write } from "./numbers.js";
import { Frame, holds, inset, LINE, polygon } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Locator, Pictures, Spot, Tiles, Weights } from "./shapes.js" */

const MOST_PICTURES = 48;

/** Return a tile's corners, around its centre. @param {Tiles["lattice"]} lattice */
export function tileCorners({ hexagonal }) {
  return hexagonal ? polygon(6, [1 / Math.sqrt(3)]) : polygon(4, [Math.SQRT1_2], 1 / 8);
}

/** Return the bottom left and top right of the tiles, whose y points down.
 * @param {Tiles["lattice"]} lattice @returns {[Spot, Spot]} */
export function tileBox({ centres }) {
  const [left, right] = extent(centres.map(([x]) => x));
  const [top, bottom] = extent(centres.map(([, y]) => y));
  return [
    [left - 0.6, bottom + 0.7],
    [right + 0.6, top - 0.7],
  ];
}

/** @param {Pen} pen @param {Tiles} tiles @param {Area} whole @returns {Locator} */
export function drawTiles(pen, tiles, whole) {
  const { lattice, values, colors, marks = [], legend = [] } = tiles;
  const [ramp, range] = [pen.theme.ramps[tiles.ramp ?? "heat"], extent(values)];
  const keyed = pen.legend(legend, whole);
  const [box, corners] = [tileBox(lattice), tileCorners(lattice)];
  const frame = new Frame(box, colors ? keyed : pen.scale(ramp, range, keyed), true);
  const size = frame.across > 10 ? frame.across - 0.8 : frame.across + 0.5; // a seam, if there is room
  lattice.centres.forEach((centre, n) => {
    const value = values[n] ?? null;
    pen.outline(frame.toCanvas(centre), size, corners);
    pen.fill(colors?.[n] ?? (value === null ? pen.theme.paper : shade(ramp, share(value, range))));
  });
  drawMarks(pen, marks, frame, box);
  return (x, y) => {
    const unit = nearest(lattice.centres, frame.toPlace([x, y]), Math.hypot(...corners[0]));
    return unit < 0 ? null : [unit];
  };
}

/** @param {Pen} pen @param {Pictures} pictures @param {Area} whole @returns {Locator} */
export function drawPictures(pen, { levels, captions, marked, note, across: fixed }, whole) {
  const shown = fixed ? levels : levels.slice(0, MOST_PICTURES);
  const foot = note || (levels.length > shown.length ? `+ ${levels.length - shown.length}` : "");
  const area = inset(whole, 0, 0, 0, foot ? LINE : 0);
  if (!shown.length) return () => null;

  // Of all the ways to put the pictures in lines, take the one that makes their pixels largest.
  const [rows, columns] = [shown[0].length, shown[0][0].length];
  const [gap, head] = [fixed && fixed > 6 ? 3 : 10, captions.length ? LINE : 0];
  const pixelWith = (/** @type {number} */ across) =>
    Math.min(
      (area.width / across - gap) / columns,
      (area.height / Math.ceil(shown.length / across) - gap - head) / rows,
    );
  const across =
    fixed ?? shown.reduce((best, _, n) => (pixelWith(n + 1) >= pixelWith(best) ? n + 1 : best), 1);
  const pixel = Math.max(pixelWith(across), 0.5);
  const [width, height] = [pixel * columns, pixel * rows];
  const left = area.x + (area.width - across * (width + gap) + gap) / 2;

  const areas = shown.map((picture, n) => {
    const x = left + (n % across) * (width + gap);
    const y = area.y + Math.floor(n / across) * (height + gap + head) + head + gap / 2;
    const lit = n === marked;
    if (lit) pen.box(inset({ x, y, width, height }, -3, -3, -3, -3), LIT, 4);
    const style = { color: lit ? INK : MUTED, bold: lit, room: width + gap - 2 };
    pen.text(captions[n] ?? "", x + width / 2, y - head / 2 - 2, style);
    drawGrid(pen, picture, { x, y, width, height }, pen.theme.ramps.pixels, [0, 1]);
    return { x, y, width, height };
  });
  const end = area.y + Math.ceil(shown.length / across) * (height + gap + head);
  pen.text(foot, area.x + area.width / 2, end + LINE / 2, { room: area.width });
  return (x, y) => {
    const n = areas.findIndex((each) => holds(each, x, y));
    if (n < 0) return null;
    return [n, Math.floor((y - areas[n].y) / pixel), Math.floor((x - areas[n].x) / pixel)];
  };
}

/** @param {Pen} pen @param {Weights} weights @param {Area} whole */
export function drawWeights(pen, { values }, whole) {
  const largest = Math.max(...extent(values.flat()).map(Math.abs)) || 1;
  const room = pen.scale(pen.theme.ramps.signed, [-largest, largest], whole);
  const side = Math.min(room.width / values[0].length, room.height / values.length);
  const [width, height] = [side * values[0].length, side * values.length];
  const area = { x: room.x + (room.width - width) / 2, y: room.y, width, height };
  drawGrid(pen, values, area, pen.theme.ramps.signed, [-largest, largest]);
  for (const [row, line] of side >= 34 ? values.entries() : []) {
    line.forEach((value, column) => {
      if (value === null) return;
      const color = Math.abs(value) > 0.7 * largest ? pen.theme.paper : INK;
      const [x, y] = [area.x + (column + 0.5) * side, area.y + (row + 0.5) * side];
      pen.text(write(Number(value.toPrecision(2))), x, y, { color, size: 11, room: side });
    });
  }
}

/** @param {Pen} pen @param {(number | null)[][]} values @param {Area} area @param {string[]} ramp
 * @param {Spot} range */
function drawGrid(pen, values, area, ramp, range) {
  const side = area.height / values.length;
  const colors = values.map((line) =>
    line.map((value) => (value === null ? null : shade(ramp, share(value, range)))),
  );
  if (side <= 7) pen.image(colors, area, false);
  // Larger cells have seams between them.
  for (const [row, line] of side > 7 ? colors.entries() : []) {
    line.forEach((color, column) => {
      if (color === null) return;
      pen.context.fillStyle = color;
      pen.context.fillRect(area.x + column * side, area.y + row * side, side - 1, side - 1);
    });
  }
}
