// Paints a scene in a page. It knows the shapes of shapes.d.ts, and no model.
//
//   const painter = new Painter(document.querySelector("#stage"));   // with painter.css
//   painter.paint(scene);          // the parsed JSON of a Scene; call it again for every frame
//   painter.locate(pointerEvent);  // { panel, place }, or null
//   painter.toData(panel, pointerEvent);  // [x, y] in a plane or among tiles, for dragging
//   painter.save("figure.png");
//
// Panels are drawn at the size at which they are shown, so that text is as large on a phone.

import {
  drawGrid,
  drawPictures,
  drawTiles,
  gridHeight,
  picturesHeight,
  tilesHeight,
} from "./cells.js";
import { barsHeight, drawBars, drawCurve, drawPlane, planeHeight } from "./charts.js";
import { ALARM, INK, LIGHT, MUTED, themeOf } from "./colors.js";
import { diagramHeight, drawDiagram, isPictured } from "./diagrams.js";
import { element } from "./dom.js";
import { describe, keyLines } from "./keys.js";
import { clamp } from "./numbers.js";
import { inset, LINE, Pen } from "./pen.js";

/** @import { Area, Drawn, Panel, Scene, Spot, TextTable } from "./shapes.js" */
/** @typedef {{panel: Panel, node: HTMLElement, drawn?: Drawn | void}} View */

export class Painter {
  /** @type {Scene} */
  scene = { columns: [] };
  /** @type {View[]} */
  #views = [];
  #plan = "";
  #title = element("strong");
  #status = element("span");
  #warning = element("em");
  #progress = element("progress");
  #columns = element("div", { className: "scene-columns" });
  #captions = element("p", { className: "scene-captions" });

