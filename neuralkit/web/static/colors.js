// What a scene's colours look like, on light paper and on dark.

/** @import { Color } from "./shapes.js" */
/** @typedef {typeof LIGHT} Theme */

// The categories begin with Okabe and Ito's, which colour-blind readers can tell apart.
export const LIGHT = {
  paper: "#ffffff",
  wash: "#eef1f5",
  // INK, MUTED, FAINT, MODEL, LIT and ALARM, which a scene numbers from -1 down.
  roles: ["#1c2430", "#667180", "#c9cfd8", "#273244", "#f0a500", "#d6301d"],
  categories: words(`#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #c9b800 #773300
    #003388 #88aacc #446644 #664466 #33cc88 #9977ee #552244 #bbaa66`),
  ramps: {
    heat: words("#fffbe0 #bfe5b8 #4fb8c3 #2473b4 #16296e"),
    distance: words("#fffde8 #fee391 #fe9929 #cc4c02 #662506"),
    grey: words("#f8f9fb #d3d9e1 #9aa5b4 #5d6a7e"),
    levels: words("#440154 #3b528b #21918c #5ec962 #e5d219"),
    signed: words("#c23a2b #f0a88c #f6f6f6 #8fc0df #1b62a8"),
    pixels: words("#eef1f5 #1c2430"),
  },
};

/** @type {Theme} */
export const DARK = {
  paper: "#14181f",
  wash: "#232a35",
  roles: ["#e8ecf2", "#9aa5b4", "#414b5a", "#dde4ee", "#ffc53d", "#ff6b5b"],
  categories: words(`#3d9be0 #f0ad1f #22bd90 #e08fbc #8fd3fa #f57c2b #f0e442 #c08552
    #7c8cff #bbddff #86ad86 #b58fb5 #44ee99 #b59aff #d9608f #cdbd7d`),
  ramps: {
    heat: words("#18234a #235a96 #3aa3b5 #a5dbb0 #fdf6c9"),
    distance: words("#23222b #6b3a1a #c4600f #f9a93c #fff0b8"),
    grey: words("#1d232d #384252 #66738a #aab4c4"),
    levels: words("#7b4fa3 #4f6fb8 #25a8a2 #5ec962 #fde725"),
    signed: words("#ff7a66 #8f4239 #232a35 #2d6391 #6cb8f5"),
    pixels: words("#232a35 #e8ecf2"),
  },
};

export const [INK, MUTED, FAINT, MODEL, LIT, ALARM] = [-1, -2, -3, -4, -5, -6];

/** @param {string} text */
function words(text) {
  return text.split(/\s+/);
}

/** Return the theme that suits an element: dark where the page writes in a light colour.
 * @param {Element} element */
export function themeOf(element) {
  const [, green] = getComputedStyle(element).color.match(/[\d.]+/g) ?? [];
  return Number(green) > 140 ? DARK : LIGHT;
}

/** @param {Theme} theme @param {Color} color */
export function hue({ categories, roles }, color) {
  if (typeof color === "string") return color;
  return color < 0 ? roles[-1 - color] : categories[color % categories.length];
}

/** Return red, green and blue from 0 to 255. @param {string} hex */
export function channels(hex) {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/** Return a colour as it looks when thinly laid on the paper.
 * @param {Theme} theme @param {Color} color */
export function tint(theme, color) {
  return mixed(channels(theme.paper), channels(hue(theme, color)), 0.5);
}

/** Return the ink that is easiest to read on a colour. @param {string} hex */
export function contrasting(hex) {
  const [red, green, blue] = channels(hex);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? LIGHT.roles[0] : LIGHT.paper;
}

/** @param {number[]} from @param {number[]} to @param {number} share */
function mixed(from, to, share) {
  const parts = from.map((part, n) => Math.round(part + share * (to[n] - part)));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/** @type {WeakMap<string[], string[]>} */
const blended = new WeakMap();
const SHADES = 128;

/** Return the colour at a level from 0 to 1. @param {string[]} ramp @param {number} level */
export function shade(ramp, level) {
  const shades = blended.get(ramp) ?? blend(ramp);
  return shades[Math.round(Math.min(Math.max(level, 0), 1) * SHADES)];
}

/** @param {string[]} ramp */
function blend(ramp) {
  const stops = ramp.map(channels);
  const shades = Array.from({ length: SHADES + 1 }, (_, step) => {
    const place = (step / SHADES) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    return mixed(stops[below], stops[below + 1], place - below);
  });
  blended.set(ramp, shades);
  return shades;
}
