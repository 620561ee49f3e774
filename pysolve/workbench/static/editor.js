// The editor: highlighting, faults at their place, and the lines that a derivation rests on.
/** @import {Fault} from "./types.d.ts" */
import * as cm from "./codemirror.js";
import { language } from "./languages.js";

export class Editor {
  #language = new cm.Compartment();
  #lit = new cm.Compartment();
  #replacing = false;
  #view;

  /**
   * @param {HTMLElement} parent
   * @param {(text: string) => void} edited
   */
  constructor(parent, edited) {
    const extensions = [
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.lintGutter(),
      cm.indentUnit.of("    "),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      cm.EditorView.updateListener.of((update) => {
        if (update.docChanged && !this.#replacing) edited(update.state.doc.toString());
      }),
      this.#language.of([]),
      this.#lit.of([]),
    ];
    this.#view = new cm.EditorView({ parent, extensions });
  }

  /** Ctrl-Z brings back what this replaces. Returns the text with plain line ends. */
  replace(/** @type {string} */ text, /** @type {string} */ format) {
    const { doc } = this.#view.state;
    this.#replacing = true;
    this.#view.dispatch({
      changes: text === doc.toString() ? [] : { from: 0, to: doc.length, insert: text },
      effects: this.#language.reconfigure(language(format)),
      annotations: [cm.isolateHistory.of("full"), cm.Transaction.addToHistory.of(doc.length > 0)],
    });
    this.#replacing = false;
    return this.#view.state.doc.toString();
  }

  mark(/** @type {Fault[]} */ faults, /** @type {Fault[]} */ warnings = []) {
    const diagnostics = [...faults, ...warnings].flatMap((fault) => {
      if (!fault.line) return [];
      const from = this.#offset(fault.line, fault.column ?? 1);
      const word = this.#view.state.wordAt(from);
      const to = Math.max(word?.to ?? 0, Math.min(from + 1, this.#line(fault.line).to));
      /** @type {"error" | "warning"} */
      const severity = faults.includes(fault) ? "error" : "warning";
      return [{ from, to, severity, message: [fault.message, fault.hint].filter(Boolean).join("\n") }];
    });
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, diagnostics));
  }

  light(/** @type {number[]} */ lines, failed = false) {
    const style = cm.Decoration.line({ class: failed ? "lit failed" : "lit" });
    const starts = [...new Set(lines)].map((line) => this.#line(line).from);
    const lit = cm.Decoration.set(
      starts.map((start) => style.range(start)),
      true,
    );
    const scroll = starts.length ? [cm.EditorView.scrollIntoView(starts[0])] : [];
    this.#view.dispatch({ effects: [this.#lit.reconfigure(cm.EditorView.decorations.of(lit)), ...scroll] });
  }

  goTo(/** @type {number} */ line, column = 1) {
    this.#view.dispatch({ selection: { anchor: this.#offset(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }

  #line(/** @type {number} */ number) {
    const { doc } = this.#view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /** Python counts columns in code points. */
  #offset(/** @type {number} */ number, /** @type {number} */ column) {
    const line = this.#line(number);
    return line.from + [...line.text].slice(0, column - 1).join("").length;
  }
}