  /** @param {HTMLElement} stage
   * @param {{tallest?: number, inAll?: number, fills?: boolean}} [options] the most pixels that a
   * column should take, and that all should take when a narrow page puts them one under another;
   * and whether a curve grows as tall as the panel beside it */
  constructor(stage, { tallest = 480, inAll = Infinity, fills = false } = {}) {
    this.fills = fills;
    this.stage = stage;
    this.tallest = tallest;
    this.inAll = inAll;
    stage.classList.add("scene");
    const heading = element("header", {}, this.#title, this.#status, this.#warning);
    stage.replaceChildren(heading, this.#progress, this.#columns, this.#captions);

    let width = stage.clientWidth;
    new ResizeObserver(() => {
      if (width !== stage.clientWidth) requestAnimationFrame(() => this.paint());
      width = stage.clientWidth;
    }).observe(stage);
    for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
      matchMedia(medium).addEventListener("change", () => this.paint());
    }
    addEventListener("themechange", () => this.paint());
    document.fonts.addEventListener("loadingdone", () => this.paint());
  }

  /** Paint a scene, or the same one again, as after a change of theme. @param {Scene} [scene] */
  paint(scene = this.scene) {
    this.scene = scene;
    this.#title.textContent = scene.title ?? "";
    this.#status.textContent = scene.status ?? "";
    this.#warning.textContent = scene.warning ?? "";
    this.#captions.textContent = scene.captions?.join(" · ") ?? "";
    this.#progress.value = scene.progress ?? 0;
    this.#progress.hidden = typeof scene.progress !== "number";
    this.#progress.ariaLabel = scene.status ?? "";
    this.#arrange();

    const theme = themeOf(this.stage);
    const widths = this.#views.map(({ node }) => node.clientWidth); // read before any is resized
    const heights = this.#heights(new Pen(contextOf(element("canvas")), theme), widths);
    this.#views.forEach((view, n) => {
      const { panel, node } = view;
      if (panel.type === "TextTable") node.replaceChildren(tableOf(panel));
      if (!(node instanceof HTMLCanvasElement) || !widths[n]) return;
      const area = { x: 0, y: 0, width: widths[n], height: heights[n] };
      node.style.height = `${area.height}px`;
      node.ariaLabel = describe(panel) || scene.title || scene.captions?.[0] || "";
      view.drawn = draw(
        new Pen(cleared(node, area, devicePixelRatio * this.zoom), theme, scene.step),
        panel,
        area,
      );
    });
  }

  /** How many of the window's pixels one of the picture's takes. It is more than 1 on a slide. */
  get zoom() {
    return this.stage.currentCSSZoom ?? 1;
  }

  /** Each panel's element, in the order of Scene.panels. */
  get nodes() {
    return this.#views.map(({ node }) => node);
  }

  /** Return what lies under a pointer. `panel` counts column after column, as Scene.panels does.
   * @param {{clientX: number, clientY: number}} pointer */
  locate({ clientX, clientY }) {
    for (const [panel, { node, drawn }] of this.#views.entries()) {
      const { left, top } = node.getBoundingClientRect();
      const place = drawn?.locate((clientX - left) / this.zoom, (clientY - top) / this.zoom);
      if (place) return { panel, place };
    }
    return null;
  }

  /** Return the (x, y) under a pointer in a plane or among tiles. Past an edge, it stays on the edge.
   * @param {number} panel @param {{clientX: number, clientY: number}} pointer */
  toData(panel, { clientX, clientY }) {
    const { node, drawn } = this.#views[panel];
    const [frame, { left, top }] = [drawn?.frame, node.getBoundingClientRect()];
    const place = frame?.toPlace([(clientX - left) / this.zoom, (clientY - top) / this.zoom]);
    return frame && place?.map((at, axis) => clamp(at, ...frame.ranges[axis]));
  }

  /** The reverse: return where on the screen an (x, y) lies. @param {number} panel @param {Spot} xy */
  toScreen(panel, xy) {
    const { node, drawn } = this.#views[panel];
    const [spot, { left, top }] = [drawn?.frame?.toCanvas(xy), node.getBoundingClientRect()];
    return spot && { clientX: left + spot[0] * this.zoom, clientY: top + spot[1] * this.zoom };
  }

  /** Where on the screen each point lies that the reader can drag. */
  get handles() {
    return this.scene.columns.flat().flatMap((panel, n) => {
      const marks = ("marks" in panel && panel.marks) || [];
      const points = marks.flatMap((m) => (m.type === "Points" && m.look === "handle" ? m.xy : []));
      return points.flatMap((xy) => this.toScreen(n, xy) ?? []);
    });
  }

  /** Return the panels as they lie on the page, on white paper and sharp enough to print. */
  picture() {
    const { warning = "" } = this.scene;
    const whole = this.#columns.getBoundingClientRect();
    const sheet = {
      x: 0,
      y: 0,
      width: whole.width + 24,
      height: whole.height + (warning ? 40 : 24),
    };
    const canvas = element("canvas");
    const pen = new Pen(cleared(canvas, sheet, Math.min(3, 8000 / sheet.height)), LIGHT);
    pen.box(sheet, LIGHT.paper);
    pen.text(warning, sheet.width / 2, sheet.height - LINE, { color: ALARM, bold: true });
    for (const { panel, node } of this.#views) {
      const { left, top, width, height } = node.getBoundingClientRect();
      draw(pen, panel, { x: left - whole.left + 12, y: top - whole.top + 12, width, height });
    }
    return canvas;
  }

  /** Download the picture. @param {string} name of a PNG file */
  save(name) {
    element("a", { download: name, href: this.picture().toDataURL() }).click();
  }

  /** Give each panel an element, keeping the last frame's if the layout is the same. */
  #arrange() {
    const { columns, widths = [] } = this.scene;
    const plan = JSON.stringify([widths, columns.map((panels) => panels.map(({ type }) => type))]);
    if (plan !== this.#plan) {
      this.#plan = plan;
      this.#views = [];
      this.#columns.replaceChildren();
      columns.forEach((panels, n) => {
        const views = panels.map((panel) => ({ panel, node: nodeFor(panel) }));
        const column = element("div", {}, ...views.map(({ node }) => node));
        column.style.flexGrow = String(100 * (widths[n] ?? 1));
        if (views.length) this.#columns.append(column);
        this.#views.push(...views);
      });
    }
    columns.flat().forEach((panel, n) => {
      this.#views[n].panel = panel;
    });
  }

  /** Return every panel's height. A chart beside a taller panel grows to match it.
   * @param {Pen} pen @param {number[]} widths */
  #heights(pen, widths) {
    const lines = new Set(
      [...this.#columns.children].map((each) => each.getBoundingClientRect().y),
    );
    const tallest = Math.min(this.tallest, this.inAll / lines.size);
    const panels = this.scene.columns.flat();
    const heights = panels.map((panel, n) => this.#height(pen, panel, widths[n], tallest));
    const isOneLine = lines.size === 1 && this.scene.columns.every(({ length }) => length === 1);
    const level = Math.min(Math.max(...heights), tallest);
    const grows = panels.map((each) => stretches(each) || (this.fills && each.type === "Curve"));
    return heights.map((own, n) => (isOneLine && grows[n] ? Math.max(own, level) : own));
  }

  /** Return a panel's height: what suits its shape, within its share of its column.
   * @param {Pen} pen @param {Panel} panel @param {number} width @param {number} tallest */
  #height(pen, panel, width, tallest) {
    const column = this.scene.columns.find((panels) => panels.includes(panel)) ?? [];
    const total = column.reduce((sum, other) => sum + heft(other), 0);
    const share = (tallest * heft(panel)) / total;
    const around = above(titleLines(pen, panel, width)) + LINE * keyLines(pen, panel, width).length;
    const room = Math.max(share - around, panel.type === "Curve" ? 90 : 150);
    return Math.ceil(around + bodyHeight(pen, panel, width, room));
  }
}

