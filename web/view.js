// Narrows a model to the documents that pass the filter and have the chosen category's value.
import { chosen } from "./address.js";
import { filterTerms, fold } from "./highlight.js";
import { remembered } from "./memory.js";
import { linkOf, plainFields, valuesOf } from "./model.js";

export const NO_CATEGORY = "-";

/** Each document's folded text, made in slices ahead of the first key that needs it. */
const foldedTexts = remembered((/** @type {Model} */ model) => {
  const SLICE_MS = 8;
  const { documents } = model;
  /** @type {string[]} */
  const texts = [];
  const upTo = (/** @type {number} */ deadline) => {
    while (texts.length < documents.length && performance.now() < deadline)
      texts.push(fold(Object.values(plainFields(model, texts.length)).flat().join("\n")));
    return texts;
  };
  const prepare = () => {
    if (upTo(performance.now() + SLICE_MS).length < documents.length) setTimeout(prepare);
  };
  setTimeout(prepare, 200);
  return () => upTo(Infinity);
});

const matchingText = remembered((/** @type {Model} */ model, /** @type {string} */ filter) => {
  const terms = filterTerms(filter);
  const texts = foldedTexts(model);
  if (!terms.length) return new Uint8Array(model.documents.length).fill(1);
  return Uint8Array.from(texts(), (text) => Number(terms.every((term) => text.includes(term))));
});

/** Every field that is not text, id or address, and the site of the address. */
const categoriesOf = remembered((/** @type {Model} */ model) => {
  const { all, text, id, url, title } = model.roles;
  /** @type {Category[]} */
  const categories = all
    .filter((name) => !model.answer.hits && ![...text, id, url, title].includes(name))
    .map((name) => ({ name, of: (position) => valuesOf(model.documents[position], name) }));
  /** @type {string[][]} */
  const sites = [];
  const siteOf = (/** @type {number} */ position) =>
    (sites[position] ??= [linkOf(model, position)?.hostname.replace(/^www\./, "") ?? []].flat());
  if (url !== undefined) categories.push({ name: `site of ${url}`, of: siteOf });
  return categories;
});

/** The first category whose values vary and recur, judged by a sample. */
const usualCategory = remembered((/** @type {Model} */ model) => {
  const step = Math.ceil(model.documents.length / 500);
  const sample = model.root.documents.filter((position) => position % step === 0);
  return categoriesOf(model).find((category) => {
    const values = sample.flatMap(category.of);
    const distinct = new Set(values).size;
    return distinct > 1 && distinct <= values.length / 3;
  });
});

/** @param {Model} model */
function chosenCategory(model) {
  const name = chosen("by");
  if (name === NO_CATEGORY) return undefined;
  return categoriesOf(model).find((category) => category.name === name) ?? usualCategory(model);
}

const matchingValue = remembered(
  /** @param {Uint8Array} matching @param {Category | undefined} category @param {string} value */
  (matching, category, value) =>
    category && value
      ? matching.map((passes, position) => passes && Number(category.of(position).includes(value)))
      : matching,
);

const sizesOf = remembered((/** @type {Model} */ model, /** @type {Uint8Array} */ shown) => {
  const size = (/** @type {Topic} */ topic) => topic.documents.reduce((n, at) => n + shown[at], 0);
  return new Map([...model.topics.values()].map((topic) => [topic, size(topic)]));
});

/** Members that have not changed since the last call stay the same objects. @param {Model} model */
export function viewOf(model) {
  const category = chosenCategory(model);
  const matching = matchingText(model, chosen("filter"));
  const shown = matchingValue(matching, category, chosen("value"));
  const sizes = sizesOf(model, shown);
  return /** @satisfies {View} */ ({
    model,
    topic: model.topics.get(chosen("topic")) ?? model.root,
    categories: categoriesOf(model),
    category,
    matching,
    shown,
    narrowed: sizes.get(model.root) !== model.documents.length,
    sizes,
  });
}

/** The chosen topic's documents, strongest first. @param {View} view */
export function listedDocuments({ topic, shown }) {
  return topic.documents.filter((position) => shown[position]);
}

/** @param {View} view @param {Topic} topic */
export function sizeOf(view, topic) {
  return view.sizes.get(topic) ?? 0;
}

/** The topic's label, and the further ones found mostly in its documents. @param {View} view */
export function tellingLabels({ model, topic }) {
  const texts = foldedTexts(model)();
  const count = (/** @type {string} */ folded, /** @type {Topic} */ { documents }) =>
    documents.filter((position) => texts[position].includes(folded)).length;
  return topic.labels.filter(
    (label, i) => i === 0 || 2 * count(fold(label), topic) > count(fold(label), model.root),
  );
}
