// CodeMirror, set up for Python. The build bundles this file with it, as vendor/editor.js.

import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { foldEffect, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

const selected = "color-mix(in srgb, var(--accent) 28%, transparent) !important";
const look = EditorView.theme({
  "&": { fontSize: "0.85rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-content": { padding: "0.8rem 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--ink)" },
  ".cm-gutters": { border: "0", color: "var(--muted)", background: "var(--wash)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "#8881" },
  ".cm-selectionBackground": { background: selected },
  ".cm-tooltip, .cm-panels, .cm-foldPlaceholder": {
    border: "1px solid var(--line)",
    color: "var(--ink)",
    background: "var(--card)",
  },
});

export class Editor {
  #view;

  /** @param {HTMLElement} place the element that the editor replaces @param {string} text
   * @param {{label: string, isCode?: boolean, onChange: (text: string) => void, onRun: () => void}} options */
  constructor(place, text, { label, isCode = true, onChange, onRun }) {
    const run = () => {
      onRun();
      return true;
    };
    const keys = ["Mod-Enter", "Shift-Enter", "Mod-s"].map((key) => ({ key, run }));
    this.#view = new EditorView({
      doc: text,
      extensions: [
        basicSetup,
        isCode ? python() : [],
        indentUnit.of("    "),
        syntaxHighlighting(classHighlighter),
        Prec.highest(keymap.of(keys)),
        keymap.of([indentWithTab]),
        look,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.text)),
      ],
    });
    place.replaceWith(this.#view.dom);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** The change can be undone like any other. */
  set text(insert) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  focus() {
    this.#view.focus();
  }

  /** Fold the file's docstring down to its first line. A handout has a comment above it. */
  foldDocstring() {
    const [, above, rest] = /^((?:#.*\n)?""".*)(\n[\s\S]*?)"""/.exec(this.text) ?? [];
    if (rest) {
      const [from, to] = [above.length, above.length + rest.length];
      this.#view.dispatch({ effects: foldEffect.of({ from, to }) });
    }
  }
}
