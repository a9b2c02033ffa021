// Drawing on a canvas in CSS pixels: text, lines and markers.

import { channels, hue, INK, MUTED, tint } from "./colors.js";
import { extent } from "./numbers.js";

/** @import { Theme } from "./colors.js" */
/** @import { Area, Color, Look, Spot } from "./shapes.js" */
/** @typedef {{color?: Color, align?: CanvasTextAlign, size?: number, bold?: boolean,
 *   room?: number, rim?: boolean}} Lettering */

export const LINE = 18; // the height of a line of text
export const HANDLE = 20; // how far a handle reaches from its point
const TURN = 2 * Math.PI;

/** Return a polygon's corners, at each radius in turn.
 * @param {number} count @param {number[]} radii @param {number} [turn] @returns {Spot[]} */
export function polygon(count, radii, turn = 0) {
  return Array.from({ length: count }, (_, n) => {
    const [angle, radius] = [TURN * (n / count + turn), radii[n % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const [SQUARE, DIAMOND] = [polygon(4, [1.25], 1 / 8), polygon(4, [1.25])];
const PLUS = polygon(12, [1.3, 1.3, 0.55], -1 / 24);
const CROSS = polygon(12, [1.3, 1.3, 0.55], 1 / 12);
// Categories differ in shape as well as in colour. null is a circle.
const SHAPES = [null, SQUARE, polygon(3, [1.4]), DIAMOND, polygon(3, [1.4], 1 / 2), PLUS, CROSS];

/** For each look: its size beside a row's, the least radius, and its shape unless the colour picks it.
 * @type {Record<Exclude<Look, "handle">,
 *   {scale: number, least?: number, shape?: Spot[] | null, hollow?: boolean}>} */
const LOOKS = {
  cloud: { scale: 0.9 },
  dot: { scale: 1 },
  stop: { scale: 0.75 },
  knot: { scale: 0.55, shape: null },
  unit: { scale: 0.8, shape: null },
  centre: { scale: 1.5, least: 6, shape: DIAMOND },
  sample: { scale: 1.4, least: 7, shape: null, hollow: true },
  winner: { scale: 1.1, least: 5, shape: null },
  wrong: { scale: 1.5, shape: null, hollow: true },
  test: { scale: 1.5, shape: null, hollow: true },
  born: { scale: 1.1, least: 5, shape: PLUS },
  pruned: { scale: 1.1, least: 5, shape: CROSS },
  depot: { scale: 1.6, least: 7, shape: polygon(10, [1.5, 0.65]) },
  cell: { scale: 1.6, shape: SQUARE },
  disc: { scale: 1.2, shape: null },
};

export class Pen {
  /** @type {Area[]} */
  #claimed = [];
  #font = ""; // setting a font is slow, even to the same one

  /** @param {CanvasRenderingContext2D} context @param {Theme} theme @param {number} [step] of the run */
  constructor(context, theme, step = 0) {
    this.step = step;
    this.context = context;
    this.theme = theme;
    Object.assign(context, { lineCap: "round", lineJoin: "round", textBaseline: "middle" });
  }

  /** Return a text's width, and take up its font. @param {string} text @param {Lettering} [style] */
  measure(text, { size = 12, bold = false } = {}) {
    const font = `${bold ? 600 : 400} ${size}px Inter, system-ui, sans-serif`;
    if (font !== this.#font) this.context.font = this.#font = font;
    return this.context.measureText(text).width;
  }

  /** @param {string[]} texts @param {Lettering} [style] */
  widest(texts, style) {
    return texts.reduce((most, text) => Math.max(most, this.measure(text, style)), 0);
  }

  /** Take a rectangle for a label, and say whether it was free.
   * @param {Spot} centre @param {number} width @param {number} height */
  claim([x, y], width, height) {
    const taken = this.#claimed.some(
      (other) =>
        2 * Math.abs(other.x - x) < other.width + width &&
        2 * Math.abs(other.y - y) < other.height + height,
    );
    if (!taken) this.#claimed.push({ x, y, width, height });
    return !taken;
  }

  /** Write a text that reads upwards.
   * @param {string} text @param {number} x @param {number} y @param {Lettering} [style] */
  upright(text, x, y, style) {
    const level = this.context.getTransform();
    this.context.transform(0, -1, 1, 0, x, y);
    this.text(text, 0, 0, style);
    this.context.setTransform(level);
  }

  /** Write a text, shortened to fit its `room`.
   * @param {string} text @param {number} x @param {number} y @param {Lettering} [style] */
  text(text, x, y, style = {}) {
    const { color = MUTED, align = "center", room = Infinity, rim = false } = style;
    const width = this.measure(text, style);
    let [shown, kept] = [text, Math.ceil((text.length * room) / width)];
    while (width > room && kept > 1 && this.measure(shown, style) > room) {
      shown = `${text.slice(0, --kept).trimEnd()}…`;
    }
    this.context.textAlign = align;
    if (rim) {
      Object.assign(this.context, { strokeStyle: this.theme.paper, lineWidth: 4 });
      this.context.strokeText(shown, x, y);
    }
    this.context.fillStyle = hue(this.theme, color);
    this.context.fillText(shown, x, y);
  }

  /** @param {Spot[]} spots @param {Color} color @param {number} width */
  line(spots, color, width = 1) {
    this.context.beginPath();
    for (const [x, y] of spots) this.context.lineTo(x, y);
    this.stroke(color, width);
  }

  /** @param {Color} color @param {number} width */
  stroke(color, width) {
    this.context.strokeStyle = hue(this.theme, color);
    this.context.lineWidth = width;
    this.context.stroke();
  }

  /** Return the pale form of a scene's colour. A CSS colour stays as it is. @param {Color} color */
  tint(color) {
    return typeof color === "string" ? color : tint(this.theme, color);
  }

  /** @param {Color} color */
  fill(color) {
    this.context.fillStyle = hue(this.theme, color);
    this.context.fill();
  }

  /** @param {Area} area @param {Color} color @param {number} [rounding] */
  box({ x, y, width, height }, color, rounding = 0) {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, rounding);
    this.fill(color);
  }

  /** Stretch a table of colours over an area. As one image, it is far quicker than cell by cell.
   * @param {(Color | null)[][]} rows @param {Area} area
   * @param {(row: number, column: number) => number} [opacity] makes it a smooth wash */
  image(rows, { x, y, width, height }, opacity) {
    const image = new ImageData(rows[0].length, rows.length);
    /** @type {Map<Color, number[]>} */
    const known = new Map();
    const { data } = image;
    let [at, latest, bytes] = [0, /** @type {Color | null} */ (null), [0, 0, 0]];
    for (let row = 0; row < image.height; row++) {
      for (let column = 0; column < image.width; column++, at += 4) {
        const color = rows[row][column];
        if (color === null) continue;
        if (color !== latest) {
          [latest, bytes] = [color, known.get(color) ?? channels(hue(this.theme, color))];
          known.set(color, bytes);
        }
        for (let part = 0; part < 3; part++) data[at + part] = bytes[part];
        data[at + 3] = opacity ? 255 * opacity(row, column) : 255;
      }
    }
    const small = new OffscreenCanvas(image.width, image.height);
    small.getContext("2d")?.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = Boolean(opacity) || width < image.width;
    this.context.imageSmoothingQuality = "high";
    this.context.drawImage(small, x, y, width, height);
  }

  /** Begin a path that is a circle, or a polygon with these corners.
   * @param {Spot} centre @param {number} radius @param {Spot[] | null} [corners] */
  outline([x, y], radius, corners = null) {
    this.context.beginPath();
    if (!corners) return this.context.arc(x, y, radius, 0, TURN);
    for (const [across, down] of corners) {
      this.context.lineTo(x + radius * across, y + radius * down);
    }
    this.context.closePath();
  }

  /** @param {Spot} spot @param {Look} look @param {Color} color @param {number} radius */
  marker(spot, look, color, radius) {
    if (look === "handle") return this.#handle(spot, color);
    const { scale, least = 0, shape, hollow } = LOOKS[look];
    const usual = SHAPES[typeof color === "number" && color > 0 ? color % SHAPES.length : 0];
    this.outline(spot, Math.max(scale * radius, least), shape === undefined ? usual : shape);
    if (least) this.stroke(this.theme.paper, hollow ? 5 : 3);
    if (hollow) this.stroke(color, least ? 2.2 : 1.2);
    else this.fill(color);
  }

  /** A ring, through which its point shows, with an arrowhead on each of four sides.
   * @param {Spot} spot @param {Color} color */
  #handle([x, y], color) {
    this.outline([x, y], HANDLE - 8);
    this.context.globalAlpha = 0.2;
    this.fill(color);
    this.context.globalAlpha = 1;
    this.stroke(this.theme.paper, 5);
    this.stroke(color, 2.5);
    polygon(4, [HANDLE - 3]).forEach(([across, down], side) => {
      this.outline([x + across, y + down], 3.6, polygon(3, [1], side / 4));
      this.stroke(this.theme.paper, 2);
      this.fill(INK);
    });
  }
}

/** How a box of a panel's own units lies on an area of the canvas. */
export class Frame {
  /** @param {[Spot, Spot]} box the corners that go to the bottom left and to the top right
   * @param {Area} area @param {boolean} equal whether both axes share one scale */
  constructor([[left, bottom], [right, top]], area, equal) {
    this.ranges = [extent([left, right]), extent([bottom, top])];
    const scales = [area.width / (right - left || 1), -area.height / (top - bottom || 1)];
    const least = Math.min(...scales.map(Math.abs));
    this.across = equal ? least * Math.sign(scales[0]) : scales[0];
    this.down = equal ? least * Math.sign(scales[1]) : scales[1];
    this.middle = [(left + right) / 2, (bottom + top) / 2];
    this.centre = [area.x + area.width / 2, area.y + area.height / 2];
  }

  /** @param {Spot} place @returns {Spot} */
  toCanvas = ([x, y]) => [
    this.centre[0] + (x - this.middle[0]) * this.across,
    this.centre[1] + (y - this.middle[1]) * this.down,
  ];

  /** @param {[Spot, Spot]} box @returns {Area} */
  areaOf(box) {
    const [[left, bottom], [right, top]] = box.map(this.toCanvas);
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  /** @param {Spot} spot @returns {Spot} */
  toPlace = ([x, y]) => [
    this.middle[0] + (x - this.centre[0]) / this.across,
    this.middle[1] + (y - this.centre[1]) / this.down,
  ];
}

/** @param {Area} area @param {number} x @param {number} y */
export function holds(area, x, y) {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/** @param {Area} area @param {number} left @param {number} top @param {number} right
 * @param {number} bottom @returns {Area} */
export function inset({ x, y, width, height }, left, top, right, bottom) {
  return {
    x: x + left,
    y: y + top,
    width: Math.max(width - left - right, 1),
    height: Math.max(height - top - bottom, 1),
  };
}
