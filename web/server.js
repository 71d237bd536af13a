// The server's page: asks for the answer that the address names, and again when that changes.
import { chosen, go } from "./address.js";
import { fetchClusters, fetchExample, fetchHits, fetchInfo } from "./api.js";
import { button, byId, element, fill, inputById, isTextControl, numeral } from "./dom.js";
import { changeDetector } from "./memory.js";
import { buildModel } from "./model.js";
import {
  NEW_TOPICS,
  banLabel,
  chosenParameters,
  drawOptions,
  parametersToSend,
  resetParameters,
  withoutSteering,
} from "./options.js";
import { drawResults, showNotice, showScreen } from "./results.js";

const NEW_DOCUMENTS = {
  ...NEW_TOPICS,
  ...{ q: "", file: "", example: "", filter: "", by: "", value: "", document: "", pane: "" },
};

const searchBox = inputById("query");
const sourceChanged = changeDetector();
const requestChanged = changeDetector();

/** Kept by name, so that the Back button finds them. @type {Map<string, File>} */
const openedFiles = new Map();

/** @type {ServerInfo} */
let serverInfo;
/** The answer to the address, once it has come. @type {Model | undefined} */
let answered;
let running = new AbortController();

/**
 * What was set for the last documents ends with them, except from one search to the next.
 * @param {{q?: string, file?: string, example?: string}} source
 */
function changeSource(source) {
  const ends = chosen("file") || chosen("example") || (chosen("q") && !source.q);
  go({ ...NEW_DOCUMENTS, ...(ends ? withoutSteering() : {}), ...source });
}

/** @param {string} query */
function search(query) {
  changeSource({ q: query.trim() });
}

/** Keeps the hits that also hold one of the labels. @param {string[]} labels */
function narrowSearch(labels) {
  const grouped = (/** @type {string} */ part) => (/\b(OR|NOT)\b/.test(part) ? `(${part})` : part);
  // Where any word is enough, more words would widen the search: so that is spelt out instead.
  const anyWord =
    chosenParameters().get("match") === "any" && !/\b(OR|NOT)\b|[()]/.test(chosen("q"));
  const query = anyWord ? (chosen("q").match(/"[^"]*"|\S+/g) ?? []).join(" OR ") : chosen("q");
  const phrases = labels.map((label) => `"${label.replaceAll('"', " ")}"`).join(" OR ");
  go({ ...NEW_DOCUMENTS, "set.match": "", q: `${grouped(query)} ${grouped(phrases)}` });
}

/** The file that the address is waiting for keeps the view. @param {File} file */
function openFile(file) {
  const awaited = chosen("file") === file.name && !openedFiles.has(file.name);
  openedFiles.set(file.name, file);
  if (awaited) drawServerPage();
  else changeSource({ file: file.name });
}

/** @param {string} text */
function openText(text) {
  if (text.trim()) openFile(new File([text], "Pasted text"));
}

/** @param {File | undefined} file @param {AbortSignal} signal */
async function fetchAnswer(file, signal) {
  if (chosen("q")) return fetchHits(chosen("q"), parametersToSend(true), signal);
  const megabytes = (/** @type {number} */ bytes) => `${numeral(Math.ceil(bytes / 2 ** 20))} MiB`;
  const most = serverInfo.limits.bytes;
  if (file && file.size > most)
    throw new Error(
      `${file.name} has ${megabytes(file.size)}, and this server takes ${megabytes(most)}. ` +
        "klynge cluster --format html reads larger files.",
    );
  return fetchClusters(file ?? (await fetchExample(signal)), parametersToSend(false), signal);
}

/** @param {boolean} busy */
function setBusy(busy) {
  document.body.ariaBusy = String(busy);
}

/** Replaces any request that is under way. */
async function ask() {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  const file = openedFiles.get(chosen("file"));
  const hasSource = Boolean(chosen("q") || chosen("example") || file);
  answered = undefined;
  fill(byId("notes"));
  setBusy(hasSource);
  if (!hasSource) return showWelcome();
  if (document.body.dataset.screen !== "results")
    showNotice("busy", "Sorting into topics…", chosen("q") || chosen("file"));
  try {
    answered = buildModel(await fetchAnswer(file, signal));
    fill(byId("notes"), ...(answered.answer.notes ?? []).map((note) => element("li", {}, note)));
    drawAnswer();
  } catch (error) {
    if (signal.aborted) return;
    const reset = chosenParameters().size > 0 && button("", resetParameters, "Reset the options");
    showFailure(error, button("primary", ask, "Try again"), reset);
  }
  setBusy(false);
}

/** @param {unknown} error @param {import("./dom.js").Child[]} buttons */
function showFailure(error, ...buttons) {
  const cause = error instanceof Error ? error.message : String(error);
  showNotice("error", "That did not work", cause, ...buttons);
}

function showWelcome() {
  showScreen("welcome");
  byId("awaited").hidden = !chosen("file");
  byId("awaited-name").textContent = chosen("file");
}

function drawAnswer() {
  const actions = { ban: banLabel, narrow: chosen("q") ? narrowSearch : undefined };
  if (answered) drawResults(answered, chosen("file"), actions);
}

function drawServerPage() {
  const source = [chosen("q"), chosen("example"), chosen("file"), openedFiles.get(chosen("file"))];
  drawOptions(serverInfo.parameters, Boolean(chosen("q")));
  if (sourceChanged(...source)) searchBox.value = chosen("q");
  if (requestChanged(...source, String(chosenParameters()))) ask();
  else drawAnswer();
}

function acceptSources() {
  const picker = inputById("picker");
  const onAll = (/** @type {string} */ selector, /** @type {() => void} */ action) =>
    document.querySelectorAll(selector).forEach((each) => each.addEventListener("click", action));
  onAll(".pick-file", () => picker.click());
  onAll(".try-example", () => changeSource({ example: "1" }));
  onAll("#sort-text", () => openText(inputById("text").value));
  onAll("#home", () => changeSource({}));
  picker.onchange = () => {
    if (picker.files?.length) openFile(picker.files[0]);
    picker.value = "";
  };
  byId("search").onsubmit = (event) => {
    event.preventDefault();
    if (searchBox.value.trim() === chosen("q")) ask();
    else search(searchBox.value);
  };
  document.onpaste = ({ clipboardData, target }) => {
    if (clipboardData?.files.length) openFile(clipboardData.files[0]);
    else if (!isTextControl(target)) openText(clipboardData?.getData("text/plain") ?? "");
  };
}

function acceptDrops() {
  const showTarget = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  document.ondragover = (event) => {
    if (showTarget(Boolean(event.dataTransfer?.types.includes("Files")))) event.preventDefault();
  };
  document.ondragleave = ({ relatedTarget }) => void (relatedTarget || showTarget(false));
  document.ondrop = (event) => {
    showTarget(false);
    const files = event.dataTransfer?.files;
    if (!files?.length) return;
    event.preventDefault();
    if (files.length === 1) openFile(files[0]);
    else showFailure("Drop one file at a time. klynge cluster --format html reads several.");
  };
}

/** Resolves to the function that draws the page, or to nothing after a failure. */
export async function connect() {
  try {
    serverInfo = await fetchInfo();
  } catch (error) {
    showFailure(
      error,
      button("primary", () => location.reload(), "Try again"),
    );
    return undefined;
  }
  document.body.classList.add("served");
  document.body.classList.toggle("indexed", serverInfo.index);
  acceptSources();
  acceptDrops();
  return drawServerPage;
}
