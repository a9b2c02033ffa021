// Ranges of numbers, and how to write them.

/** @import { Spot } from "./shapes.js" */

/** Return the lowest and the highest value. @param {(number | null)[]} values @returns {Spot} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 0];
}

/** Return where a value lies in a range, from 0 to 1. @param {number} value @param {Spot} range */
export function share(value, [low, high]) {
  return high - low > 1e-12 * Math.abs(high) ? (value - low) / (high - low) : 0.5;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @type {Record<string, Intl.NumberFormat>} kept, since each is slow to make */
const formats = {};

/** Write a value to three digits, or to as many more as tell it from others in its range.
 * @param {number} value @param {Spot} [range] */
export function write(value, [low, high] = [value, value]) {
  const size = Math.floor(Math.log10(Math.abs(value) || 1));
  const spread = high > low ? Math.floor(Math.log10(high - low)) : size;
  const plain = size > -5 && size < 12;
  const digits = clamp(Math.max(size - spread + 3, plain ? size + 1 : 0), 3, 15);
  const notation = plain ? "standard" : "scientific";
  formats[notation + digits] ??= new Intl.NumberFormat("en", {
    maximumSignificantDigits: digits,
    notation,
  });
  const text = formats[notation + digits].format(value).replaceAll("-", "−");
  // In many languages, 3,246 would be read as a little over 3.
  return /^(en|$)/.test(document.documentElement.lang) ? text : text.replaceAll(",", "\u00a0");
}

/** Return about `count` round numbers within a range. @param {Spot} range @param {number} count */
export function ticks([low, high], count) {
  const rough = (high - low) / Math.max(count, 2);
  if (!(rough > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power * 1.3 >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, n) => (first + n) * step + 0,
  );
}

/** Return the number of the spot nearest to a place, or -1 if none is within reach.
 * @param {Spot[]} spots @param {Spot} place @param {number} reach */
export function nearest(spots, [x, y], reach) {
  let [best, least] = [-1, reach];
  spots.forEach((spot, number) => {
    const gap = Math.hypot(spot[0] - x, spot[1] - y);
    if (gap < least) [best, least] = [number, gap];
  });
  return best;
}
