// Making elements. Text only ever enters the page as text.

/**
 * @param {string} id
 * @returns {HTMLElement & {value: string, checked: boolean, disabled: boolean}}
 */
export function byId(id) {
  return /** @type {any} */ (document.getElementById(id));
}

/**
 * Functions become listeners, and attributes that are null or false are left out.
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {(Node | string | null | undefined | false)[]} children
 * @returns {HTMLElement}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** Redraws, and leaves the focus on the element with the same `data-key`, or else on the first. */
export function redraw(/** @type {HTMLElement} */ parent, /** @type {Node[]} */ ...children) {
  const focused = parent.contains(document.activeElement);
  const key = document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...children);
  if (!focused) return;
  const keyed = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-key]")]);
  (keyed.find((each) => each.dataset.key === key) ?? keyed[0])?.focus();
}
