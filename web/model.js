// An answer as a tree of topics, and what is known about each document.

// Hues in OKLCH, ordered so that neighbours differ most.
const HUES = [250, 55, 160, 350, 88, 295, 200, 25, 130, 322, 225, 75];
// What sub-topics add to the hue of their parent.
const SHADES = [0, 18, -18, 9, -9];

/** @type {Roles} */
const HIT_ROLES = {
  all: ["id", "url", "title", "snippet", "score"],
  text: ["title", "snippet"],
  id: "id",
  url: "url",
  title: "title",
};

/** @param {Hit} hit @returns {Fields} */
function fieldsOfHit({ id, url, title, snippet, score }) {
  return { id, url, title, snippet, score: String(score) };
}

/** @param {Answer} answer @returns {Model} */
export function buildModel(answer) {
  const documents = answer.hits?.map(fieldsOfHit) ?? answer.documents ?? [];
  const root = plainTopic("", "root", "All documents", [...documents.keys()]);
  const model = {
    answer,
    documents,
    roles: (!answer.hits && answer.fields) || HIT_ROLES,
    root,
    topics: new Map([["", root]]),
    memberships: documents.map(() => []),
  };
  addChildren(model, root, answer.clusters);
  return model;
}

/**
 * @param {string} id @param {Topic["kind"]} kind @param {string} label @param {number[]} documents
 * @returns {Topic}
 */
function plainTopic(id, kind, label, documents) {
  return { id, kind, labels: [label], words: [], documents, strengths: [], hue: -1, children: [] };
}

/** @param {Model} model @param {Topic} parent @param {Cluster[]} clusters */
function addChildren(model, parent, clusters) {
  if (!clusters.length) return;
  const prefix = parent.id && `${parent.id}.`;
  clusters.forEach(({ labels, words = [], documents, strengths, clusters: below }, i) => {
    const hue =
      parent.kind === "root"
        ? HUES[i % HUES.length]
        : (parent.hue + SHADES[i % SHADES.length] + 360) % 360;
    const id = `${prefix}${i + 1}`;
    /** @type {Topic} */
    const topic = { id, kind: "cluster", labels, words, documents, strengths, hue, children: [] };
    adopt(model, parent, topic);
    documents.forEach((at, k) => model.memberships[at].push({ topic, strength: strengths[k] }));
    addChildren(model, topic, below);
  });
  const placed = new Set(clusters.flatMap((cluster) => cluster.documents));
  const left = parent.documents.filter((position) => !placed.has(position));
  if (left.length)
    adopt(model, parent, plainTopic(`${prefix}other`, "other", "Other Topics", left));
}

/** @param {Model} model @param {Topic} parent @param {Topic} child */
function adopt(model, parent, child) {
  child.parent = parent;
  parent.children.push(child);
  model.topics.set(child.id, child);
}

/** From the root down to `topic`. @param {Topic} topic @returns {Topic[]} */
export function pathTo(topic) {
  return topic.parent ? [...pathTo(topic.parent), topic] : [topic];
}

/** Its further labels, or else its heaviest words. @param {Topic} topic */
export function furtherWords({ labels, words }) {
  return labels.length > 1 ? labels.slice(1) : words.filter((word) => word !== labels[0]);
}

/** @param {Fields} fields @param {string | undefined} name @returns {string[]} */
export function valuesOf(fields, name) {
  const value = name !== undefined && Object.hasOwn(fields, name) ? fields[name] : undefined;
  return Array.isArray(value) ? value : value ? [value] : [];
}

/** Its fields, those of text without their markup. @param {Model} model @param {number} position */
export function plainFields({ documents, answer }, position) {
  const plain = answer.plain?.[position];
  return plain ? { ...documents[position], ...plain } : documents[position];
}

/** The fields of one document's id, address and title. @param {Roles} roles @param {number} at */
export function namingRoles(roles, at) {
  return roles.own?.[at] ?? roles;
}

/** The document's address, if it is http or https. @param {Model} model @param {number} position */
export function linkOf({ documents, roles }, position) {
  const [text = ""] = valuesOf(documents[position], namingRoles(roles, position).url);
  return /^\s*https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * Without a title field, a text that is short enough serves as the title.
 * @param {Model} model @param {number} position
 */
export function textsOf(model, position) {
  const LONGEST_TITLE = 160;
  const { roles } = model;
  const fields = plainFields(model, position);
  const own = namingRoles(roles, position);
  const [title = "", ...otherTitles] = valuesOf(fields, own.title);
  const texts = roles.text.flatMap((name) => (name === own.title ? [] : valuesOf(fields, name)));
  const body = [...otherTitles, ...texts].join(" · ");
  if (!title.trim() && body.length <= LONGEST_TITLE) return { title: body, body: "" };
  return { title, body };
}
