// The picture of a board, with a button on each square where a move can begin or go on.
/** @import {Move, Position, Verdict} from "./types.d.ts" */
import { make, redraw } from "./dom.js";

export const SIGNS = { win: "▲", loss: "▼", draw: "■" };

/**
 * @param {HTMLElement} parent
 * @param {Position} position
 * @param {Record<string, Verdict>} verdicts
 * @param {(move: string) => void} play
 * @param {string[]} chosen the squares clicked so far
 */
export function drawBoard(parent, position, verdicts, play, chosen = []) {
  if (!position.board) return redraw(parent, make("pre", {}, position.text));
  const { rows } = position.board;
  const open = position.moves.filter((move) =>
    chosen.every((square, n) => String(move.squares[n]) === square),
  );
  const buttons = rows.flatMap((row, down) =>
    row.flatMap((mark, across) => {
      const square = String([down, across]);
      const moves = open.filter((move) => String(move.squares[chosen.length]) === square);
      const picked = chosen.includes(square);
      if (!moves.length && !picked) return [];
      const verdict = picked ? undefined : best(moves, verdicts);
      const click = (/** @type {Event} */ event) => {
        event.stopPropagation();
        const longer = moves.filter((move) => move.squares.length > chosen.length + 1);
        if (picked) drawBoard(parent, position, verdicts, play, chosen.slice(0, chosen.indexOf(square)));
        else if (moves.length === 1 && (!longer.length || chosen.length || !mark)) play(moves[0].name);
        else if (longer.length) drawBoard(parent, position, verdicts, play, [...chosen, square]);
        else choose(parent, moves, verdicts, play);
      };
      const names = moves.map((move) => move.name).join(", ");
      const attributes = {
        class: [verdict?.tone, mark && "occupied"].filter(Boolean).join(" "),
        style: `grid-area: ${down + 1} / ${across + 1}`,
        title: names,
        "aria-label": picked ? "put this piece back" : [names, verdict?.label].filter(Boolean).join(": "),
        "aria-pressed": picked && "true",
        "data-key": square,
        click,
      };
      const label = verdict
        ? `${SIGNS[verdict.tone]}${mark ? " " : "\n"}${verdict.label}`
        : mark || picked
          ? ""
          : "•";
      return [make("button", attributes, make("span", {}, label))];
    }),
  );
  const { svg, shape } = picture(position.board.svg);
  svg.setAttribute("aria-label", position.text);
  const style = `--down: ${rows.length}; --across: ${rows[0].length}; --shape: ${shape}`;
  const click = () => chosen.length && drawBoard(parent, position, verdicts, play);
  redraw(parent, make("div", { class: "board", style, click }, svg, ...buttons));
}

/** Of the moves through one square, the best for the mover. */
function best(/** @type {Move[]} */ moves, /** @type {Record<string, Verdict>} */ verdicts) {
  const known = moves.flatMap((move) => verdicts[move.name] ?? []);
  return known.sort((a, b) => a.rank - b.rank)[0];
}

/**
 * Several moves touch the same squares, as when a pawn may become one of several pieces.
 * @param {HTMLElement} parent
 * @param {Move[]} moves
 * @param {Record<string, Verdict>} verdicts
 * @param {(move: string) => void} play
 */
function choose(parent, moves, verdicts, play) {
  const buttons = moves.map(({ name }) =>
    make("button", { click: () => play(name) }, [name, verdicts[name]?.label].filter(Boolean).join(": ")),
  );
  const form = make("form", { method: "dialog" }, "Which move?", ...buttons, make("button", {}, "Cancel"));
  const dialog = /** @type {HTMLDialogElement} */ (make("dialog", { close: () => dialog.remove() }, form));
  parent.after(dialog);
  dialog.showModal();
}

/** The picture that Python drew, cropped to its grid. */
function picture(/** @type {string} */ text) {
  const svg = document.importNode(
    new DOMParser().parseFromString(text, "image/svg+xml").documentElement,
    true,
  );
  const points = [...svg.querySelectorAll("polyline")].flatMap((line) => Array.from(line.points));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  svg.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  for (const mark of svg.querySelectorAll(".cell"))
    mark.classList.toggle("on-piece", /^\p{L}$/u.test(mark.textContent ?? ""));
  return { svg, shape: width / height };
}
