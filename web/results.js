// Draws an answer, or a notice in its place. The file and the server's page share all of this.
import { adjust, chosen, go } from "./address.js";
import { closeReader, drawDocuments } from "./documents.js";
import { button, byId, counted, fill, handleKeys, icon, inputById, numeral, span } from "./dom.js";
import { offerDownloads } from "./download.js";
import { drawHeading } from "./heading.js";
import { drawMap } from "./map.js";
import { drawTree } from "./tree.js";
import { sizeOf, viewOf } from "./view.js";

const filterBox = inputById("filter");
const paneButtons = [...byId("panes").querySelectorAll("button")];

/** @param {"results" | "notice" | "welcome"} screen */
export function showScreen(screen) {
  document.body.dataset.screen = screen;
  if (screen === "results") return;
  document.title = "klynge";
  closeReader();
}

/**
 * @param {"busy" | "empty" | "error"} kind @param {string} title @param {string} text
 * @param {import("./dom.js").Child[]} buttons
 */
export function showNotice(kind, title, text, ...buttons) {
  showScreen("notice");
  byId("notice").className = kind;
  fill(byId("notice-icon"), icon(kind));
  fill(byId("notice-title"), title);
  fill(byId("notice-text"), text);
  fill(byId("notice-buttons"), ...buttons);
}

/** @param {View} view */
function summaryOf(view) {
  const { documents, answer, root } = view.model;
  const { total = 0, ms, hits, clusters } = answer;
  const all = counted(documents.length, hits ? "hit" : "document");
  return [
    view.narrowed
      ? `${numeral(sizeOf(view, root))} of ${all}`
      : all + (total > documents.length ? ` of ${numeral(total)}` : ""),
    clusters.length ? counted(clusters.length, "topic") : "no topics found",
    ...(ms === undefined ? [] : [`${ms < 10 ? ms.toFixed(1) : numeral(Math.round(ms))} ms`]),
  ].join(" · ");
}

/** @param {View} view @param {string} title */
function drawToolbar(view, title) {
  document.title = title ? `${title} – klynge` : "klynge";
  fill(byId("title"), title || "Topics");
  if (byId("summary").textContent !== summaryOf(view)) fill(byId("summary"), summaryOf(view));
  if (filterBox.value !== chosen("filter")) filterBox.value = chosen("filter");
  const value = view.category && chosen("value") && `${view.category.name}: ${chosen("value")}`;
  const remove = () => go({ value: "" });
  fill(byId("chosen-value"), value && button("chip", remove, span("", value), icon("close")));
  offerDownloads(view);
}

/** A phone shows one pane at a time. @param {View} view */
function drawPanes({ topic, sizes }) {
  const current = paneButtons.find(({ value }) => value === chosen("pane")) ?? paneButtons[0];
  document.body.dataset.pane = current.value;
  for (const each of paneButtons) each.ariaPressed = String(each === current);
  fill(byId("pane-size"), numeral(sizes.get(topic) ?? 0));
}

/** @param {Model} model @param {string} name of its source @param {TopicActions} actions */
export function drawResults(model, name = "", actions = {}) {
  const { hits, query = "" } = model.answer;
  if (!model.documents.length) {
    if (hits) showNotice("empty", "No hits", `Nothing matches “${query}”. Try fewer words.`);
    else showNotice("empty", "No documents", "The input holds nothing to sort into topics.");
    return;
  }
  const view = viewOf(model);
  showScreen("results");
  drawPanes(view);
  drawToolbar(view, query || name);
  drawMap(view);
  drawTree(view);
  drawHeading(view, actions);
  drawDocuments(view);
}

filterBox.oninput = () => adjust({ filter: filterBox.value, skip: "" });
filterBox.addEventListener("keydown", (event) =>
  handleKeys(event, { Enter: () => byId("tree").focus() }),
);
for (const each of paneButtons) each.onclick = () => go({ pane: each.value });
