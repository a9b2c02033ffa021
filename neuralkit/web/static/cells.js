// Panels made of cells: a map's tiles, small pictures, and a matrix.

import { contrasting, FAINT, INK, LIT, MUTED, shade } from "./colors.js";
import { scaleOf } from "./keys.js";
import { drawMarks } from "./marks.js";
import { clamp, extent, nearest, share } from "./numbers.js";
import { Frame, holds, inset, LINE, polygon } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Drawn, Grid, Pictures, Spot, Tiles } from "./shapes.js" */

const MOST_PICTURES = 48;
const LARGEST_CELL = 52; // of a matrix
const SMALL = { size: 11 };
const [HEXAGON, SQUARE] = [polygon(6, [1 / Math.sqrt(3)]), polygon(4, [Math.SQRT1_2], 1 / 8)];

/** Return a tile's corners, around its centre. @param {Tiles["lattice"]} lattice */
export function tileCorners({ hexagonal }) {
  return hexagonal ? HEXAGON : SQUARE;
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

/** @param {Tiles} tiles @param {number} width @param {number} room */
export function tilesHeight({ lattice, texts = [] }, width, room) {
  const [[left, bottom], [right, top]] = tileBox(lattice);
  const forWords = texts.some((text) => text.length > 3) ? 68 * (bottom - top) : 0;
  return Math.min((width * (bottom - top)) / (right - left), Math.max(room, forWords));
}

/** @param {Pen} pen @param {Tiles} tiles @param {Area} whole @returns {Drawn} */
export function drawTiles(pen, tiles, whole) {
  const { lattice, colors, texts = [], borders = [], marks = [], finer } = tiles;
  const [box, corners, scale] = [tileBox(lattice), tileCorners(lattice), scaleOf(tiles)];
  const frame = new Frame(box, whole, true);
  const isFine = finer && !texts.length && frame.across > 10;
  const [centres, values] = isFine ? finer : [lattice.centres, tiles.values];
  const fills = centres.map((_, n) => {
    if (colors) return colors[n] === FAINT ? pen.theme.wash : pen.tint(colors[n]);
    const value = values?.[n] ?? null;
    if (!scale || value === null) return pen.theme.wash;
    return shade(pen.theme.ramps[scale.ramp], share(value, [scale.low, scale.high]));
  });
  const step = frame.across / (isFine ? 2 : 1);
  const size = step > 10 ? step - 0.8 : step + 0.5; // a seam, if there is room
  centres.forEach((centre, n) => {
    pen.outline(frame.toCanvas(centre), size, corners);
    pen.fill(fills[n]);
    if (fills[n] === pen.theme.wash && step > 10) pen.stroke(FAINT, 0.6);
  });
  pen.context.beginPath();
  for (const [from, to] of borders) {
    pen.context.moveTo(...frame.toCanvas(from));
    pen.context.lineTo(...frame.toCanvas(to));
  }
  pen.stroke(pen.theme.paper, clamp(frame.across / 6, 2, 4));
  pen.stroke(INK, clamp(frame.across / 12, 1, 2));
  const font = clamp(Math.floor((12 * 0.9 * step) / pen.widest(texts.flatMap(linesOf))), 9, 13);
  for (const [n, text] of step >= 14 ? texts.entries() : []) {
    writeOnTile(pen, linesOf(text), frame.toCanvas(centres[n]), step, font, fills[n]);
  }
  drawMarks(pen, marks, frame, frame.areaOf(box));
  /** @type {Drawn["locate"]} */
  const locate = (x, y) => {
    const unit = nearest(lattice.centres, frame.toPlace([x, y]), Math.hypot(...corners[0]));
    return unit < 0 ? null : [unit];
  };
  return { frame, locate };
}

/** @param {string} text */
function linesOf(text) {
  return text.split("\n");
}

/** Write the lines that fit, and count the rest.
 * @param {Pen} pen @param {string[]} lines @param {Spot} centre @param {number} width
 * @param {number} size of the letters @param {string} fill */
function writeOnTile(pen, lines, [x, y], width, size, fill) {
  const most = Math.max(Math.floor((0.75 * width) / (size + 1)), 1);
  const kept = lines.length > most ? Math.max(most - 1, 1) : most;
  const shown = [...lines.slice(0, kept), ...(kept < most ? [`+${lines.length - kept}`] : [])];
  shown.forEach((line, n) => {
    const down = (n - (shown.length - 1) / 2) * (size + 1);
    pen.text(line, x, y + down, { size, color: contrasting(fill), room: width - 3 });
  });
}

/** Of all the ways to put pictures in lines, return the one that makes their pixels largest.
 * @param {Pictures} pictures @param {number} width @param {number} height */
function arranged({ levels, captions, across: fixed }, width, height) {
  const count = fixed ? levels.length : Math.min(levels.length, MOST_PICTURES);
  const [rows, columns] = [levels[0]?.length ?? 1, levels[0]?.[0].length ?? 1];
  const [gap, head] = [fixed && fixed > 8 ? 3 : 16, captions.length ? LINE : 0];
  const foot = count < levels.length ? LINE : 0;
  const pixelWith = (/** @type {number} */ across) =>
    Math.min(
      (width / across - gap) / columns,
      ((height - foot) / Math.ceil(count / across) - gap - head) / rows,
      count > 1 ? Math.max(125 / Math.max(rows, columns), 10) : Infinity,
    );
  let across = fixed ?? 1;
  for (let n = 2; !fixed && n <= count; n++) if (pixelWith(n) >= pixelWith(across)) across = n;
  const pixel = Math.max(pixelWith(across), 0.5);
  const tall = Math.ceil(count / across) * (pixel * rows + gap + head) + foot;
  return { count, across, pixel, gap, head, tall, width: pixel * columns, height: pixel * rows };
}

/** @param {Pictures} pictures @param {number} width @param {number} room */
export function picturesHeight(pictures, width, room) {
  return arranged(pictures, width, room).tall;
}

/** @param {Pen} pen @param {Pictures} pictures @param {Area} area @returns {Drawn} */
export function drawPictures(pen, pictures, area) {
  const { levels, captions, marked, scale } = pictures;
  const { count, across, pixel, gap, head, width, height } = arranged(
    pictures,
    area.width,
    area.height,
  );
  const left = area.x + (area.width - across * (width + gap) + gap) / 2;
  const areas = levels.slice(0, count).map((picture, n) => {
    const x = left + (n % across) * (width + gap);
    const y = area.y + Math.floor(n / across) * (height + gap + head) + head + gap / 2;
    const lit = n === marked;
    if (lit) pen.box(inset({ x, y, width, height }, -3, -3, -3, -3), LIT, 4);
    const style = { color: lit ? INK : MUTED, bold: lit, room: width + gap - 2 };
    pen.text(captions[n] ?? "", x + width / 2, y - head / 2 - 2, style);
    drawCells(
      pen,
      picture,
      { x, y, width, height },
      pen.theme.ramps[scale?.ramp ?? "pixels"],
      [0, 1],
    );
    return { x, y, width, height };
  });
  if (count < levels.length) {
    pen.text(
      `+ ${levels.length - count}`,
      area.x + area.width / 2,
      area.y + area.height - LINE / 2,
    );
  }
  /** @type {Drawn["locate"]} */
  const locate = (x, y) => {
    const n = areas.findIndex((each) => holds(each, x, y));
    if (n < 0) return null;
    return [n, Math.floor((y - areas[n].y) / pixel), Math.floor((x - areas[n].x) / pixel)];
  };
  return { locate };
}

/** Return the room for a matrix's names, to its left and above it, and a cell's side and height.
 * @param {Pen} pen @param {Grid} grid @param {number} width @param {number} height */
function laidOut(pen, { values, rows, columns, axes }, width, height) {
  const names = pen.widest(rows.length ? rows : [String(values.length)], SMALL);
  const left = Math.min(names, 0.3 * width) + 8 + (axes[1] ? LINE : 0);
  const widest = Math.min((width - left - 4) / values[0].length, LARGEST_CELL);
  const heads = pen.widest(columns, SMALL);
  const sideUnder = (/** @type {number} */ top) => Math.min(widest, (height - top) / values.length);
  const turned = heads > sideUnder(axes[0] ? 2 * LINE : LINE) - 2;
  const top = (turned ? Math.min(heads, 80) + 8 : LINE) + (axes[0] ? LINE : 0);
  // Cells are square, unless that would leave no room for every row's name.
  const side = sideUnder(top);
  const tall = rows.length ? Math.max(side, Math.min(14, (height - top) / values.length)) : side;
  return { left, top, turned, side, tall };
}

/** @param {Pen} pen @param {Grid} grid @param {number} width @param {number} room */
export function gridHeight(pen, grid, width, room) {
  const { top, tall } = laidOut(pen, grid, width, room);
  return top + tall * grid.values.length + 2;
}

/** @param {Pen} pen @param {Grid} grid @param {Area} whole @returns {Drawn} */
export function drawGrid(pen, grid, whole) {
  const { values, rows, columns, axes, texts, lit, scale } = grid;
  const { left, top, turned, side, tall } = laidOut(pen, grid, whole.width, whole.height - 1);
  const [width, height] = [side * values[0].length, tall * values.length];
  const x = whole.x + Math.max((whole.width - width) / 2, left);
  const area = { x, y: whole.y + top, width, height };
  const across = (/** @type {number} */ column) => x + (column + 0.5) * side;
  const down = (/** @type {number} */ row) => area.y + (row + 0.5) * tall;
  const fills = drawCells(pen, values, area, pen.theme.ramps[scale.ramp], [scale.low, scale.high]);

  const every = (/** @type {number} */ step) =>
    [1, 2, 5, 10, 20, 50, 100].find((n) => n * step >= (n > 1 ? 22 : 11)) ?? 1000;
  for (let row = 0; row < values.length; row += every(tall)) {
    const room = left - 7 - (axes[1] ? LINE : 0);
    pen.text(rows[row] ?? `${row}`, x - 6, down(row), { ...SMALL, align: "right", room });
  }
  const perHead = columns.length || values[0].length <= 10 ? side : 0.6 * side; // two digits
  for (let column = 0; column < values[0].length; column += every(perHead)) {
    const [name, at] = [columns[column] ?? `${column}`, across(column)];
    if (turned) pen.upright(name, at, area.y - 5, { ...SMALL, align: "left", room: 80 });
    else pen.text(name, at, area.y - LINE / 2, SMALL);
  }
  pen.text(axes[0] ?? "", x + width / 2, whole.y + LINE / 2, { room: whole.width - left });
  pen.upright(axes[1] ?? "", x - left + LINE / 2, area.y + height / 2, { room: height + 24 });

  const written = side >= 16 ? texts : [];
  const size = Math.min(Math.floor((12 * (side - 4)) / pen.widest(written.flat())), 12);
  for (const [row, line] of size >= 9 ? written.entries() : []) {
    line.forEach((text, column) => {
      const color = contrasting(fills[row][column] ?? pen.theme.paper);
      pen.text(text, across(column), down(row), { color, size });
    });
  }
  for (const [row, column] of lit) {
    pen.context.beginPath();
    pen.context.rect(x + column * side + 0.5, area.y + row * tall + 0.5, side - 2, tall - 2);
    pen.stroke(LIT, Math.min(side / 4, 3));
  }
  /** @type {Drawn["locate"]} */
  const locate = (atX, atY) =>
    holds(area, atX, atY) ? [(atY - area.y) / tall, (atX - x) / side].map(Math.floor) : null;
  return { locate };
}

/** @param {Pen} pen @param {(number | null)[][]} values @param {Area} area @param {string[]} ramp
 * @param {Spot} range */
function drawCells(pen, values, area, ramp, range) {
  const [side, tall] = [area.width / values[0].length, area.height / values.length];
  const colors = values.map((line) =>
    line.map((value) => (value === null ? null : shade(ramp, share(value, range)))),
  );
  if (side <= 7) pen.image(colors, area);
  // Larger cells have seams between them.
  for (const [row, line] of side > 7 ? colors.entries() : []) {
    line.forEach((color, column) => {
      if (color === null) return;
      pen.context.fillStyle = color;
      pen.context.fillRect(area.x + column * side, area.y + row * tall, side - 1, tall - 1);
    });
  }
  return colors;
}
