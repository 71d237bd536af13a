// All that the user has chosen lives in the address, after the "#", where no server sees it.

/** @typedef {Record<string, string | string[] | undefined>} Changes  An empty value removes. */

// Browsers ration writes to the history, which a held key would use up.
const SETTLING_MS = 150;

let choices = new URLSearchParams(location.hash.slice(1));
let pendingWrite = 0;
let redraw = () => {};

/** @param {string} name */
export function chosen(name) {
  return choices.get(name) ?? "";
}

/** The choices whose names start with `prefix`, without it. @param {string} prefix */
export function chosenUnder(prefix) {
  const found = new URLSearchParams();
  for (const [name, value] of choices)
    if (name.startsWith(prefix)) found.append(name.slice(prefix.length), value);
  return found;
}

/** A step that the Back button undoes. @param {Changes} changes */
export function go(changes) {
  if (pendingWrite) writeAddress();
  const before = String(choices);
  applyChanges(changes);
  if (String(choices) !== before) history.pushState(null, "", `#${choices}`);
  redraw();
}

/** A change too small for the history, such as a typed letter. @param {Changes} changes */
export function adjust(changes) {
  applyChanges(changes);
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(writeAddress, SETTLING_MS);
  redraw();
}

/** Calls `listener` now and after every change. @param {() => void} listener */
export function followAddress(listener) {
  redraw = listener;
  addEventListener("popstate", () => {
    choices = new URLSearchParams(location.hash.slice(1));
    redraw();
  });
  redraw();
}

/** @param {Changes} changes */
function applyChanges(changes) {
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of [values].flat()) if (value) choices.append(name, value);
  }
  choices.sort();
}

function writeAddress() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(null, "", `#${choices}`);
}
