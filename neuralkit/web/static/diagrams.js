// Neurons and the wires between them.

import { ALARM, INK, LIGHT, LIT, MUTED } from "./colors.js";
import { extent, nearest, write } from "./numbers.js";
import { Frame, inset, LINE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Diagram, Drawn, Node, Spot, Wire } from "./shapes.js" */

const MOST_NUMBERED = 16; // wires
const NAME_ROOM = 80;
const LONGEST_STEP = 110; // pixels for each 1 across

/** @param {Diagram} diagram @param {number} room */
export function diagramHeight(diagram, room) {
  const [top, bottom] = extent(diagram.nodes.map(({ place }) => place[1]));
  return isPictured(diagram) ? room : Math.min(110 * (bottom - top + 1) + LINE, room);
}

/** @param {Pen} pen @param {Diagram} diagram @param {Area} whole @returns {Drawn | void} */
export function drawDiagram(pen, diagram, whole) {
  const { nodes, wires, headings } = diagram;
  if (isPictured(diagram)) return drawPictured(pen, diagram, whole);
  const places = [
    ...nodes.map((node) => node.place),
    ...wires.flatMap((wire) => wire.places),
    ...headings.map(([place]) => place),
  ];
  const [left, right] = extent(places.map(([x]) => x));
  const [top, bottom] = extent(places.map(([, y]) => y));
  const [before, after] = ["left", "right"].map((side) => {
    const names = nodes.filter((node) => node.side === side).map((node) => node.name);
    const spare = (whole.width - LONGEST_STEP * (right - left)) / 2;
    return Math.max(Math.min(pen.widest(names), NAME_ROOM) + 8, 14, spare);
  });
  const radius = Math.min(
    24,
    (0.36 * (whole.height - LINE)) / (bottom - top + 1),
    whole.width / 16,
  );
  // Room is kept for texts under the units, so that nothing moves when they appear.
  const area = inset(whole, before + radius, LINE + radius, after + radius, LINE + radius);
  const frame = new Frame(
    [
      [left, bottom],
      [right, top],
    ],
    area,
    false,
  );

  const strongest = Math.max(...wires.map((wire) => Math.abs(wire.weight ?? 0))) || 1;
  for (const wire of wires) {
    const [spots, weight] = [wire.places.map(frame.toCanvas), wire.weight ?? 0];
    const strength = Math.abs(weight) / strongest;
    pen.context.globalAlpha = 0.28;
    if (wire.live) pen.line(spots, LIT, 10);
    pen.context.globalAlpha = wires.length > MOST_NUMBERED ? 0.3 + 0.6 * strength : 1;
    pen.line(spots, weight > 0 ? 0 : weight < 0 ? ALARM : MUTED, 0.8 + 2 * strength);
    pen.context.globalAlpha = 1;
  }
  for (const node of nodes) drawNode(pen, node, frame.toCanvas(node.place), radius);
  for (const wire of wires.length > MOST_NUMBERED ? [] : wires) numberWire(pen, wire, frame);
  for (const [place, text] of headings) pen.text(text, ...frame.toCanvas(place), { rim: true });
}

/** @param {Diagram} diagram */
export function isPictured({ nodes }) {
  return nodes.some((node) => node.picture);
}

/** Return a unit's picture as a field: colour 0 where its output is low, and 1 where it is high.
 * @param {number[][]} picture */
export function asField(picture) {
  return {
    colors: picture.map((row) => row.map((level) => Number(level > 0.5))),
    levels: picture.map((row) => row.map((level) => Math.abs(2 * level - 1))),
  };
}

/** Draw a network whose units show their outputs, with beads that run along its wires as it learns.
 * @param {Pen} pen @param {Diagram} diagram @param {Area} whole @returns {Drawn} */
