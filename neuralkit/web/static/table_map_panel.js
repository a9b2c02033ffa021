// The tables beside the map: one unit's rows and weights, and the rows that a search found.

import { hue, themeOf } from "./colors.js";
import { element } from "./dom.js";
import { extent, share, write } from "./numbers.js";
import { data, labelOf, rowsOf, say, unitOf, words } from "./table_map_data.js";

const FIRST_ROWS = 8;
const MORE_ROWS = 200;
const ranges = data.weights.map(extent);
const outliers = new Set(data.outliers);

/** Return what there is to say of a unit. Rows that were found come first.
 * @param {number} unit @param {Set<number>} found @param {import("./table_map_data.js").Division} division */
export function unitPanel(unit, found, { noun, units, colors }) {
  const count = data.hits[unit];
  const rows = rowsOf(unit).sort((a, b) => Number(found.has(b)) - Number(found.has(a)));
  const heading = [
    say("unit", unit),
    ...(colors.length > 1 ? [`${noun} ${units[unit]}`] : []),
    say(count === 1 ? "oneRow" : "rows", write(count)),
  ];
  const line = (/** @type {number} */ row) =>
    element(
      "tr",
      { className: found.has(row) ? "found" : "" },
      element("td", {}, ...describe(row)),
      number(String(data.rowNumbers[row])),
      number(write(data.distances[row])),
    );
  const unlisted = count > rows.length ? say("unlisted", write(count - rows.length)) : "";
  const weights = data.columns.map((_, column) => weightLine(unit, column));
  const summary = element("summary", {}, words.weights);
  return [
    element("h3", {}, heading.join(" · ")),
    element("p", { className: "gist" }, `${traits(unit).join(", ") || words.middling}.`),
    ...(count ? [longTable(words.rowsHeader, rows, line)] : []),
    element("p", { className: "muted" }, unlisted),
    element("details", {}, summary, table(words.weightsHeader, weights)),
  ];
}

/** Return the columns in which a unit stands farthest out among the units. @param {number} unit */
function traits(unit) {
  const ranks = data.weights.map(
    (all) => all.filter((each) => each < all[unit]).length / all.length,
  );
  const isMarked = (/** @type {number} */ column) =>
    data.areLevels[column]
      ? data.weights[column][unit] > 0.75
      : Math.abs(ranks[column] - 0.5) > 0.25;
  return [...ranks.keys()]
    .filter((column) => ranges[column][0] < ranges[column][1] && isMarked(column))
    .sort((a, b) => Math.abs(ranks[b] - 0.5) - Math.abs(ranks[a] - 0.5))
    .slice(0, 4)
    .map((column) => {
      const name = data.columns[column];
      return data.areLevels[column] ? name : say(ranks[column] > 0.5 ? "high" : "low", name);
    });
}

/** @param {number[]} rows @param {(unit: number) => void} visit */
export function foundTable(rows, visit) {
  const line = (/** @type {number} */ row) => {
    const unit = unitOf[row];
    const button = element("button", { onclick: () => visit(unit) }, say("unit", unit));
    return element("tr", {}, element("td", {}, ...describe(row)), number(button));
  };
  return longTable([words.found, ""], rows, line);
}

/** @param {number} row */
function describe(row) {
  const others = data.texts.map(({ values, which }) => values[which[row]]).filter(Boolean);
  const swatch = element("span", { className: "swatch", hidden: !data.groupNames.length });
  swatch.style.background = hue(themeOf(document.body), data.groups[row]);
  return [
    swatch,
    labelOf(row),
    ...(outliers.has(row) ? [" ", element("mark", {}, words.outlier)] : []),
    element("span", { className: "muted" }, ` ${others.slice(0, 3).join(", ")}`),
  ];
}

/** @param {number} unit @param {number} column */
function weightLine(unit, column) {
  const weight = data.weights[column][unit];
  const bar = element("span", { className: "bar" });
  bar.style.width = `${100 * share(weight, ranges[column])}%`;
  const name = element("td", {}, data.columns[column]);
  return element("tr", {}, name, number(write(weight, ranges[column])), element("td", {}, bar));
}

/** @param {string | Node} content */
function number(content) {
  return element("td", { className: "number" }, content);
}

/** @param {string[]} headings @param {HTMLElement[]} lines */
function table(headings, lines) {
  const cells = headings.map((text, n) => element("th", { className: n ? "number" : "" }, text));
  return element("table", {}, element("thead", {}, element("tr", {}, ...cells)), ...lines);
}

/** Return a table of the first rows, and a button that adds more.
 * @param {string[]} headings @param {number[]} rows @param {(row: number) => HTMLElement} line */
function longTable(headings, rows, line) {
  const [lines, more] = [table(headings, []), element("button", { className: "more" })];
  const waiting = [...rows];
  const add = (/** @type {number} */ count) => {
    lines.append(...waiting.splice(0, count).map(line));
    more.textContent = say("more", write(waiting.length));
    more.hidden = !waiting.length;
  };
  more.addEventListener("click", () => add(MORE_ROWS));
  add(FIRST_ROWS);
  return element("div", {}, lines, more);
}
