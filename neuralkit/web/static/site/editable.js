// A lesson's cells, which the reader can change and run. Each runs on the code above it as it
// stands, and whatever was made from other code says so.

import { element } from "../dom.js";
import { showLive } from "./live.js";
import { showOutput, startOutput } from "./output.js";
import { all, loadEditor, one, recall, relabel, words } from "./page.js";
import { onceInView, whenNear } from "./player.js";
import * as python from "./python.js";
import { write } from "./work.js";

/** @type {Cell[]} */
const cells = [];
const LANGUAGES = [document.documentElement.lang, ...all("a[hreflang]").map(({ lang }) => lang)];

/** @param {string} code */
function lastLine(code) {
  return code.trimEnd().split("\n").at(-1);
}

export class Cell {
  /** @type {Promise<import("./editor.js").Editor> | undefined} */
  #editor;
  /** The code, with all that runs before it, that gave the output on show. */
  #shown = "";
  #running = false;

  /** @param {HTMLElement} box @param {Cell[]} above the cells that run first @param {string} name */
  constructor(box, above, name) {
    /** @param {string} selector */
    const own = (selector) => all(selector, box).filter((part) => part.closest(".cell") === box);
    this.own = own;
    this.above = above;
    this.name = name;
    this.step = box.closest(".step")?.getAttribute("data-step");
    this.listing = own(".code pre")[0];
    this.output = own(".output")[0];
    this.button = own(".run")[0];
    this.original = this.listing?.textContent ?? "";
    this.code = this.original;
    /** @type {string} */
    this.built = JSON.stringify([...above, this].map((cell) => [cell.step, cell.original]));
    this.#shown = this.built;
    this.prebuilt = [...this.output.childNodes];
    own(".live").forEach((figure, number) => {
      whenNear(figure, (view) => showLive(figure, view, { codes: JSON.parse(this.built), number }));
      if (this.button) onceInView(figure, "0px", python.warm);
    });
    if (!this.button) return;

    own(".update")[0].onclick = () => this.run();
    this.button.onclick = () => this.run();
    own(".edit")[0].onclick = async () => (await this.edit()).focus();
    if (box.matches(".scratch")) this.listing.onclick = own(".edit")[0].onclick;
    own(".undo")[0].onclick = async () => {
      const editor = await this.edit();
      editor.text = this.original;
      editor.focus();
    };
    this.follow();
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.follow());
  }

  /** The code as it was last typed, in any tab and any language. */
  get kept() {
    const keys = LANGUAGES.map((language) => `${language}/${this.name}`);
    const age = (/** @type {string} */ key) => Number(recall(`time/${key}`) ?? (recall(key) && 1));
    return recall(keys.sort((a, b) => age(b) - age(a))[0]) ?? this.original;
  }

  /** Show the code that is kept, so that typing here cannot overwrite work done elsewhere. */
  async follow() {
    if (this.code === this.kept) return;
    this.code = this.kept;
    this.listing.closest(".aside")?.setAttribute("open", "");
    const editor = await this.edit();
    if (editor.text !== this.code) editor.text = this.code;
    for (const cell of cells) cell.refresh();
  }

  /** @returns {unknown[]} */
  get codes() {
    return [...this.above, this].map((cell) => [cell.step, cell.code]);
  }

  /** Whether this cell, or any that runs before it, has been edited. */
  get isChanged() {
    return JSON.stringify(this.codes) !== this.built;
  }

  edit() {
    this.#editor ??= loadEditor().then(({ Editor }) => {
      this.own(".edit")[0].hidden = true;
      return new Editor(this.listing, this.code, {
        label: words.editor,
        onRun: () => this.run(),
        onChange: (code) => {
          if (code === this.code) return; // it came from another tab
          this.code = code;
          write(`${LANGUAGES[0]}/${this.name}`, code === this.original ? null : code);
          for (const cell of cells) cell.refresh();
          python.warm();
        },
      });
    });
    return this.#editor;
  }

  /** Run it, or stop it. @param {string} [call] @param {object} [more] that call's arguments */
  async run(
    call = "run_cell",
    more = { show_value: lastLine(this.code) !== lastLine(this.original) },
  ) {
    if (this.#running) {
      python.stop();
      return {};
    }
    const { codes } = this;
    this.#running = true;
    relabel(this.button, words.stop, "stop");
    // A prediction's output is folded in with its answer, which a failure must not give away.
    const answer = this.output.closest(".answer:not([open])");
    const early = element("div", { className: "output early" });
    this.own(".early")[0]?.remove();
    answer?.before(early);
    const isSecret = answer && this.code === this.original;
    const onPrint = isSecret ? undefined : startOutput(answer ? early : this.output);
    if (!answer) this.#shown = JSON.stringify(codes);
    const edited = this.above.filter((cell) => cell.code !== cell.original).map(({ step }) => step);
    const cause = edited.length ? ` ${words.afterEdits.replace("{steps}", edited.join(", "))}` : "";
    const result = await python.call(call, { codes, ...more }, { onPrint }).catch((error) => ({
      problem: error.message + (error instanceof python.Stopped ? cause : ""),
    }));
    this.#running = false;
    relabel(this.button, words.run, "play");
    if (answer && result.problem)
      showOutput(early, isSecret ? { problem: result.problem } : result, codes);
    else {
      this.#shown = JSON.stringify(codes);
      early.remove();
      answer?.setAttribute("open", "");
      showOutput(this.output, result, codes);
    }
    this.refresh();
    return result;
  }

  /** Mark whatever the code as it stands would not give. */
  refresh() {
    const now = JSON.stringify(this.codes);
    if (now === this.built && this.#shown !== now) {
      this.output.replaceChildren(...this.prebuilt);
      this.#shown = now;
    }
    const isEdited = this.code !== this.original;
    const isBehind = this.#shown !== now && this.output.childElementCount > 0;
    for (const part of this.own(".output, .behind")) part.classList.toggle("stale", isBehind);
    for (const part of this.own("figure")) part.classList.toggle("stale", this.isChanged);
    for (const part of this.own(".quoted")) {
      part.classList.toggle("stale", this.isChanged && this.#shown === now);
    }
    for (const part of this.own(".stated")) part.hidden = this.isChanged;
    for (const part of this.own(".verdict")) {
      if (part.dataset.of !== now) part.replaceChildren(); // it was of other code
    }
    for (const part of this.own(".undo")) part.hidden = !isEdited;
  }
}

/** Bring the page's cells to life, and return them. */
export function startCells() {
  const page = one("main").dataset.lesson;
  for (const box of all(".cell:not(.try .cell)")) {
    cells.push(new Cell(box, [...cells], `${page}/${box.dataset.name}`));
  }
  const lesson = [...cells]; // a worked answer runs after all of it
  for (const box of all(".try .cell")) {
    cells.push(new Cell(box, lesson, `${page}/${box.dataset.name}`));
  }
  for (const cell of cells) cell.refresh();
  return cells;
}
