// The page of `neuralkit map`: dividing, pointing, searching, shading and saving.

import { ALARM, LIT } from "./colors.js";
import { element } from "./dom.js";
import { write } from "./numbers.js";
import { Painter } from "./painter.js";
import {
  csv,
  data,
  findRows,
  map,
  outlines,
  plane,
  say,
  shadings,
  sites,
  unitOf,
} from "./table_map_data.js";
import { foundTable, unitPanel } from "./table_map_panel.js";

/** @type {Record<string, [number, number]>} rows down and columns across */
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const stage = byId("map");
const shade = /** @type {HTMLSelectElement} */ (byId("shade"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const names = /** @type {HTMLInputElement} */ (byId("names"));
const stop = /** @type {HTMLInputElement} */ (byId("stop"));
const painter = new Painter(stage, { tallest: 560 });
const planes = new Painter(byId("planes"), { tallest: 260 });
const places = data.sites && new Painter(byId("sites"), { tallest: 480 });
const division = () => data.divisions[stop.valueAsNumber];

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
  const tiles = map(division(), shade.selectedIndex, names.checked, [...found], highlights);
  painter.paint({ columns: [[tiles]] });
}

/** Show the segments that the slider stands at, all over the page. */
function divide() {
  byId("how-many").textContent = stop.ariaValueText = String(division().colors.length);
  for (const part of document.querySelectorAll("[data-stop]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-stop") !== stop.value);
  }
  const shown = [...data.columns.keys()].slice(0, data.planes);
  planes.paint({ columns: shown.map((column) => [plane(column, division())]) });
  places?.paint({ columns: [sites(division())] });
  show();
}

/** Show a unit beside the map or, with none, the segments. @param {number} [unit] @param {boolean} hold */
function show(unit, hold = unit !== undefined) {
  [current, held] = [unit, hold];
  byId("unit").replaceChildren(...(unit === undefined ? [] : unitPanel(unit, found, division())));
  byId("panel").scrollTop = 0;
  paint();
}

function find() {
  const rows = findRows(search.value);
  found = new Set(rows);
  const counts = [rows.length, data.rowNumbers.length].map((count) => write(count));
  byId("count").textContent = search.value.trim() && say("of", ...counts);
  byId("found").replaceChildren(...(rows.length ? [foundTable(rows, show)] : []));
  byId("found").scrollTop = 0;
  show(unitOf[rows[0]]);
}

function download() {
  const href = URL.createObjectURL(new Blob([csv(division())], { type: "text/csv" }));
  element("a", { href, download: `segments-${division().colors.length}.csv` }).click();
}

stage.addEventListener("pointermove", (event) => {
  const unit = painter.locate(event)?.place[0];
  // A finger that moves is scrolling.
  if (held || event.pointerType === "touch" || unit === undefined || unit === current) return;
  show(unit, false);
});

stage.addEventListener("pointerleave", (event) => {
  if (!held && event.pointerType !== "touch") show();
});

stage.addEventListener("click", (event) => {
  const unit = painter.locate(event)?.place[0];
  show(unit, unit !== undefined && !(held && unit === current));
});

stage.addEventListener("keydown", (event) => {
  if (event.key === "Escape") show();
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
    { shade: shade.selectedIndex, search: search.value, names: names.checked, stop: stop.value },
    "",
  );
}

function restore() {
  const state = history.state ?? { shade: 0, search: "", stop: data.chosen };
  stop.value = state.stop;
  shade.selectedIndex = state.shade < shadings.length ? state.shade : 0;
  search.value = state.search;
  names.checked = Boolean(state.names);
  divide();
  find();
}

shade.append(...shadings.map(({ name }) => new Option(name)));
shade.addEventListener("change", paint);
names.addEventListener("change", paint);
search.addEventListener("input", find);
byId("controls").addEventListener("input", remember);
byId("save-map").addEventListener("click", () => painter.save("map.png"));
byId("save-planes").addEventListener("click", () => planes.save("columns.png"));
byId("save-sites")?.addEventListener("click", () => places?.save("places.png"));
byId("download").addEventListener("click", download);
stop.addEventListener("input", divide);
restore();
