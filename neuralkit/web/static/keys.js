// What explains a panel: its colour bar, legend and small print, and its words for a screen reader.

import { INK, shade } from "./colors.js";
import { extent, write } from "./numbers.js";

/** @import { Pen } from "./pen.js" */
/** @import { Panel, Scale } from "./shapes.js" */

const MOST_LINES = 5; // of a legend
const KEY_ROOM = 170;
const MOST_SPOKEN = 64; // values of one panel

/** @param {Panel} panel @returns {Scale | null | undefined} */
export function scaleOf(panel) {
  if (panel.scale || panel.type !== "Tiles" || panel.colors) return panel.scale;
  const [low, high] = extent(panel.values ?? []);
  return { ramp: panel.ramp ?? "heat", low, high, label: "", ends: [] };
}

/** Return the lines that go under a panel, each as a function that draws it from (x, y).
 * @param {Pen} pen @param {Panel} panel @param {number} width
 * @returns {((x: number, y: number) => void)[]} */
export function keyLines(pen, panel, width) {
  const scale = scaleOf(panel);
  const words = (/** @type {string} */ text) =>
    wrapped(text.split(" ").filter(Boolean), (word) => pen.measure(`${word} `), width).map(
      (line) => (/** @type {number} */ x, /** @type {number} */ y) =>
        pen.text(line.join(" "), x + width / 2, y, { room: width }),
    );
  const size = (/** @type {{text: string}} */ key) =>
    Math.min(pen.measure(key.text), KEY_ROOM) + 30;
  // Tiles are tinted, but the pies on them are not.
  const namesTiles =
    panel.type === "Tiles" && panel.colors && !panel.marks?.some((mark) => mark.type === "Pies");
  const legend = wrapped(panel.legend ?? [], size, width + 12)
    .slice(0, MOST_LINES)
    .map((keys) => (/** @type {number} */ x, /** @type {number} */ y) => {
      let left = x + (width + 12 - keys.reduce((sum, key) => sum + size(key), 0)) / 2;
      for (const key of keys) {
        const tinted = namesTiles && key.look === "cell";
        pen.marker([left + 7, y], key.look, tinted ? pen.tint(key.color) : key.color, 4);
        pen.text(key.text, left + 18, y, { align: "left", color: INK, room: KEY_ROOM });
        left += size(key);
      }
    });
  return [
    ...(scale ? [drawScale.bind(null, pen, scale, width), ...words(scale.label)] : []),
    ...legend,
    ...words(panel.note ?? ""),
  ];
}

/** @template Item @param {Item[]} items @param {(item: Item) => number} size @param {number} width */
function wrapped(items, size, width) {
  /** @type {Item[][]} */
  const lines = [];
  let used = Infinity;
  for (const item of items) {
    if (used + size(item) > width) {
      lines.push([]);
      used = 0;
    }
    lines.at(-1)?.push(item);
    used += size(item);
  }
  return lines;
}

/** @param {Scale} scale */
function endsOf({ low, high, ends }) {
  return ends.length ? ends : [low, high].map((value) => write(value, [low, high]));
}

/** @param {Pen} pen @param {Scale} scale @param {number} room @param {number} left @param {number} y */
function drawScale(pen, scale, room, left, y) {
  const [low, high] = endsOf(scale);
  const [before, after] = [pen.measure(low) + 6, pen.measure(high) + 6];
  const width = Math.max(Math.min(140, room - before - after - 12), 12);
  const x = left + (room - width + before - after) / 2;
  const blend = pen.context.createLinearGradient(x, 0, x + width, 0);
  for (let stop = 0; stop <= 12; stop++) {
    blend.addColorStop(stop / 12, shade(pen.theme.ramps[scale.ramp], stop / 12));
  }
  pen.context.fillStyle = blend;
  pen.context.fillRect(x, y - 4, width, 8);
  pen.text(low, x - 6, y, { align: "right" });
  pen.text(high, x + width + 6, y, { align: "left" });
}

/** Return what a panel shows, in its own words and numbers, so that it suits any language.
 * @param {Panel} panel */
export function describe(panel) {
  const scale = scaleOf(panel);
  const parts = [
    panel.title,
    contents(panel).filter(Boolean).slice(0, MOST_SPOKEN).join("; "),
    scale && `${scale.label} ${endsOf(scale).join(" … ")}`.trim(),
    panel.legend?.map((key) => key.text).join(", "),
    panel.note,
  ];
  return parts.filter(Boolean).join(". ");
}

/** @param {Panel} panel @returns {string[]} */
function contents(panel) {
  const listed = (/** @type {(number | null)[]} */ values) =>
    values.slice(0, 12).map((value) => (value === null ? "?" : write(value)));
  switch (panel.type) {
    case "Plane":
      return [
        ...panel.axes.map(
          (name, n) => `${name} ${listed(panel.box.map((xy) => xy[n])).join(" … ")}`,
        ),
        ...[...panel.x_ticks, ...panel.y_ticks].map(([, text]) => text),
        ...panel.marks.flatMap((mark) => {
          if (mark.type === "Texts") return mark.texts;
          if (mark.type !== "Points") return [];
          const names =
            mark.look === "handle" ? mark.xy.map((_, n) => mark.names[n] ?? "") : mark.names;
          return names
            .slice(0, MOST_SPOKEN)
            .map((name, n) => `${name} (${listed(mark.xy[n]).join(", ")})`);
        }),
      ];
    case "Tiles":
      return (panel.texts ?? []).map((text) => text.replaceAll("\n", ", "));
    case "Pictures":
      return panel.captions;
    case "Grid":
      return panel.values.slice(0, 12).map((row, n) => {
        return `${panel.rows[n] ?? n}: ${(panel.texts[n] ?? listed(row)).join(", ")}`;
      });
    case "Bars":
      return panel.values.slice(0, MOST_SPOKEN).map((value, n) => {
        return `${panel.names[n] ?? n}: ${listed([value].flat()).join(" + ")}`;
      });
    case "Curve":
      return [listed([...panel.values.slice(0, 1), ...panel.values.slice(-1)]).join(" → ")];
    case "Diagram":
      return panel.nodes.map(({ name, inside, below }) => `${name} ${inside} ${below}`.trim());
    case "TextTable":
      return [];
  }
}