function drawPictured(pen, { nodes, wires }, whole) {
  const { context, theme } = pen;
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    extent(nodes.map(({ place }) => place[axis])),
  );
  const layers = new Set(nodes.map(({ place }) => place[0])).size;
  const row = whole.height / (bottom - top + 1);
  const half = Math.min(0.43 * row, whole.width / (4 * layers), 36);
  const names = pen.widest(nodes.map(({ name }) => name)) + 6;
  const area = inset(whole, half + names, row / 2, half + names, row / 2);
  const corners = /** @type {[Spot, Spot]} */ ([
    [left, bottom],
    [right, top],
  ]);
  const frame = new Frame(corners, area, false);

  for (const { places, weight } of wires) {
    const [[x0, y0], [x1, y1]] = places.map(frame.toCanvas);
    const strength = Math.tanh(Math.abs(weight ?? 0) / 4); // on a fixed scale, so wires grow
    const [middle, width] = [(x0 + x1) / 2, 0.6 + strength * Math.min(half / 4, 7)];
    context.beginPath();
    context.moveTo(x0 + half, y0);
    context.bezierCurveTo(middle, y0, middle, y1, x1 - half, y1);
    context.globalAlpha = 0.2 + 0.35 * strength;
    pen.stroke(Number((weight ?? 0) > 0), width);
    context.setLineDash([1, 8 + width]);
    context.lineDashOffset = -1.5 * pen.step;
    context.globalAlpha = 0.3 + 0.7 * strength;
    pen.stroke(Number((weight ?? 0) > 0), width + 0.6);
    context.setLineDash([]);
  }
  context.globalAlpha = 1;
  for (const { place, picture, name, side, inside } of nodes) {
    const [[x, y], { colors, levels }] = [frame.toCanvas(place), asField(picture ?? [[0.5]])];
    const square = { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
    pen.box(square, theme.paper, half / 4);
    context.save();
    context.clip();
    pen.image(colors, square, (down, across) => 0.9 * levels[down][across]);
    context.restore();
    pen.stroke(inside ? ALARM : INK, 1.3);
    pen.text(inside, x, y, { color: ALARM, size: 1.5 * half });
    const align = side === "left" ? "right" : "left";
    pen.text(name, x + (side === "left" ? -1 : 1) * (half + 4), y, { color: INK, align });
  }
  const spots = nodes.map(({ place }) => frame.toCanvas(place));
  /** @type {Drawn["locate"]} */
  const locate = (x, y) => {
    const unit = nearest(spots, [x, y], 1.3 * half);
    return unit < 0 ? null : [unit];
  };
  return { locate };
}

/** @param {Pen} pen @param {Wire} wire @param {Frame} frame */
function numberWire(pen, { places, weight, text }, frame) {
  if (weight === null && !text) return;
  const shown = text || write(Number(weight?.toPrecision(2)));
  const style = { color: INK, bold: true };
  const width = pen.measure(shown, style) + 6;
  const [from, to] = places.slice(-2).map(frame.toCanvas);
  // Wires cross halfway, so a weight stands short of that if it can.
  const spots = [0.36, 0.5, 0.64, 0.26, 0.74].map(
    (share) => /** @type {Spot} */ (from.map((start, axis) => start + share * (to[axis] - start))),
  );
  const [x, y] = spots.find((spot) => pen.claim(spot, width, 14)) ?? spots[0];
  pen.box({ x: x - width / 2, y: y - 8, width, height: 15 }, pen.theme.paper, 5);
  pen.text(shown, x, y, style);
}

/** @param {Pen} pen @param {Node} node @param {Spot} spot @param {number} radius */
function drawNode(pen, { name, side, inside, color, below }, [x, y], radius) {
  pen.outline([x, y], radius);
  pen.fill(color === LIT ? LIT : color === null ? pen.theme.paper : pen.theme.wash);
  pen.stroke(INK, 1.3);
  pen.claim([x, y], 1.7 * radius, 1.7 * radius);
  const lines = inside.replaceAll("-", "−").split("\n");
  const size = Math.min(
    12,
    (12 * 1.8 * radius) / Math.max(...lines.map((line) => pen.measure(line))),
  );
  for (const [n, line] of size >= 8 ? lines.entries() : []) {
    const down = (n - (lines.length - 1) / 2) * (size + 1);
    pen.text(line, x, y + down, { size, color: color === LIT ? LIGHT.roles[0] : INK });
  }
  const style = { color: INK, rim: true, room: NAME_ROOM };
  for (const [text, down] of /** @type {const} */ ([
    [side === "above" ? name : "", -1],
    [below, 1],
  ])) {
    if (!text) continue;
    pen.text(text, x, y + down * (radius + LINE / 2), style);
    pen.claim([x, y + down * (radius + LINE / 2)], pen.measure(text), 12);
  }
  if (side === "left") pen.text(name, x - radius - 6, y, { ...style, align: "right" });
  if (side === "right") pen.text(name, x + radius + 6, y, { ...style, align: "left" });
}