/** @param {Pen} pen @param {Panel} panel @param {number} width @param {number} room */
function bodyHeight(pen, panel, width, room) {
  switch (panel.type) {
    case "Plane":
      return planeHeight(pen, panel, width, room);
    case "Bars":
      return barsHeight(panel, width, room);
    case "Tiles":
      return tilesHeight(panel, width, room);
    case "Pictures":
      return picturesHeight(panel, width, room);
    case "Grid":
      return gridHeight(pen, panel, width, room);
    case "Diagram":
      return diagramHeight(panel, room);
    default:
      return Math.min(room, Math.max(140, 0.4 * width));
  }
}

/** @param {Panel} panel */
function stretches(panel) {
  return panel.type === "Plane" ? !panel.equal : panel.type === "Bars" && !panel.names.length;
}

/** @param {Panel} panel */
function heft(panel) {
  if (panel.type === "Diagram" && isPictured(panel)) return 1.6;
  return panel.type === "Curve" || panel.type === "TextTable" ? 0.5 : 1;
}

/** @param {Panel} panel */
function nodeFor({ type }) {
  if (type === "TextTable") return element("div", { className: "scene-table", tabIndex: 0 });
  return element("canvas", { role: "img" });
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** Return a blank canvas's context, which draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {Area} area @param {number} density */
function cleared(canvas, { width, height }, density) {
  const size = { width: Math.round(width * density), height: Math.round(height * density) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = contextOf(canvas);
  context.setTransform(density, 0, 0, density, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}

/** Return a panel's title in lines that fit, broken after spaces or underscores.
 * @param {Pen} pen @param {Panel} panel @param {number} width */
function titleLines(pen, { title }, width) {
  const lines = [""];
  for (const word of (title ?? "").split(/(?<=[ _])/)) {
    const longer = lines.at(-1) + word;
    if (lines.at(-1) && pen.measure(longer.trim(), { bold: true }) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** @param {string[]} title */
function above(title) {
  return title.length && LINE * title.length + 2;
}

/** @param {Pen} pen @param {Panel} panel @param {Area} whole @returns {Drawn | void} */
function draw(pen, panel, whole) {
  const isLeft = panel.type === "Curve" || panel.type === "TextTable";
  const title = titleLines(pen, panel, whole.width);
  for (const [n, line] of title.entries()) {
    pen.text(line, whole.x + (isLeft ? 0 : whole.width / 2), whole.y + (n + 0.5) * LINE, {
      align: isLeft ? "left" : "center",
      color: INK,
      bold: true,
      room: whole.width - (isLeft ? 60 : 0), // for a curve's latest value
    });
  }
  const keys = keyLines(pen, panel, whole.width);
  const area = inset(whole, 0, above(title), 0, LINE * keys.length);
  for (const [n, line] of keys.entries()) line(area.x, area.y + area.height + (n + 0.5) * LINE);
  switch (panel.type) {
    case "Plane":
      return drawPlane(pen, panel, area);
    case "Curve":
      return drawCurve(pen, panel, area);
    case "Bars":
      return drawBars(pen, panel, area);
    case "Tiles":
      return drawTiles(pen, panel, area);
    case "Pictures":
      return drawPictures(pen, panel, area);
    case "Grid":
      return drawGrid(pen, panel, area);
    case "Diagram":
      return drawDiagram(pen, panel, area);
    case "TextTable":
      return drawTable(pen, panel, area);
  }
}

/** On the page a table is real text, which can be read aloud and copied. @param {TextTable} table */
function tableOf({ title, header, rows, lit }) {
  const lines = rows.map((cells, row) =>
    element(
      "tr",
      {},
      ...cells.map((text, n) =>
        element("td", { className: lit[row][n] ? "lit" : "" }, text || " "),
      ),
    ),
  );
  const head = element("tr", {}, ...header.map((text) => element("th", {}, text)));
  return element("table", {}, element("caption", {}, title), head, ...lines);
}

/** In a saved picture it is drawn. @param {Pen} pen @param {TextTable} table @param {Area} area */
function drawTable(pen, { header, rows }, area) {
  const lines = [header, ...rows.slice(1 - Math.max(Math.floor(area.height / LINE), 2))];
  let x = area.x;
  for (let column = 0; lines.some((cells) => column in cells); column++) {
    const texts = lines.map((cells) => cells[column] ?? "");
    const room = area.x + area.width - x;
    texts.forEach((text, n) => {
      pen.text(text, x, area.y + (n + 0.5) * LINE, { align: "left", color: n ? INK : MUTED, room });
    });
    x += Math.max(...texts.map((text) => pen.measure(text))) + 12;
  }
}
