// Above the documents: the topic's labels, what can be done with it, and its count by a category.
import { chosen, go } from "./address.js";
import { button, byId, counted, element, fill, icon, meter, numeral, span, tint } from "./dom.js";
import { changeDetector } from "./memory.js";
import { NO_CATEGORY, sizeOf, tellingLabels } from "./view.js";

const FEW_VALUES = 4;
const MANY_VALUES = 200;

const categoryMenu = /** @type {HTMLSelectElement} */ (byId("category"));
const countsChanged = changeDetector();

/** @param {string} label @param {TopicActions} actions */
function labelChip(label, { ban }) {
  const remove = ban && button("quiet", () => ban(label), icon("ban"));
  if (remove) remove.title = `Ban the label “${label}”`;
  return span("chip", span("", label), remove);
}

/** @param {View} view @param {TopicActions} actions */
function drawLabels(view, actions) {
  const { topic } = view;
  const [label, ...further] = topic.labels;
  const { ban, narrow } = topic.kind === "cluster" ? actions : {};
  const part = view.narrowed ? `${numeral(sizeOf(view, topic))} of ` : "";
  tint(byId("documents"), topic);
  fill(byId("topic-label"), label);
  fill(byId("topic-size"), part + counted(topic.documents.length, "document"));
  fill(byId("topic-further"), ...further.map((each) => labelChip(each, actions)));
  fill(byId("topic-words"), topic.words.length > 0 && `Top words: ${topic.words.join(", ")}`);
  fill(
    byId("topic-actions"),
    narrow &&
      button("narrow", () => narrow(tellingLabels(view)), icon("search"), "Narrow the search"),
    ban && button("ban", () => ban(label), icon("ban"), "Ban this label"),
  );
}

/** Most frequent first. @param {View} view @param {Category} category */
function countValues({ topic, matching }, category) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const position of topic.documents)
    for (const value of matching[position] ? new Set(category.of(position)) : [])
      counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

/** @param {View} view @param {Category} category @param {number} limit */
function drawCounts(view, category, limit) {
  const counts = countValues(view, category);
  const shown = counts.slice(0, counts.length === limit + 1 ? limit + 1 : limit);
  const bars = shown.map(([value, count]) => {
    const pressed = value === chosen("value");
    const choose = () => go({ by: category.name, value: pressed ? "" : value });
    const parts = [span("label", value), meter(count / counts[0][1]), span("size", numeral(count))];
    return Object.assign(button("bar", choose, ...parts), { ariaPressed: String(pressed) });
  });
  const left = counts.length - shown.length;
  const more = counted(left, "more value");
  fill(
    byId("counts"),
    ...bars,
    left > 0 &&
      (limit === FEW_VALUES
        ? button("link", () => drawCounts(view, category, MANY_VALUES), more)
        : span("of", more)),
    !counts.length && span("of", "No document here has a value."),
  );
}

/** @param {View} view @param {TopicActions} actions */
export function drawHeading(view, actions) {
  const { categories, category } = view;
  if (!countsChanged(view.topic, view.shown, category, chosen("value"))) return;
  drawLabels(view, actions);
  byId("count-by").hidden = !categories.length;
  categoryMenu.replaceChildren(
    element("option", { value: NO_CATEGORY }, "nothing"),
    ...categories.map(({ name }) => element("option", { value: name }, name)),
  );
  categoryMenu.value = category?.name ?? NO_CATEGORY;
  if (category) drawCounts(view, category, FEW_VALUES);
  else fill(byId("counts"));
}

categoryMenu.onchange = () => go({ by: categoryMenu.value, value: "" });
