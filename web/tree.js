// The topics as a tree. The focus stays on the tree itself, and the arrow keys move the choice.
import { adjust, go } from "./address.js";
import { byId, element, handleKeys, icon, meter, numeral, span, tint } from "./dom.js";
import { changeDetector } from "./memory.js";
import { furtherWords, pathTo } from "./model.js";
import { sizeOf } from "./view.js";

const tree = byId("tree");

/** @type {WeakSet<Topic>} */
const expanded = new WeakSet();

/** @type {Map<Topic, HTMLElement>} in the order shown */
let rows = new Map();

/** @param {Topic} topic */
function isBranch(topic) {
  return topic.kind === "cluster" && topic.children.length > 0;
}

/** @param {View} view @param {Topic} topic @param {number} largest size among its siblings */
function treeRow(view, topic, largest) {
  const level = Math.max(pathTo(topic).length - 1, 1);
  const size = sizeOf(view, topic);
  const row = element(
    "li",
    { id: `topic-${topic.id}`, role: "treeitem", ariaLevel: String(level), ariaSelected: "false" },
    isBranch(topic) ? span("swatch twisty", icon("chevron")) : span(`swatch ${topic.kind}`),
    span("label", topic.labels[0]),
    span("size", numeral(size), view.narrowed && span("of", `/${numeral(topic.documents.length)}`)),
    span("further", furtherWords(topic).join(", ")),
    topic.kind !== "root" && meter(size / largest),
  );
  if (isBranch(topic)) row.ariaExpanded = String(expanded.has(topic));
  row.style.setProperty("--level", String(level - 1));
  row.dataset.topic = topic.id;
  return tint(row, topic);
}

/** @param {View} view @param {Topic} parent */
function addRowsBelow(view, parent) {
  const children = parent.children.filter((child) => sizeOf(view, child));
  const largest = children.reduce((most, child) => Math.max(most, sizeOf(view, child)), 0);
  for (const child of children) {
    rows.set(child, treeRow(view, child, largest));
    if (expanded.has(child)) addRowsBelow(view, child);
  }
}

/** @param {View} view */
function drawRows(view) {
  const { root } = view.model;
  rows = new Map([[root, treeRow(view, root, 0)]]);
  addRowsBelow(view, root);
  tree.replaceChildren(...rows.values());
}

/** @param {Topic} topic */
function selectRow(topic) {
  tree.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
  const row = rows.get(topic);
  tree.setAttribute("aria-activedescendant", row?.id ?? "");
  row?.setAttribute("aria-selected", "true");
  row?.scrollIntoView({ block: "nearest" });
}

/** @param {View} view @param {Topic} topic */
function toggle(view, topic) {
  if (!expanded.delete(topic)) expanded.add(topic);
  drawRows(view);
  selectRow(view.topic);
}

/** @param {View} view @param {MouseEvent} event */
function onTreeClick(view, { target }) {
  const clicked = /** @type {Element} */ (target);
  const topic = view.model.topics.get(clicked.closest("li")?.dataset.topic ?? "?");
  if (!topic) return;
  const onTwisty = clicked.closest(".twisty");
  if (onTwisty || (isBranch(topic) && !expanded.has(topic))) toggle(view, topic);
  if (!onTwisty) go({ topic: topic.id, pane: "documents" });
}

/** @param {View} view @param {KeyboardEvent} event */
function onTreeKey(view, event) {
  const { topic } = view;
  const order = [...rows.keys()];
  const at = order.indexOf(topic);
  const move = (/** @type {Topic | undefined} */ to) => to && adjust({ topic: to.id });
  handleKeys(event, {
    ArrowDown: () => move(order[at + 1]),
    ArrowUp: () => move(order[at - 1]),
    Home: () => move(order[0]),
    End: () => move(order.at(-1)),
    ArrowRight: () =>
      isBranch(topic) && (expanded.has(topic) ? move(order[at + 1]) : toggle(view, topic)),
    ArrowLeft: () => (expanded.has(topic) ? toggle(view, topic) : move(topic.parent)),
    Enter: () => {
      adjust({ pane: "documents" });
      byId("documents").focus();
    },
  });
}

const treeChanged = changeDetector();

/** @param {View} view */
export function drawTree(view) {
  const closed = pathTo(view.topic)
    .slice(1, -1)
    .filter((above) => !expanded.has(above));
  closed.forEach((above) => expanded.add(above));
  if (treeChanged(view.sizes) || closed.length) drawRows(view);
  selectRow(view.topic);
  tree.onclick = (event) => onTreeClick(view, event);
  tree.onkeydown = (event) => onTreeKey(view, event);
}
