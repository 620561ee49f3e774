// Alpha-beta by hand. Python marks each entry against the search that it really ran.
/** @import {Bench, Practice as Marked, TreeNode} from "./types.d.ts" */
import { byId, make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const [LEAF_WIDTH, NODE_WIDTH, ROW_HEIGHT] = [44, 112, 86];
const TASK = "From left to right, fill in each node's window on entry and its value. Press ✂ to cut a move.";
const FIELDS = { value: "value", alpha: "α", beta: "β" };

export class Practice {
  /** @type {Record<string, Record<string, string | boolean>>} */
  #answers = {};
  /** @type {Map<string, HTMLElement>} */
  #inputs = new Map();
  #drawn = "";
  #bench;

  constructor(/** @type {Bench} */ bench) {
    this.#bench = bench;
    byId("practice-depth").onchange = () => this.show();
    byId("clear").onclick = () => {
      this.#drawn = "";
      this.show();
    };
  }

  async show() {
    const marked = await this.#ask({});
    if (!marked || JSON.stringify(marked.tree) === this.#drawn) return;
    this.#drawn = JSON.stringify(marked.tree);
    this.#answers = {};
    this.#draw(marked.tree);
    this.#tell(marked, "");
  }

  /** @returns {Promise<Marked | null>} */
  #ask(/** @type {object} */ answers) {
    const depth = Number(byId("practice-depth").value);
    return this.#bench.ask("practice", "Marking", { depth, answers }, (fault) => {
      this.#drawn = "";
      byId("told").hidden = true;
      byId("tree").replaceChildren(this.#bench.card(fault));
    });
  }

  async #answer(
    /** @type {string} */ path,
    /** @type {string} */ field,
    /** @type {string | boolean} */ value,
  ) {
    (this.#answers[path] ??= {})[field] = value;
    const marked = await this.#ask(structuredClone(this.#answers));
    if (marked) this.#tell(marked, `${path} ${field}`);
  }

  #tell(/** @type {Marked} */ marked, /** @type {string} */ latest) {
    const marks = new Map(marked.marks.map((mark) => [`${mark.path} ${mark.field}`, mark]));
    for (const [key, input] of this.#inputs) {
      const mark = marks.get(key);
      input.className = mark ? (mark.ok ? "win" : "loss") : "";
      input.title = mark?.says ?? "";
      input.setAttribute("aria-invalid", String(mark?.ok === false));
    }
    const mark = marks.get(latest);
    const wrong = marked.marks.filter(({ ok }) => !ok).length;
    const standing = marked.done
      ? "All right: that is the whole search."
      : `${marked.left} to go${wrong ? `, ${wrong} wrong` : ""}.`;
    const told = byId("told");
    told.hidden = false;
    told.className = mark ? (mark.ok ? "win" : "loss") : "";
    told.textContent = [mark && (mark.ok ? "✓ Right." : "✗ Wrong."), mark?.says, !latest && TASK, standing]
      .filter(Boolean)
      .join(" ");
  }

  /** Each subtree gets the width that it needs, and the whole is stretched to the panel. */
  #draw(/** @type {TreeNode} */ root) {
    /** @type {(node: TreeNode) => number} */
    const widthOf = (node) =>
      node.children.length ? Math.max(NODE_WIDTH, sum(node.children.map(widthOf))) : LEAF_WIDTH;
    /** @type {(node: TreeNode) => number} */
    const levelsOf = (node) => 1 + Math.max(0, ...node.children.map(levelsOf));
    const [width, levels] = [widthOf(root), levelsOf(root)];
    const svg = document.createElementNS(SVG, "svg");
    const style = `min-width: ${width}px; max-width: ${width * 2}px; min-height: ${levels * ROW_HEIGHT - 30}px; max-height: ${levels * 170}px`;
    const tree = make("div", { class: "tree", style }, svg);
    this.#inputs.clear();
    /** @type {(node: TreeNode, left: number, room: number, level: number, from?: number[]) => Element[]} */
    const place = (node, left, room, level, from) => {
      const at = [left + room / 2, (100 * (level + 0.35)) / (levels - 0.4)];
      const box = this.#node(node);
      const drawn = /** @type {Element[]} */ ([box]);
      if (from) {
        const line = svg.appendChild(document.createElementNS(SVG, "line"));
        ["x1", "y1", "x2", "y2"].forEach((name, index) =>
          line.setAttribute(name, `${[...from, ...at][index]}%`),
        );
        const share = node.children.length ? 0.5 : 0.62;
        tree.append(
          put(
            this.#scissors(node, drawn),
            at.map((end, axis) => from[axis] + (end - from[axis]) * share),
          ),
        );
        drawn.push(line);
      }
      tree.append(put(box, at));
      const whole = sum(node.children.map(widthOf));
      for (const child of node.children) {
        const part = (room * widthOf(child)) / whole;
        drawn.push(...place(child, left, part, level + 1, at));
        left += part;
      }
      return drawn;
    };
    place(root, 0, 100, 0);
    byId("tree").replaceChildren(tree);
  }

  #node(/** @type {TreeNode} */ node) {
    if (node.kind === "leaf") return make("div", { class: "node leaf" }, node.value);
    const inputs = Object.entries(FIELDS).map(([field, name]) => {
      const change = () => this.#answer(node.path, field, input.value);
      const attributes = {
        placeholder: name,
        "aria-label": `${name} of node ${node.path}`,
        autocapitalize: "off",
        change,
      };
      const input = /** @type {HTMLInputElement} */ (make("input", attributes));
      this.#inputs.set(`${node.path} ${field}`, input);
      return input;
    });
    const kind = make("b", { title: `node ${node.path}` }, node.kind === "max" ? "△max" : "▽min");
    return make("div", { class: "node" }, kind, ...inputs);
  }

  #scissors(/** @type {TreeNode} */ node, /** @type {Element[]} */ below) {
    const click = () => {
      const cut = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", String(cut));
      for (const element of below) element.classList.toggle("cut", cut);
      this.#answer(node.path, "cut", cut);
    };
    const button = make(
      "button",
      { "aria-label": `cut the move to node ${node.path}`, "aria-pressed": "false", click },
      "✂",
    );
    this.#inputs.set(`${node.path} cut`, button);
    return button;
  }
}

function sum(/** @type {number[]} */ numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

function put(/** @type {HTMLElement} */ element, /** @type {number[]} */ [x, y]) {
  element.style.left = `${x}%`;
  element.style.top = `${y}%`;
  return element;
}
