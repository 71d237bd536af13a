// Builds elements. Strings only ever become text nodes and attribute values, never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(isPresent));
  return made;
}

/** @param {Child} child @returns {child is Node | string} */
function isPresent(child) {
  return Boolean(child);
}

/** @param {string} className @param {Child[]} children */
export function span(className, ...children) {
  return element("span", { className, dir: "auto" }, ...children);
}

/** @param {string} className @param {() => void} onclick @param {Child[]} children */
export function button(className, onclick, ...children) {
  return element("button", { type: "button", className, onclick }, ...children);
}

/** One of the symbols in page.html. @param {string} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Replaces the children. If one of their buttons had the focus, it stays as near as it can.
 * @param {HTMLElement} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const place = [...parent.querySelectorAll("button")].findIndex((old) => old.matches(":focus"));
  parent.replaceChildren(...children.filter(isPresent));
  const buttons = parent.querySelectorAll("button");
  if (place >= 0)
    (buttons[Math.min(place, buttons.length - 1)] ?? parent.closest("section"))?.focus();
}

/**
 * Gives the element the colour of a topic.
 * @template {HTMLElement} Target
 * @param {Target} target @param {{hue: number}} topic
 */
export function tint(target, { hue }) {
  target.classList.add("tinted");
  target.classList.toggle("grey", hue < 0);
  target.style.setProperty("--hue", String(hue));
  return target;
}

/** @param {number} share from 0 to 1 */
export function meter(share) {
  const bar = element("span", { className: "meter", ariaHidden: "true" });
  bar.style.setProperty("--share", String(share));
  return bar;
}

export const numeral = new Intl.NumberFormat("en").format;

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {KeyboardEvent} event @param {Record<string, (() => unknown) | undefined>} actions */
export function handleKeys(event, actions) {
  const action = event.altKey || event.ctrlKey || event.metaKey ? undefined : actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {EventTarget | null} target */
export function isTextControl(target) {
  return target instanceof Element && target.matches("input, textarea, select");
}
