// Neurons and the wires between them.

import { ALARM, INK, LIGHT, LIT, MUTED } from "./colors.js";
import { extent, write } from "./numbers.js";
import { Frame, inset, LINE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Diagram, Node, Spot, Wire } from "./shapes.js" */

const MOST_NUMBERED = 16; // wires
const NAME_ROOM = 80;
const LONGEST_STEP = 110; // pixels for each 1 across

/** @param {Diagram} diagram @param {number} room */
export function diagramHeight({ nodes }, room) {
  const [top, bottom] = extent(nodes.map(({ place }) => place[1]));
  return Math.min(110 * (bottom - top + 1) + LINE, room);
}

/** @param {Pen} pen @param {Diagram} diagram @param {Area} whole */
export function drawDiagram(pen, { nodes, wires, headings }, whole) {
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
