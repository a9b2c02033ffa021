// The marks that lie on a plane or on a map's tiles.

import { contrasting, FAINT, hue, INK, shade } from "./colors.js";
import { clamp } from "./numbers.js";
import { HANDLE, holds, inset } from "./pen.js";

/** @import { Frame, Pen } from "./pen.js" */
/** @import { Area, Areas, Color, Field, Links, Mark, Pies, Points, Spot, Texts } from "./shapes.js" */

// Where a point's name may go, from the best place to the worst.
const AROUND = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
  [0, -1.5],
  [0, 1.5],
];
const MOST_NAMES = 300;

/** @param {Pen} pen @param {Mark[]} marks @param {Frame} frame @param {Area} area of the box */
export function drawMarks(pen, marks, frame, area) {
  /** A missing place is NaN, of which a canvas draws nothing. @param {Spot[]} xy */
  const placed = (xy) => xy.map(([x, y]) => frame.toCanvas([x ?? NaN, y ?? NaN]));
  const isOnColor = marks.some((mark) => mark.type === "Field" && (mark.opacity ?? 0) > 0.5);
  for (const mark of marks) {
    // A point or a text on the edge is drawn whole.
    if (mark.type === "Points") drawPoints(pen, mark, placed(mark.xy), area, isOnColor);
    else if (mark.type === "Texts") drawTexts(pen, mark, placed(mark.xy), area);
    else {
      pen.context.save();
      pen.context.beginPath();
      pen.context.rect(area.x - 1, area.y - 1, area.width + 2, area.height + 2);
      pen.context.clip();
      if (mark.type === "Field") drawField(pen, mark, area);
      if (mark.type === "Areas") drawAreas(pen, mark, mark.corners.map(placed));
      if (mark.type === "Links") drawLinks(pen, mark, placed(mark.xy));
      if (mark.type === "Pies") drawPies(pen, mark, placed(mark.xy), Math.abs(frame.across));
      pen.context.restore();
    }
  }
  const named = marks.filter((mark) => mark.type === "Points").filter(({ names }) => names.length);
  const spots = named.map(({ xy, names }) =>
    placed(xy.slice(0, Math.min(names.length, MOST_NAMES))),
  );
  for (const spot of spots.flat()) pen.claim(spot, 8, 8);
  named.forEach((points, n) => {
    drawNames(pen, points, spots[n], area);
  });
}

/** @param {Color | Color[]} color one for all, or one each @param {number} number */
export function colorOf(color, number) {
  return Array.isArray(color) ? color[number] : color;
}

/** @param {Pen} pen @param {Field} field @param {Area} area */
function drawField(pen, { colors, levels, ramp, opacity = 0.3 }, area) {
  const [tints, strengths] = [colors?.toReversed(), levels?.toReversed()];
  if (tints) {
    pen.image(tints, area, (row, column) => {
      const sure = strengths && tints[row][column] !== FAINT;
      return sure ? 0.03 + opacity * (strengths[row][column] ?? 0) : 0.26;
    });
  } else if (strengths) {
    const color = (/** @type {number | null} */ level) =>
      level === null ? null : shade(pen.theme.ramps[ramp], level);
    pen.image(
      strengths.map((row) => row.map(color)),
      area,
      () => 0.6,
    );
  }
}

/** @param {Pen} pen @param {Areas} areas @param {Spot[][]} polygons */
function drawAreas(pen, { color }, polygons) {
  pen.context.globalAlpha = 0.35;
  polygons.forEach((corners, n) => {
    pen.outline([0, 0], 1, corners);
    pen.fill(colorOf(color, n));
  });
}

/** @param {Pen} pen @param {Points} points @param {Spot[]} spots @param {Area} area
 * @param {boolean} isOnColor whether a dot needs a rim to stand out */
function drawPoints(pen, { look, color, levels }, spots, area, isOnColor) {
  const [radius, reach] = [clamp(15 / spots.length ** 0.3, 1.1, 6), inset(area, -3, -3, -3, -3)];
  pen.context.globalAlpha = look === "cloud" ? 0.45 : 1;
  spots.forEach((spot, n) => {
    const ink = levels ? shade(pen.theme.ramps.levels, levels[n]) : colorOf(color, n);
    if (!holds(reach, ...spot)) return;
    pen.marker(spot, look, ink, radius + Number(isOnColor && look === "dot"));
    if (isOnColor && look === "dot") pen.stroke(pen.theme.paper, 1);
  });
  pen.context.globalAlpha = 1;
}

