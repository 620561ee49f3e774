// The work in hand, and the panels that show it. Every change goes through `#changed`.
/** @import {Fault, Host, Position, Rules, Work} from "./types.d.ts" */
import { byId, make, redraw } from "./dom.js";
import { Editor } from "./editor.js";
import { Queue } from "./hosts.js";
import { formatOf } from "./languages.js";
import { Play } from "./play.js";
import { Practice } from "./practice.js";
import { Why } from "./why.js";

export const TABS = ["rules", "play", "why", "check", "search", "practice"];
const TYPING_PAUSE_MS = 500;

export class Workbench {
  #work;
  #save;
  #queue;
  #editor = new Editor(byId("editor"), (text) => this.edit({ text }, TYPING_PAUSE_MS));
  #play = new Play(this);
  #why = new Why(this);
  #practice = new Practice(this);
  /** @type {Position | null} */
  #position = null;
  #tab = "play";
  // Answers to questions from an earlier turn are dropped.
  #turn = 0;
  #pending = 0;

  /**
   * @param {Host} host
   * @param {Work} work
   * @param {(work: Work) => void} save
   */
  constructor(host, work, save) {
    this.#work = work;
    this.#save = save;
    this.#queue = new Queue(host, (doing) => {
      document.body.classList.toggle("busy", doing !== null);
      byId("status").textContent = doing ?? "Ready";
      byId("stop").hidden = doing === null;
    });
    byId("stop").onclick = () => this.#queue.stop();
    byId("run-check").onclick = () => this.#check();
    byId("algorithm").onchange = byId("search-depth").onchange = () => this.show("search");
    byId("engine").onchange = () => this.#changed();
    byId("name").onchange = () =>
      this.open({ ...this.#work.rules, name: byId("name").value, format: null }, [], this.#work.trusted);
    byId("undo").onclick = () => this.undo();
    byId("redo").onclick = () => this.redo();
    byId("agree").onclick = () => this.#changed({ trusted: true });
  }

  work() {
    return this.#work;
  }

  open(/** @type {Rules} */ rules, /** @type {string[]} */ moves, trusted = true, step = moves.length) {
    const text = this.#editor.replace(rules.text, formatOf(rules));
    byId("name").value = rules.name;
    for (const id of ["parameters", "said"]) byId(id).replaceChildren();
    this.#changed({ rules: { ...rules, text }, moves, step, trusted });
    this.#drawParameters({});
  }

  edit(/** @type {Partial<Rules>} */ change, pause = 0) {
    this.#changed({ rules: { ...this.#work.rules, ...change } }, pause);
  }

  go(/** @type {string[]} */ moves, step = moves.length) {
    this.#changed({ moves, step }, 0, step > this.#work.step ? "forward" : "jump");
  }

  undo() {
    if (this.#work.step) this.#changed({ step: this.#work.step - 1 }, 0, "back");
  }

  redo() {
    if (this.#work.step < this.#work.moves.length) this.#changed({ step: this.#work.step + 1 }, 0, "jump");
  }

  show(/** @type {string} */ tab) {
    this.#tab = document.body.dataset.tab = tab;
    for (const name of TABS) {
      byId(`tab-${name}`).setAttribute("aria-selected", String(name === tab));
      byId(`tab-${name}`).tabIndex = name === tab ? 0 : -1;
      if (name !== "rules") byId(name).hidden = name !== tab;
    }
    if (!this.#position) return;
    this.#turn += 1;
    this.#fill(this.#position, false);
  }

  /**
   * @param {string} question
   * @param {string} doing
   * @param {object} details
   * @param {(fault: Fault) => void} failed
   */
  async ask(question, doing, details = {}, failed = (fault) => this.say(fault)) {
    const { rules, moves, step, trusted } = this.#work;
    if (!trusted) return null;
    const turn = this.#turn;
    const request = {
      ask: question,
      rules,
      after: moves.slice(0, step),
      engine: byId("engine").value,
      ...details,
    };
    const reply = await this.#queue.ask(request, doing, () => turn === this.#turn);
    if (!reply && turn === this.#turn) byId("status").textContent = "Stopped";
    if (reply?.error) {
      this.#editor.mark([reply.error]);
      failed(reply.error);
    }
    return reply?.answer ?? null;
  }

  light(/** @type {number[]} */ lines, failed = false) {
    this.#editor.light(lines, failed);
  }

  say(/** @type {Fault} */ fault, kind = "") {
    byId("faults").append(this.card(fault, kind));
  }

  card(/** @type {Fault} */ { message, hint, line, column, moves }, kind = "") {
    const toLine = () => {
      document.body.classList.remove("wide");
      if (!byId("rules").offsetWidth) this.show("rules");
      this.#editor.goTo(line ?? 1, column ?? 1);
    };
    const toPosition = () => {
      this.#changed({ moves: moves ?? [], step: moves?.length ?? 0 });
      this.show("play");
    };
    return make(
      "div",
      { class: `fault ${kind}` },
      Boolean(line) && make("button", { click: toLine }, `line ${line}`),
      message,
      hint && make("p", { class: "faint" }, `Hint: ${hint}`),
      moves &&
        make(
          "p",
          {},
          make("button", { click: toPosition }, "Step to it"),
          moves.join(", ") || "at the start",
        ),
    );
  }

  #changed(/** @type {Partial<Work>} */ change = {}, pause = 0, how = "jump") {
    this.#work = { ...this.#work, ...change };
    this.#save(this.#work);
    this.#turn += 1;
    this.#position = null;
    byId("consent").hidden = this.#work.trusted;
    byId("faults").replaceChildren();
    this.#drawPlayed();
    this.#play.forget();
    // What was said of other rules must not seem to be about these.
    if (change.rules) {
      this.#setStale(true);
      byId("checked").replaceChildren();
    }
    if (!this.#work.trusted) byId("status").textContent = "Waiting for you to agree";
    clearTimeout(this.#pending);
    this.#pending = window.setTimeout(() => this.#load(how), pause);
  }

  async #load(/** @type {string} */ how) {
    this.light([]);
    /** @type {Position | null} */
    const position = await this.ask("position", "Reading the rules", {}, (fault) => {
      const { moves, step } = this.#work;
      // Edited rules may no longer allow the moves that were made.
      if (fault.moves && fault.moves.length < step)
        return this.#changed({ moves: moves.slice(0, fault.moves.length), step: fault.moves.length });
      this.#setStale(true);
      this.say({ ...fault, moves: null });
    });
    if (!position) return;
    if (how === "back" && this.#work.step && this.#play.isSolvers(position)) return this.undo();
    this.#position = position;
    this.#setStale(false);
    this.#editor.mark([]);
    this.#drawParameters(position.parameters);
    for (const message of position.warnings) this.say({ message }, "warning");
    for (const message of this.#work.step ? [] : position.notes) this.say({ message }, "note");
    this.#fill(position, how === "forward");
  }

  #fill(/** @type {Position} */ position, /** @type {boolean} */ moved) {
    this.light([]);
    if (this.#tab === "play") this.#play.show(position, moved);
    else if (this.#tab === "why") this.#why.show(position);
    else if (this.#tab === "search") this.#search();
    else if (this.#tab === "practice") this.#practice.show();
  }

  async #check() {
    const out = byId("checked");
    out.replaceChildren();
    const report = await this.ask("check", "Checking", { after: [] }, (fault) =>
      out.append(this.card(fault)),
    );
    if (!report) return;
    this.#editor.mark(report.faults, report.warnings);
    out.replaceChildren(
      make("h2", {}, report.summary),
      ...report.faults.map((/** @type {Fault} */ fault) => this.card(fault)),
      ...report.warnings.map((/** @type {Fault} */ fault) => this.card(fault, "warning")),
      ...report.notes.map((/** @type {string} */ note) => make("p", { class: "faint" }, note)),
    );
  }

  async #search() {
    const out = byId("stepper");
    const details = { algorithm: byId("algorithm").value, depth: Number(byId("search-depth").value) };
    out.replaceChildren();
    const trace = await this.ask("trace", "Searching", details, (fault) => out.append(this.card(fault)));
    if (trace)
      out.replaceChildren(
        make("iframe", { sandbox: "allow-scripts", title: "The search, step by step", srcdoc: trace.page }),
      );
  }

  #setStale(/** @type {boolean} */ stale) {
    for (const name of TABS.slice(1)) {
      byId(name).classList.toggle("stale", stale && name !== "check");
      byId(name).inert = stale && name !== "check";
    }
  }

  #drawPlayed() {
    const { moves, step } = this.#work;
    const items = ["start", ...moves].map((move, index) => {
      const click = () => this.#changed({ step: index });
      const attributes = {
        class: index > step && "undone",
        "aria-current": index === step && "step",
        "data-key": index,
        click,
      };
      return make("li", {}, make("button", attributes, move));
    });
    redraw(byId("played"), ...items);
    items[step].scrollIntoView({ block: "nearest", inline: "nearest" });
    byId("undo").disabled = step === 0;
    byId("redo").disabled = step === moves.length;
  }

  /** Those that were given stay on show while the rules do not load, so that a bad one can be cleared. */
  #drawParameters(/** @type {Record<string, string>} */ declared) {
    const labels = Object.entries({ ...declared, ...this.#work.rules.params }).map(([name, value]) => {
      const change = () => {
        const params = { ...this.#work.rules.params, [name]: input.value.trim() };
        if (!params[name]) delete params[name];
        this.#changed({ rules: { ...this.#work.rules, params }, moves: [], step: 0 });
      };
      const input = /** @type {HTMLInputElement} */ (
        make("input", { value, size: Math.max(2, value.length), "data-key": name, change })
      );
      return make("label", {}, name, input);
    });
    redraw(byId("parameters"), ...labels);
  }
}
