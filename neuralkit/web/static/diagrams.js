// Neurons and the wires between them.

import { ALARM, INK, LIGHT, LIT, MUTED } from "./colors.js";
import { extent, write } from "./numbers.js";
import { Frame, inset, LINE } from "./pen.js";

/** @import { Pen } from "./pen.js" */
/** @import { Area, Diagram, Node, Spot, Wire } from "./shapes.js" */

const MOST_NUMBERED = 16; // wires
const NAME_ROOM = 80;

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
    const widths = nodes.filter((node) => node.side === side).map((node) => pen.measure(node.name));
    return Math.min(Math.max(0, ...widths), NAME_ROOM) + 8;
  });
  const radius = Math.min(
    22,
    (0.36 * (whole.height - LINE)) / (bottom - top + 1),
    whole.width / 18,
  );
  const area = inset(whole, before + radius, LINE + radius, after + radius, radius + 2);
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
    if (wire.live) pen.line(spots, LIT, 7);
    pen.context.globalAlpha = wires.length > MOST_NUMBERED ? 0.3 + 0.6 * strength : 1;
    pen.line(spots, weight > 0 ? 0 : weight < 0 ? ALARM : MUTED, 0.8 + 2 * strength);
    pen.context.globalAlpha = 1;
  }
  for (const wire of wires.length > MOST_NUMBERED ? [] : wires) numberWire(pen, wire, frame);
  for (const node of nodes) drawNode(pen, node, frame.toCanvas(node.place), radius);
  for (const [place, text] of headings) pen.text(text, ...frame.toCanvas(place), { rim: true });
}

/** @param {Pen} pen @param {Wire} wire @param {Frame} frame */
function numberWire(pen, { places, weight }, frame) {
  if (weight === null) return;
  // Wires cross halfway, so their weights stand short of it.
  const [from, to] = places.slice(-2).map(frame.toCanvas);
  const [x, y] = from.map((start, axis) => start + 0.36 * (to[axis] - start));
  pen.text(write(Number(weight.toPrecision(2))), x, y, { color: INK, bold: true, rim: true });
}

/** @param {Pen} pen @param {Node} node @param {Spot} spot @param {number} radius */
function drawNode(pen, { name, side, inside, color }, [x, y], radius) {
  pen.outline([x, y], radius);
  pen.fill(color === LIT ? LIT : color === null ? pen.theme.paper : pen.theme.wash);
  pen.stroke(INK, 1.3);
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
  if (side === "above") pen.text(name, x, y - radius - LINE / 2, style);
  if (side === "left") pen.text(name, x - radius - 6, y, { ...style, align: "right" });
  if (side === "right") pen.text(name, x + radius + 6, y, { ...style, align: "left" });
}
