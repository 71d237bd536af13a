// The server's parameter table as a form. A value that is set is in the address as set.NAME.
import { chosenUnder, go } from "./address.js";
import { button, byId, element, fill, handleKeys, icon, span } from "./dom.js";
import { FILE_OPTIONS, SEARCH_OPTIONS } from "./extras.js";
import { changeDetector } from "./memory.js";

/** @typedef {import("./address.js").Changes} Changes */

const PREFIX = "set.";
const BANS = ["ban", "ban-exact", "ban-regex"];
const WITHOUT_EFFECT = ["threads", "agglomerative.dendrogram"];

/** Other topics make these choices meaningless. */
export const NEW_TOPICS = { topic: "", zoom: "", skip: "" };

const formChanged = changeDetector();

/** @type {(() => void)[]} each shows the address's value in one control */
let refreshers = [];

export function chosenParameters() {
  return chosenUnder(PREFIX);
}

/** Those that the server takes with this kind of request. @param {boolean} searching */
export function parametersToSend(searching) {
  const parameters = chosenParameters();
  for (const { name } of searching ? FILE_OPTIONS : SEARCH_OPTIONS) parameters.delete(name);
  if (searching) parameters.delete("query");
  return parameters;
}

/** @param {string[]} names @returns {Changes} */
function unset(names) {
  return Object.fromEntries(names.map((name) => [PREFIX + name, ""]));
}

/** Removes the parameters that speak of particular documents. */
export function withoutSteering() {
  return unset([...BANS, "query", ...FILE_OPTIONS.map(({ name }) => name)]);
}

export function resetParameters() {
  go({ ...NEW_TOPICS, ...unset([...chosenParameters().keys()]) });
}

/** @param {string} name @param {string | string[]} values */
function setParameter(name, values) {
  go({ ...NEW_TOPICS, [PREFIX + name]: values });
}

/** @param {string} label */
export function banLabel(label) {
  setParameter("ban-exact", [...chosenParameters().getAll("ban-exact"), label]);
}

/** @param {Parameter} parameter */
function emptyControl({ type, choices = [], least, most, default: initial }) {
  if (type === "choice")
    return element("select", {}, ...choices.map((name) => new Option(name || "auto", name)));
  if (type === "list") return element("textarea", { rows: 2, placeholder: "one entry a line" });
  if (type === "flag") return element("input", { type: "checkbox" });
  const placeholder = String(initial);
  if (type === "text") return element("input", { placeholder });
  const range = {
    min: String(least ?? ""),
    max: String(most ?? ""),
    step: type === "real" ? "any" : "1",
  };
  return element("input", { type: "number", placeholder, ...range });
}

/** @param {Parameter} parameter */
function control(parameter) {
  const { name, type } = parameter;
  const made = Object.assign(emptyControl(parameter), { name, spellcheck: false });
  const checkbox = type === "flag" ? /** @type {HTMLInputElement} */ (made) : undefined;
  made.onchange = () => {
    const lines = made.value.split("\n").map((line) => line.trim());
    if (made.reportValidity()) setParameter(name, checkbox ? String(checkbox.checked) : lines);
  };
  const changed = changeDetector();
  refreshers.push(() => {
    const value = chosenParameters().getAll(name).join("\n");
    if (!changed(value)) return;
    made.closest("label")?.classList.toggle("changed", Boolean(value));
    if (checkbox) checkbox.checked = (value || String(parameter.default)) === "true";
    else made.value = value || (type === "choice" ? String(parameter.default) : "");
  });
  return made;
}

/** @param {string} legend @param {Parameter[]} parameters */
function fieldset(legend, parameters) {
  const labels = parameters.map((parameter) =>
    element(
      "label",
      { className: parameter.type },
      span("name", parameter.name),
      control(parameter),
      element("small", {}, parameter.meaning),
    ),
  );
  return labels.length > 0 && element("fieldset", {}, element("legend", {}, legend), ...labels);
}

/** @param {Parameter[]} table @param {string} algorithm @param {boolean} searching */
function drawForm(table, algorithm, searching) {
  const owners = algorithm === "bisecting" ? [algorithm, "kmeans"] : [algorithm];
  const hidden = ["algorithm", ...WITHOUT_EFFECT, ...(searching ? ["query"] : [])];
  const offered = table.filter(({ name }) => !hidden.includes(name));
  const own = offered.filter(({ name }) => owners.some((owner) => name.startsWith(`${owner}.`)));
  const general = offered.filter(({ name }) => !name.includes("."));
  fill(
    byId("options-form"),
    fieldset(`The algorithm ${algorithm}`, own),
    fieldset(
      "Every algorithm",
      general.filter(({ type }) => type !== "list"),
    ),
    fieldset(
      "Words and labels",
      general.filter(({ type }) => type === "list"),
    ),
    searching ? fieldset("The search", SEARCH_OPTIONS) : fieldset("The file", FILE_OPTIONS),
  );
}

function drawBans() {
  const chips = BANS.flatMap((name) => {
    const entries = chosenParameters().getAll(name);
    return entries.map((entry) => {
      const allow = () =>
        setParameter(
          name,
          entries.filter((other) => other !== entry),
        );
      const chip = button("chip", allow, span("", entry), icon("close"));
      return Object.assign(chip, { title: `Allow “${entry}” again` });
    });
  });
  fill(byId("bans"), chips.length > 0 && span("of", "Banned"), ...chips);
}

/** @param {Parameter[]} table @param {boolean} searching */
export function drawOptions(table, searching) {
  const menu = table.find(({ name }) => name === "algorithm");
  const algorithm = chosenParameters().get("algorithm") ?? String(menu?.default);
  if (menu && formChanged(algorithm, searching)) {
    refreshers = refreshers.slice(0, 1); // the menu stays, and so keeps the focus
    if (!refreshers.length) byId("algorithm").append(control(menu));
    drawForm(table, algorithm, searching);
  }
  refreshers.forEach((refresh) => refresh());
  drawBans();
}

/** @param {boolean} open */
function showOptions(open) {
  byId("options").hidden = !open;
  byId("show-options").ariaExpanded = String(open);
  byId(open ? "close-options" : "show-options").focus();
}

byId("show-options").onclick = () => showOptions(Boolean(byId("options").hidden));
byId("close-options").onclick = () => showOptions(false);
byId("reset-options").onclick = resetParameters;
byId("options").onkeydown = (event) => handleKeys(event, { Escape: () => showOptions(false) });
