// @ts-check
// Steps through the frames of page.html. It must also run in a sandboxed frame, which has no history.
(() => {
  "use strict";

  /**
   * Items are numbered in the order of the picture's groups.
   * @typedef {object} Frame
   * @property {string} text
   * @property {number} item
   * @property {string} label
   * @property {string} note
   * @property {boolean} flagged
   * @property {number[]} cuts The items that are dashed from now on.
   * @property {number[]} echoes The items that show `label` as their note from now on.
   */

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

  /** @type {Frame[]} */
  const frames = JSON.parse(byId("steps").textContent ?? "[]");
  const last = frames.length - 1;
  const view = byId("view");
  const picture = /** @type {SVGSVGElement} */ (view.querySelector("svg"));
  const items = [...picture.querySelectorAll(".item")];
  const MARGIN = 24;
  let step = 0;
  let whole = false;

  /**
   * @param {number} item
   * @param {"label" | "note"} role
   * @param {string} text
   */
  function write(item, role, text) {
    const element = items[item].querySelector(`.${role}`);
    if (element) element.textContent = text;
  }

  /**
   * Every step is replayed from the start, so that going back needs no undoing.
   * @param {number} wanted
   */
  function show(wanted) {
    step = Math.max(0, Math.min(last, wanted));
    items.forEach((item, index) => {
      item.setAttribute("class", "item");
      write(index, "label", "");
      write(index, "note", "");
    });
    for (const frame of frames.slice(0, step + 1)) {
      items[frame.item].classList.add("seen");
      if (frame.flagged) items[frame.item].classList.add("cutting");
      for (const index of frame.cuts) items[index].classList.add("cut");
      for (const index of frame.echoes) {
        items[index].classList.add("seen");
        write(index, "note", frame.label);
      }
      write(frame.item, "label", frame.label);
      write(frame.item, "note", frame.note);
    }
    items[frames[step].item].classList.add("current");
    document.body.classList.toggle("stepping", step < last);
    byId("said").textContent = frames[step].text;
    byId("count").textContent = `step ${step + 1} of ${last + 1}`;
    control("slider").value = String(step);
    control("first").disabled = control("back").disabled = step === 0;
    control("last").disabled = control("next").disabled = step === last;
    follow();
  }

  /** The picture fills the view, unless its small print would then be too small for the screen. */
  function resize() {
    const { width, height } = picture.viewBox.baseVal;
    const fitting = Math.min((view.offsetWidth - 2) / width, (view.offsetHeight - 2) / height);
    const legible = Math.max(1.2, Math.min(innerWidth / 850, innerHeight / 480));
    const scale = whole ? fitting : Math.min(Math.max(fitting, legible), 2 * legible);
    picture.style.width = `${width * scale}px`;
    picture.style.height = `${height * scale}px`;
    byId("whole").hidden = fitting >= legible && !whole;
    byId("whole").textContent = whole ? "Zoom in" : "Whole tree";
    follow();
  }

  /** Centre the current node if any of it is out of view. scrollIntoView would also move a page around ours. */
  function follow() {
    const parts = [...items[frames[step].item].querySelectorAll(":not(.edge, .strike, .link)")];
    const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width > 0);
    if (!boxes.length) return;
    const { left, top } = view.getBoundingClientRect();
    /**
     * @param {number[]} edges
     * @param {number} room
     */
    const shift = (edges, room) => {
      const [low, high] = [Math.min(...edges), Math.max(...edges)];
      return low < MARGIN || high > room - MARGIN ? (low + high - room) / 2 : 0;
    };
    const across = boxes.flatMap((box) => [box.left - left, box.right - left]);
    const down = boxes.flatMap((box) => [box.top - top, box.bottom - top]);
    view.scrollBy(shift(across, view.clientWidth), shift(down, view.clientHeight));
  }

  /**
   * The address holds the step, for a reload or a link.
   * @param {number} wanted
   */
  function go(wanted) {
    show(wanted);
    try {
      if (location.protocol !== "about:") history.replaceState(null, "", `#step=${step + 1}`);
    } catch {
      // A sandbox refuses, and so do some browsers when a key is held down.
    }
  }

  function showAddressed() {
    show(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    next: () => go(step + 1),
    last: () => go(last),
    whole: () => {
      whole = !whole;
      resize();
    },
  };
  const keys = new Map([
    ["Home", "first"],
    ["ArrowLeft", "back"],
    ["PageUp", "back"],
    ["ArrowRight", "next"],
    ["PageDown", "next"],
    ["End", "last"],
    ["f", "whole"],
  ]);
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("slider").addEventListener("input", () => go(Number(control("slider").value)));
  document.addEventListener("keydown", (event) => {
    const action = keys.get(event.key);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[action]();
  });
  let beforePrinting = 0;
  addEventListener("beforeprint", () => {
    beforePrinting = step;
    show(last);
  });
  addEventListener("afterprint", () => show(beforePrinting));
  addEventListener("hashchange", showAddressed);
  addEventListener("resize", resize);
  showAddressed();
  resize();
})();
