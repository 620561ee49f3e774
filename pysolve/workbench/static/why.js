// Derivations, whose lines are lit in the editor, and explanations.
/** @import {Bench, Position, Step} from "./types.d.ts" */
import { byId, make } from "./dom.js";

const OPEN_LEVELS = 3;

export class Why {
  #bench;

  constructor(/** @type {Bench} */ bench) {
    this.#bench = bench;
    const typed = () => byId("why-move").value.trim() || void byId("why-move").focus();
    byId("derive").onclick = () => this.#derive();
    byId("explain").onclick = () => this.#explain();
    byId("why-not").onclick = () => typed() && this.#explain(typed());
    byId("why-form").onsubmit = (event) => {
      event.preventDefault();
      if (typed()) this.#derive(typed());
    };
  }

  show(/** @type {Position} */ position) {
    byId("why-moves").replaceChildren(...position.moves.map(({ name }) => make("option", { value: name })));
    return this.#derive();
  }

  /** @param {string | void} move */
  async #derive(move) {
    const answer = await this.#ask("why", "Deriving", move);
    if (!answer) return;
    const notes = answer.notes.filter((/** @type {string} */ note) => !note.includes("--fold"));
    const remarks = notes.map((/** @type {string} */ note) => make("p", { class: "faint" }, note));
    byId("because").replaceChildren(
      make("h2", {}, answer.summary),
      this.#step(answer.derivation, 0),
      ...remarks,
    );
    this.#bench.light(this.#lines(answer.derivation), !answer.holds);
  }

  /** @param {string | void} move */
  async #explain(move) {
    const answer = await this.#ask("explain", "Explaining", move);
    if (answer) byId("because").replaceChildren(make("pre", {}, answer.text));
  }

  /**
   * @param {string} question
   * @param {string} doing
   * @param {string | void} move
   */
  #ask(question, doing, move) {
    byId("because").replaceChildren();
    this.#bench.light([]);
    return this.#bench.ask(question, doing, { move }, (fault) =>
      byId("because").append(this.#bench.card(fault)),
    );
  }

  /**
   * Those that a step rests on, or for a failure, those that fail.
   * @returns {number[]}
   */
  #lines(/** @type {Step} */ step) {
    return [
      ...this.#ownLine(step),
      ...step.steps.flatMap((each) => (step.holds || !each.holds ? this.#lines(each) : [])),
    ];
  }

  #ownLine(/** @type {Step} */ step) {
    return step.line && (!step.file || step.file.endsWith(this.#bench.work().rules.name)) ? [step.line] : [];
  }

  /** @returns {HTMLElement} */
  #step(/** @type {Step} */ step, /** @type {number} */ level) {
    const bindings = Object.entries(step.bindings).map(([name, value]) => `${name} = ${value}`);
    const where =
      step.line && (this.#ownLine(step).length ? `line ${step.line}` : `${step.file}:${step.line}`);
    const state = { folded: "folded: make these moves to see more", repeated: "shown above" }[step.kind];
    const remarks = [
      where,
      bindings.join(", "),
      step.reason,
      state,
      step.omitted && `${step.omitted} more not shown`,
    ];
    const light = () => this.#bench.light(step.line ? this.#ownLine(step) : this.#lines(step), !step.holds);
    const words = [
      make(
        "b",
        { class: step.holds ? "win" : "loss", role: "img", "aria-label": step.holds ? "holds" : "fails" },
        step.holds ? "✓ " : "✗ ",
      ),
      make("code", {}, step.goal),
      make("span", { class: "faint" }, ` ${remarks.filter(Boolean).join(" · ")}`),
    ];
    const listeners = { mouseenter: light, focus: light };
    if (!step.steps.length)
      return make("div", { class: "step" }, make("p", { tabindex: 0, ...listeners }, ...words));
    const below = step.steps.map((each) => this.#step(each, level + 1));
    return make(
      "details",
      { class: "step", open: level < OPEN_LEVELS },
      make("summary", listeners, ...words),
      ...below,
    );
  }
}
