// The chosen topic's documents, added to the page as the user scrolls, and one document in full.
import { chosen, go } from "./address.js";
import { button, byId, element, fill, icon, meter, span, tint } from "./dom.js";
import { excerpt, findMarks, highlighters, marked, marksOfHit } from "./highlight.js";
import { changeDetector, remembered } from "./memory.js";
import { linkOf, namingRoles, pathTo, textsOf, valuesOf } from "./model.js";
import { listedDocuments } from "./view.js";

const PAGE_SIZE = 30;
const EXCERPT_LENGTH = 240;
const SEARCHED_LENGTH = 30000; // of a text, for words to mark
const READER_LENGTH = 200000; // of one value; laying out more would stall the page

const list = byId("list");
const listEnd = byId("list-end");
const reader = /** @type {HTMLDialogElement} */ (byId("reader"));
const listChanged = changeDetector();
const readerChanged = changeDetector();

let extendList = () => {};

const endWatcher = new IntersectionObserver(
  (entries) => entries.at(-1)?.isIntersecting && extendList(),
  { root: byId("documents"), rootMargin: "1200px" },
);

/** For a search, the words that klynge marked: they are free of the query's operators. */
const queryPhrases = remembered((/** @type {Answer} */ { hits, query = "" }) => {
  if (!hits) return [query];
  const found = hits.flatMap((hit) =>
    marksOfHit(hit).map(({ start, end }) => hit.snippet.slice(start, end).toLowerCase()),
  );
  return [...new Set(found)].slice(0, 20);
});

const highlightersOf = remembered(
  /** @param {Model} model @param {Topic} topic @param {string} filter */
  (model, topic, filter) => {
    const labels = pathTo(topic).flatMap((step) => (step.kind === "cluster" ? step.labels : []));
    return highlighters({ filter, query: queryPhrases(model.answer), labels });
  },
);

/** @param {View} view @param {number} position @param {string} text */
function marksIn({ model, topic }, position, text) {
  const wanted = highlightersOf(model, topic, chosen("filter"));
  const marks = findMarks(text.slice(0, SEARCHED_LENGTH), wanted);
  const hit = model.answer.hits?.[position];
  if (hit?.snippet !== text) return marks;
  const ofKind = (/** @type {Mark["kind"]} */ kind) => marks.filter((mark) => mark.kind === kind);
  return [...ofKind("filter"), ...marksOfHit(hit), ...ofKind("label")];
}

/** @param {URL | undefined} link @param {Node | string} content */
function linked(link, content) {
  if (!link) return content;
  return element("a", { href: link.href, target: "_blank", rel: "noopener noreferrer" }, content);
}

/** Its address, or else its id. @param {Model} model @param {number} position */
function sourceOf({ documents, roles, answer }, position) {
  const own = namingRoles(roles, position);
  const [url] = valuesOf(documents[position], own.url);
  const [id = answer.ids?.[position] ?? ""] = valuesOf(documents[position], own.id);
  return url?.replace(/^https?:\/\/(www\.)?/i, "") ?? id.replace(/^\d+$/, "#$&");
}

/** @param {Topic} topic */
function topicChip(topic) {
  const choose = () => go({ topic: topic.id, document: "" });
  return tint(button("chip", choose, span("", topic.labels[0])), topic);
}

/** @param {View} view @param {number} position */
function documentItem(view, position) {
  const { model, topic } = view;
  const { title, body } = textsOf(model, position);
  const link = linkOf(model, position);
  const memberships = model.memberships[position];
  const strength = memberships.find((each) => each.topic === topic)?.strength;
  const around = pathTo(topic);
  const others = memberships.filter((each) => !around.includes(each.topic));
  const shortened = (/** @type {string} */ text, length = EXCERPT_LENGTH) =>
    excerpt(text, marksIn(view, position, text), length);
  const open = button("quiet open", () => go({ document: String(position) }), icon("expand"));
  open.title = "Show the whole document";
  const source = sourceOf(model, position);
  const item = element(
    "li",
    {},
    title.trim() && element("h3", { dir: "auto" }, linked(link, shortened(title))),
    body && element("p", { dir: "auto" }, shortened(body, model.answer.hits && Infinity)),
    !title.trim() && !body.trim() && element("p", { className: "of" }, "(empty)"),
    element(
      "footer",
      {},
      strength !== undefined &&
        Object.assign(meter(strength), { title: `Strength ${strength.toFixed(2)}` }),
      source && span("source", title.trim() ? source : linked(link, source)),
      ...others.map((each) => topicChip(each.topic)),
    ),
    open,
  );
  item.dataset.position = String(position);
  return item;
}

/** @param {View} view */
function drawList(view) {
  const positions = listedDocuments(view);
  extendList = () => {
    const start = list.childElementCount;
    list.append(...positions.slice(start, start + PAGE_SIZE).map((at) => documentItem(view, at)));
    // Observing anew reports the end again if it is still near.
    endWatcher.disconnect();
    if (list.childElementCount < positions.length) endWatcher.observe(listEnd);
  };
  list.replaceChildren();
  extendList();
  byId("documents").scrollTop = 0;
  byId("no-match").hidden = positions.length > 0;
}

/** @param {View} view @param {number} position */
function drawReader(view, position) {
  const { model } = view;
  const { url } = namingRoles(model.roles, position);
  const entries = model.roles.all.flatMap((name) => {
    const values = valuesOf(model.documents[position], name).map((text, i) => {
      const link = name === url && i === 0 ? linkOf(model, position) : undefined;
      const start = text.slice(0, SEARCHED_LENGTH);
      const marks = model.roles.text.includes(name) ? marksIn(view, position, text) : [];
      const content = linked(link, marked(start, marks));
      const cutNote = text.length > READER_LENGTH && span("of", "… The downloads hold the rest.");
      return element(
        "dd",
        { dir: "auto" },
        content,
        text.slice(start.length, READER_LENGTH),
        cutNote,
      );
    });
    return values.length ? [element("dt", {}, name), ...values] : [];
  });
  fill(byId("reader-title"), sourceOf(model, position) || `Document ${position + 1}`);
  fill(byId("reader-topics"), ...model.memberships[position].map(({ topic }) => topicChip(topic)));
  fill(byId("reader-fields"), ...entries);
  tint(reader, view.topic);
  if (!reader.open) reader.showModal();
}

/** @param {View} view */
export function drawDocuments(view) {
  if (listChanged(view.topic, view.shown)) drawList(view);
  const position = Number.parseInt(chosen("document"));
  if (!readerChanged(view.model, chosen("document"))) return;
  if (position in view.model.documents) drawReader(view, position);
  else closeReader();
}

export function closeReader() {
  reader.close();
}

reader.onclose = () => go({ document: "" });
reader.addEventListener("click", ({ target }) => target === reader && closeReader());
byId("reader-close").onclick = closeReader;
byId("clear-filter").onclick = () => go({ filter: "", value: "" });
