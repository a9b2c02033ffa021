// The page of `neuralkit map`: pointing, searching, shading and saving.

import { tileBox } from "./cells.js";
import { ALARM, LIT } from "./colors.js";
import { element } from "./dom.js";
import { write } from "./numbers.js";
import { Painter } from "./painter.js";
import { data, findRows, map, outlines, plane, shadings, unitOf } from "./table_map_data.js";
import { foundTable, unitPanel } from "./table_map_panel.js";

const TALLEST = 680;
const LETTER = 7; // pixels
/** @type {Record<string, [number, number]>} rows down and columns across */
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const stage = byId("map");
const shade = /** @type {HTMLSelectElement} */ (byId("shade"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const names = /** @type {HTMLInputElement} */ (byId("names"));
const painter = new Painter(stage, { tallest: TALLEST });

/** @type {number | undefined} */
let current;
let held = false; // whether the current unit stays when the pointer moves on
/** @type {Set<number>} */
let found = new Set();

function paint() {
  const foundUnits = [...new Set([...found].map((row) => unitOf[row]))];
  const highlights = [
    outlines(foundUnits, LIT, 2.5),
    outlines(current === undefined ? [] : [current], ALARM, 3),
  ];
  const letters = names.checked ? lettersInCell() : 0;
  painter.paint({ columns: [[map(shade.selectedIndex, letters, highlights)]] });
}

function lettersInCell() {
  const [[left, bottom], [right, top]] = tileBox(data.lattice);
  const cell = Math.min(stage.clientWidth / (right - left), TALLEST / (bottom - top));
  return Math.max(Math.floor(cell / LETTER), 1);
}

/** @param {number} unit @param {boolean} hold */
function show(unit, hold = true) {
  [current, held] = [unit, hold];
  byId("unit").replaceChildren(...unitPanel(unit, found));
  paint();
}

function find() {
  const rows = findRows(search.value);
  found = new Set(rows);
  const total = write(data.rowNumbers.length);
  byId("count").textContent = search.value.trim() && `${write(rows.length)} of ${total} rows`;
  byId("found").replaceChildren(...(rows.length ? [foundTable(rows, show)] : []));
  if (rows.length) return show(unitOf[rows[0]]);
  held = false;
  paint();
}

stage.addEventListener("pointermove", (event) => {
  const unit = painter.locate(event)?.place[0];
  // A finger that moves is scrolling.
  if (held || event.pointerType === "touch" || unit === undefined || unit === current) return;
  show(unit, false);
});

stage.addEventListener("click", (event) => {
  const unit = painter.locate(event)?.place[0];
  if (unit === undefined) held = false;
  else show(unit, !(held && unit === current));
});

stage.addEventListener("keydown", (event) => {
  if (event.key === "Escape") held = false;
  if (!(event.key in MOVES)) return;
  event.preventDefault();
  if (current === undefined) return show(0);
  const [row, column] = data.places[current].map((at, axis) => at + MOVES[event.key][axis]);
  const next = data.places.findIndex((place) => place[0] === row && place[1] === column);
  show(next < 0 ? current : next);
});

// The history holds the controls' state, so that Back restores the menu and the map together.
function remember() {
  history.replaceState(
    { shade: shade.selectedIndex, search: search.value, names: names.checked },
    "",
  );
}

function restore() {
  const state = history.state ?? { shade: data.clusterColors.length > 1 ? 1 : 0, search: "" };
  shade.selectedIndex = state.shade < shadings.length ? state.shade : 0;
  search.value = state.search;
  names.checked = Boolean(state.names);
  find();
}

shade.append(...shadings.map(({ name }) => new Option(name)));
shade.addEventListener("change", paint);
names.addEventListener("change", paint);
search.addEventListener("input", find);
byId("controls").addEventListener("input", remember);
byId("save-map").addEventListener("click", () => painter.save("map.png"));
restore();

const planes = new Painter(byId("planes"), { tallest: 260 });
const shown = [...data.columns.keys()].slice(0, data.planes);
planes.paint({ columns: shown.map((column) => [plane(column)]) });
byId("save-planes").addEventListener("click", () => planes.save("columns.png"));

byId("unit").append(
  ...(current === undefined ? [element("p", { className: "muted" }, "Point at a unit.")] : []),
);
