// What the page of `neuralkit map` knows, from page_data in table_map.py, and its scenes.

import { tileCorners } from "./cells.js";
import { INK, LIGHT, LIT, MUTED } from "./colors.js";
import { extent } from "./numbers.js";

/** @import { Color, Links, Mark, Plane, Spot, Texts, Tiles } from "./shapes.js" */
/** @typedef {{noun: string, units: number[], colors: string[], borders: Spot[], hearts: number[]}} Division */

/** Rows go unit by unit: those of unit u are numbered from starts[u] up to starts[u + 1].
 * @type {{lattice: Tiles["lattice"], places: Spot[], divisions: Division[], chosen: number,
 *   columns: string[], areLevels: boolean[], planes: number, weights: number[][], heights: number[],
 *   others: [string, number[]][], hits: number[], groupNames: string[], groupCounts: number[][],
 *   starts: number[], labels: string[] | null, texts: {values: string[], which: number[]}[],
 *   rowNumbers: number[], groups: number[], distances: number[], outliers: number[],
 *   sites: {axes: string[], box: [Spot, Spot], xy: Spot[], units: number[]} | null,
 *   file: {label: string | null, rows: number[], units: number[]}}} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const words = JSON.parse(document.getElementById("words")?.textContent ?? "");
const { lattice } = data;
const DOT = /** @type {const} */ ("dot");
const MOST_NAMED = 30; // of the rows that were found
const FORMULA = /(^|[;\t\n])(?=[\s"]*[-=+@＝＋－＠])/g; // where a spreadsheet could start one

/** Return one of the page's sentences, with its blanks filled. @param {string} key @param {unknown[]} values */
export function say(key, ...values) {
  return String(words[key]).replaceAll("{}", () => String(values.shift()));
}

/** The ways to shade the map. Segments have colours in place of values.
 * @type {{name: string, values?: number[], ramp?: "grey"}[]} */
export const shadings = [
  { name: words.segments },
  { name: words.heights, values: data.heights, ramp: "grey" },
  { name: words.hits, values: data.hits },
  ...data.columns.map((name, column) => ({ name, values: data.weights[column] })),
  ...data.others.map(([name, values]) => ({ name: say("unlearned", name), values })),
];

/** @param {number} row */
export function labelOf(row) {
  return data.labels?.[row] ?? say("row", data.rowNumbers[row]);
}

/** @param {number} unit */
export function rowsOf(unit) {
  const start = data.starts[unit];
  return Array.from({ length: data.starts[unit + 1] - start }, (_, n) => start + n);
}

/** @param {string} text */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @type {{values: string[], which: number[]}[] | undefined} */
let searchable;

/** Return the rows that hold some words in any column of text, whole matches first.
 * @param {string} words */
export function findRows(words) {
  const query = fold(words);
  if (!query) return [];
  const all = [...data.rowNumbers.keys()];
  searchable ??= [{ values: all.map(labelOf), which: all }, ...data.texts].map((text) => ({
    values: text.values.map(fold),
    which: text.which,
  }));
  const columns = searchable;
  const having = (/** @type {(cell: string) => boolean} */ test) =>
    all.filter((row) => columns.some(({ values, which }) => test(values[which[row]])));
  return [
    ...new Set([...having((cell) => cell === query), ...having((cell) => cell.includes(query))]),
  ];
}

/** The unit of each row. */
export const unitOf = data.hits.flatMap((_, unit) => rowsOf(unit).map(() => unit));

/** @param {Spot[]} ends two for each line @param {Color} color @param {number} [width] @returns {Links} */
function lines(ends, color, width) {
  /** @type {Spot[]} */
  const pairs = Array.from({ length: ends.length / 2 }, (_, n) => [2 * n, 2 * n + 1]);
  return { type: "Links", xy: ends, pairs, color, width };
}

/** @param {number[]} units @param {Color} color @param {number} width */
export function outlines(units, color, width) {
  const corners = tileCorners(lattice);
  const sides = corners.flatMap((corner, n) => [corner, corners[(n + 1) % corners.length]]);
  /** @type {Spot[]} */
  const ends = units.flatMap((unit) => {
    const [x, y] = lattice.centres[unit];
    return sides.map(
      ([across, down]) => /** @type {Spot} */ ([x + 0.92 * across, y + 0.92 * down]),
    );
  });
  return lines(ends, color, width);
}

/** Return a column's weights as a small map. @param {number} column @param {Division} division @returns {Tiles} */
export function plane(column, { borders }) {
  const [title, values] = [data.columns[column], data.weights[column]];
  return { type: "Tiles", title, lattice, values, marks: [lines(borders, INK, 0.9)] };
}

/** Return the rows at their places, in their segments' colours. @param {Division} division @returns {Plane[]} */
export function sites({ noun, units, colors }) {
  if (!data.sites) return [];
  const { axes, box, xy } = data.sites;
  const inks = colors.map((pale) => `oklch(from ${pale} calc(l - 0.22) calc(c * 2.5) h)`);
  const legend = inks.map((color, n) => ({ text: `${noun} ${n}`, color, look: DOT }));
  const color = data.sites.units.map((unit) => inks[units[unit]]);
  const marks = [{ type: /** @type {const} */ ("Points"), xy, look: DOT, color, names: [] }];
  const scales = { equal: true, counted: false, x_ticks: [], y_ticks: [] };
  return [{ type: "Plane", title: "", marks, box, axes, legend, ...scales }];
}

/** Return the map, with a disc or a name for each unit's rows, and its segments' borders and numbers.
 * @param {Division} division @param {number} shading @param {boolean} isNamed
 * @param {number[]} found rows, which are named in any case @param {Mark[]} highlights @returns {Tiles} */
export function map(division, shading, isNamed, found, highlights) {
  const { name, values, ramp } = shadings[shading];
  const { noun, units, colors, borders } = division;
  const hearts = colors.length > 1 ? division.hearts : [];
  const nearest = [...data.hits.keys()].flatMap((unit) => rowsOf(unit).slice(0, 1));
  const cells = values ? [] : colors.map((color, n) => ({ text: `${noun} ${n}`, color }));
  const groups = isNamed ? [] : data.groupNames.map((text, color) => ({ text, color }));
  return {
    type: "Tiles",
    title: say("shaded", name),
    lattice,
    values: values ?? [],
    ramp,
    colors: values ? undefined : units.map((segment) => colors[segment]),
    marks: [
      lines(borders, values ? INK : LIGHT.roles[0], 2.2),
      ...highlights,
      ...(isNamed ? [] : [discs()]),
      { ...names(found.slice(0, MOST_NAMED)), color: LIT, plated: true },
      { ...texts(hearts, (unit) => String(units[unit])), plated: true },
      names(isNamed ? nearest : []),
    ],
    legend: [
      ...groups.map((key) => ({ ...key, look: /** @type {const} */ ("disc") })),
      ...cells.map((key) => ({ ...key, look: /** @type {const} */ ("cell") })),
    ],
  };
}

/** @returns {Mark} */
function discs() {
  const most = extent(data.hits)[1];
  return {
    type: "Pies",
    xy: lattice.centres,
    radii: data.hits.map((hits) => 0.08 + 0.26 * Math.sqrt(hits / most)),
    counts: data.groupCounts,
    colors: data.groupNames.length ? [...data.groupNames.keys()] : [MUTED],
  };
}

/** @param {number[]} rows */
function names(rows) {
  const units = rows.map((row) => unitOf[row]);
  return texts(units, (_, n) => labelOf(rows[n]));
}

/** Return texts on units. One that would cover another is left out, and none is cut short.
 * @param {number[]} units @param {(unit: number, n: number) => string} text @returns {Texts} */
function texts(units, text) {
  const xy = units.map((unit) => lattice.centres[unit]);
  return { type: "Texts", xy, texts: units.map(text), color: INK, spaced: true };
}

/** Return a CSV file with every row's unit and segment. @param {Division} division */
export function csv({ units }) {
  const { label, rows } = data.file;
  const labels = new Map(data.rowNumbers.map((number, row) => [number, labelOf(row)]));
  const cell = (/** @type {string} */ text) =>
    `"${text.replace(FORMULA, "$1'").replaceAll('"', '""')}",`;
  const lines = data.file.units.map((unit, n) => {
    return `${rows[n]},${label ? cell(labels.get(rows[n]) ?? "") : ""}${unit},${units[unit]}`;
  });
  return `\ufeffrow,${label ? cell(label) : ""}unit,segment\r\n${lines.join("\r\n")}\r\n`;
}
