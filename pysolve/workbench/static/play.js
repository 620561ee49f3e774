// The position, the value of each move, and play against the solver.
/** @import {Bench, Position, Values} from "./types.d.ts" */
import { drawBoard, SIGNS } from "./board.js";
import { byId, make, redraw } from "./dom.js";

// How long a position is tried without being asked.
const QUICK_SECONDS = 4;

export class Play {
  /** @type {Position | null} */
  #position = null;
  /** @type {Values | null} */
  #values = null;
  #bench;

  constructor(/** @type {Bench} */ bench) {
    this.#bench = bench;
    byId("solve").onclick = () => this.#solve(0);
    byId("reply").onclick = () => this.#reply();
    byId("hints").onchange = byId("opponent").onchange = () =>
      this.#position && this.show(this.#position, true);
  }

  /** `moved` is false after an undo, where the solver must not move again at once. */
  async show(/** @type {Position} */ position, /** @type {boolean} */ moved) {
    this.#position = position;
    this.#values = null;
    const opponent = byId("opponent").value;
    const options = ["", ...position.players].map((name) =>
      make("option", { value: name, selected: name === opponent }, name || "nobody"),
    );
    byId("opponent").replaceChildren(...options);
    byId("turn").textContent = position.ending
      ? `Game over: ${position.ending}`
      : position.chance
        ? "Chance decides"
        : position.to_move === null
          ? "All move at once"
          : `${position.to_move} to move`;
    byId("reply").textContent = position.chance ? "Roll" : "Solver's move";
    byId("reply").disabled = !position.moves.length;
    byId("solve").hidden = true;
    this.#draw();
    const against = byId("opponent").value;
    if (position.ending) return;
    if (moved && against && (position.chance || position.to_move === against)) await this.#reply();
    else if (byId("hints").checked) await this.#solve(QUICK_SECONDS);
  }

  /** The position on show is no longer the current one, so nothing is claimed of it or played from it. */
  forget() {
    this.#values = null;
    this.#draw();
    this.#position = null;
    byId("solve").hidden = true;
  }

  /** Whose move an undo should go back past. */
  isSolvers(/** @type {Position} */ position) {
    return (
      Boolean(byId("opponent").value) && (position.chance || position.to_move === byId("opponent").value)
    );
  }

  async #reply() {
    const mover = this.#position?.to_move ?? "chance";
    const reply = await this.#bench.ask("reply", "Choosing a move");
    if (!reply) return;
    this.#play(reply.move);
    byId("said").textContent = `${mover} played ${reply.move}: ${reply.why}`;
  }

  /** Values first, as distances can take much longer. */
  async #solve(/** @type {number} */ seconds) {
    const position = this.#position;
    byId("solve").hidden = true;
    const refused = (/** @type {{message: string}} */ fault) => (byId("work").textContent = fault.message);
    /** @type {Values | null} */
    const values = await this.#bench.ask("values", "Solving", { seconds }, refused);
    if (position !== this.#position) return;
    byId("solve").hidden = values !== null && values.status !== "unknown";
    if (!values) return;
    this.#values =
      values.status === "unknown" && seconds ? { ...values, summary: "Not solved in a few seconds" } : values;
    this.#draw();
    if (values.status !== "exact" || Object.values(values.moves).every(({ tone }) => tone === "draw")) return;
    const timed = await this.#bench.ask("values", "Finding distances", { seconds, quickest: true }, () => {});
    if (timed?.status !== "exact") return;
    this.#values = { ...timed, work: values.work };
    this.#draw();
  }

  #play(/** @type {string} */ move) {
    const { moves, step } = this.#bench.work();
    byId("said").textContent = "";
    this.#bench.go(moves[step] === move ? moves : [...moves.slice(0, step), move], step + 1);
  }

  #draw() {
    const position = this.#position;
    if (!position) return;
    const verdicts = this.#values?.moves ?? {};
    const play = (/** @type {string} */ move) => position === this.#position && this.#play(move);
    byId("verdict").textContent = this.#values?.summary ?? "";
    byId("work").textContent = this.#values?.work ?? "";
    drawBoard(byId("board"), position, verdicts, play);
    const items = position.moves.map(({ name, odds }) => {
      const verdict = Object.hasOwn(verdicts, name) ? verdicts[name] : null;
      const label = verdict ? `${SIGNS[verdict.tone]} ${verdict.label}` : odds;
      const attributes = {
        class: verdict && `${verdict.tone}${verdict.rank ? "" : " best"}`,
        title: name,
        "data-key": name,
        click: () => play(name),
      };
      return make("li", {}, make("button", attributes, make("code", {}, name), make("span", {}, label)));
    });
    if (position.omitted) items.push(make("li", { class: "faint" }, `and ${position.omitted} more`));
    redraw(byId("moves"), ...items);
  }
}