/** Write each name beside its point, where it covers no other name or named point.
 * @param {Pen} pen @param {Points} points @param {Spot[]} spots @param {Area} area */
function drawNames(pen, { names, look }, spots, area) {
  const gap = look === "handle" ? HANDLE - 6 : 7;
  const style = { color: INK, rim: true, room: 120, bold: look === "handle" };
  spots.forEach(([x, y], n) => {
    if (!names[n]) return;
    const width = Math.min(pen.measure(names[n], style), style.room);
    const room = inset(area, width / 2 - 6, 0, width / 2 - 6, 0);
    const free = AROUND.map(
      ([across, down]) =>
        /** @type {Spot} */ ([x + across * (width / 2 + gap), y + down * (gap + 4)]),
    ).find((spot) => holds(room, ...spot) && pen.claim(spot, width + 2, 13));
    if (free) pen.text(names[n], ...free, style);
  });
}

/** @param {Pen} pen @param {Links} links @param {Spot[]} spots */
function drawLinks(pen, { pairs, color, dashed, arrows, bold, width }, spots) {
  const { context } = pen;
  const joined = (/** @type {number} */ n) => n > 0 && pairs[n - 1][1] === pairs[n][0];
  const isPath = pairs.length < 1000 && pairs.every((_, n) => !n || joined(n));
  const usual = isPath ? 1.8 : clamp(16 / Math.sqrt(pairs.length + 1), 0.5, 1.8);
  const thickness = width ?? (bold ? usual + 1.3 : usual);
  for (const ink of new Set([color].flat())) {
    const known = ([from, to] = [0, 0]) =>
      !Number.isNaN(spots[from][0] + spots[from][1] + spots[to][0] + spots[to][1]);
    const own = [...pairs.keys()].filter((n) => colorOf(color, n) === ink && known(pairs[n]));
    context.beginPath();
    own.forEach((n, place) => {
      // An unbroken path keeps its dashes in step.
      if (own[place - 1] !== n - 1 || !joined(n)) context.moveTo(...spots[pairs[n][0]]);
      context.lineTo(...spots[pairs[n][1]]);
    });
    context.setLineDash(dashed ? [5, 5] : []);
    if (width) pen.stroke(pen.theme.paper, width * 1.8);
    pen.stroke(ink, thickness);
    context.setLineDash([]);
    for (const n of arrows ? own : []) {
      drawHead(pen, spots[pairs[n][0]], spots[pairs[n][1]], ink, thickness);
    }
  }
}

/** @param {Pen} pen @param {Spot} from @param {Spot} to @param {Color} color @param {number} width */
function drawHead(pen, from, to, color, width) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const [x, y] = to.map((end, axis) => (end - from[axis]) / length);
  const size = Math.min(5 + 2.5 * width, 0.6 * length);
  pen.outline(to, size, [
    [0, 0],
    [0.4 * y - x, -y - 0.4 * x],
    [-x - 0.4 * y, 0.4 * x - y],
  ]);
  pen.fill(color);
  pen.stroke(color, width);
}

/** @param {Pen} pen @param {Texts} texts @param {Spot[]} spots @param {Area} area */
function drawTexts(pen, { texts, color, plated, spaced }, spots, area) {
  spots.forEach(([along, y], n) => {
    if (!texts[n] || !holds(inset(area, -8, -8, -8, -8), along, y)) return;
    const look = { size: plated ? 12 : 13, bold: plated, rim: !plated };
    const style = { ...look, color: colorOf(color, n), room: area.width };
    const width = Math.min(Math.max(pen.measure(texts[n], style) + 8, 18), area.width + 8);
    const x = clamp(along, area.x + width / 2 - 8, area.x + area.width - width / 2 + 8);
    if (!pen.claim([x, y], width, 14) && spaced) return;
    if (plated) {
      const plate = style.color === INK ? pen.theme.paper : hue(pen.theme, style.color);
      pen.box({ x: x - width / 2, y: y - 9, width, height: 18 }, plate, 4);
      pen.stroke(INK, 1);
      style.color = contrasting(plate);
    }
    pen.text(texts[n], x, y + 0.5, style);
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
