// The answer as a file. The CSV has the columns and the guards of `--format csv`.
import { byId, counted, element } from "./dom.js";
import { valuesOf } from "./model.js";
import { listedDocuments, sizeOf } from "./view.js";

// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
// A spreadsheet that splits at semicolons alone starts cells inside ours.
const INNER_FORMULAS = /[;\n](?="*[ \t]*(=|[+@＝＋＠－-][^;\n]*[(|]))/g;

/** @param {string} value */
function csvCell(value) {
  const text = value.replaceAll("\r\n", "\n").replace(CONTROLS, " ");
  const isFormula = /^\s*[=+@＝＋＠－-]/.test(text) && !Number.isFinite(Number(text));
  const cell = (isFormula ? `'${text}` : text).replace(INNER_FORMULAS, "$&'");
  return /[,;"\n\t]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** @param {Model} model @param {number} position */
function topicCells({ memberships, root }, position) {
  const below = (/** @type {Topic} */ parent) =>
    memberships[position].filter(({ topic }) => topic.parent === parent);
  const strongest = (/** @type {Topic} */ parent) =>
    below(parent)
      .sort((a, b) => b.strength - a.strength)
      .at(0);
  const labels = (/** @type {Membership[]} */ some) => some.map(({ topic }) => topic.labels[0]);
  const path = [];
  for (let step = strongest(root); step; step = strongest(step.topic)) path.push(step);
  const [main, ...lower] = path;
  if (!main) return ["", "", "", ""];
  const others = below(root).filter((each) => each !== main);
  const strength = main.strength === 1 ? "1.0" : String(main.strength);
  return [main.topic.labels[0], labels(lower).join(" > "), strength, labels(others).join("; ")];
}

/** @param {Model} model @param {number[]} positions */
function csvLines(model, positions) {
  const { all, paths } = model.roles;
  const ids = paths ? model.answer.ids : undefined;
  /** @type {(name: string) => string} */
  const unused = (name) =>
    all.some((taken) => taken.toLowerCase() === name) ? unused(`klynge_${name}`) : name;
  const added = ["topic", "subtopic", "strength", "other_topics"].map(unused);
  const rows = positions.map((position) => [
    ...(ids ? [ids[position]] : []),
    ...all.map((name) => valuesOf(model.documents[position], name).join("; ")),
    ...topicCells(model, position),
  ]);
  const header = [...(ids ? [unused("id")] : []), ...all, ...added];
  return [header, ...rows].map((cells) => `${cells.map(csvCell).join(",")}\n`);
}

/** @param {string} name @param {string} type @param {string[]} parts */
function save(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  byId("downloads").hidePopover();
}

/** @param {View} view */
export function offerDownloads(view) {
  const { model } = view;
  // Without the byte order mark, spreadsheets take the file for a local character set.
  const saveCsv = (/** @type {number[]} */ positions) =>
    save("topics.csv", "text/csv", ["\ufeff", ...csvLines(model, positions)]);
  const listed = sizeOf(view, view.topic);
  byId("save-csv").onclick = () => saveCsv(model.root.documents);
  byId("save-listed").onclick = () => saveCsv(listedDocuments(view));
  byId("save-listed").hidden = !listed || listed === model.documents.length;
  byId("listed-count").textContent = counted(listed, "listed document");
  byId("save-json").onclick = () =>
    save("topics.json", "application/json", [JSON.stringify(model.answer), "\n"]);
}
