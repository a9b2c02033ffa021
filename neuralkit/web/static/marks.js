// The marks of a plane: points, links, a tinted field, texts and divided discs.

import { INK, shade } from "./colors.js";
import { clamp } from "./numbers.js";

/** @import { Frame, Pen } from "./pen.js" */
/** @import { Color, Links, Mark, Pies, Points, Spot, Texts } from "./shapes.js" */

/** @param {Pen} pen @param {Mark[]} marks @param {Frame} frame @param {[Spot, Spot]} box */
export function drawMarks(pen, marks, frame, box) {
  for (const mark of marks) {
    if (mark.type === "Field") {
      pen.image(mark.colors.toReversed(), frame.areaOf(box), true);
      continue;
    }
    const spots = mark.xy.map(frame.toCanvas);
    if (mark.type === "Points") drawPoints(pen, mark, spots);
    if (mark.type === "Links") drawLinks(pen, mark, spots);
    if (mark.type === "Texts") drawTexts(pen, mark, spots);
    if (mark.type === "Pies") drawPies(pen, mark, spots, Math.abs(frame.across));
  }
}

/** @param {Color | Color[]} color one for all, or one each @param {number} number */
function colorOf(color, number) {
  return Array.isArray(color) ? color[number] : color;
}

/** @param {Pen} pen @param {Points} points @param {Spot[]} spots */
function drawPoints(pen, { look, color, levels }, spots) {
  const radius = clamp(15 / spots.length ** 0.3, 1.1, 5);
  pen.context.globalAlpha = look === "cloud" ? 0.45 : 1;
  spots.forEach((spot, n) => {
    const ink = levels ? shade(pen.theme.ramps.levels, levels[n]) : colorOf(color, n);
    pen.marker(spot, look, ink, radius);
  });
  pen.context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Links} links @param {Spot[]} spots */
function drawLinks(pen, { pairs, color, dashed, width }, spots) {
  const { context } = pen;
  context.setLineDash(dashed ? [5, 5] : []);
  for (const ink of new Set([color].flat())) {
    context.beginPath();
    pairs.forEach(([from, to], n) => {
      if (colorOf(color, n) !== ink) return;
      context.moveTo(...spots[from]);
      context.lineTo(...spots[to]);
    });
    if (width) pen.stroke(pen.theme.paper, width * 1.8);
    pen.stroke(ink, width ?? clamp(16 / Math.sqrt(pairs.length + 1), 0.5, 1.8));
  }
  context.setLineDash([]);
}

/** @param {Pen} pen @param {Texts} texts @param {Spot[]} spots */
function drawTexts(pen, { texts, color, plated }, spots) {
  spots.forEach(([x, y], n) => {
    if (plated) {
      const width = Math.max(pen.measure(texts[n], { bold: true }) + 8, 18);
      pen.box({ x: x - width / 2, y: y - 9, width, height: 18 }, pen.theme.paper, 4);
      pen.stroke(INK, 1);
    }
    pen.text(texts[n], x, y + 0.5, { color, bold: plated, room: 100, rim: !plated });
  });
}

/** @param {Pen} pen @param {Pies} pies @param {Spot[]} spots @param {number} scale */
function drawPies(pen, { radii, counts, colors }, spots, scale) {
  spots.forEach((spot, n) => {
    const [radius, total] = [radii[n] * scale, counts[n].reduce((sum, count) => sum + count, 0)];
    if (!total) return;
    pen.outline(spot, radius + Math.min(1, scale / 25));
    pen.fill(pen.theme.paper);
    let angle = -Math.PI / 2;
    counts[n].forEach((count, category) => {
      if (!count) return;
      const end = angle + (2 * Math.PI * count) / total;
      pen.context.beginPath();
      pen.context.moveTo(...spot);
      pen.context.arc(...spot, radius, angle, end);
      pen.fill(colors[category]);
      angle = end;
    });
  });
}
