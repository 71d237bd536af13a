// The treemap. A tile keeps its element from one drawing to the next, so that it glides.
import { chosen, go } from "./address.js";
import {
  button,
  byId,
  counted,
  element,
  fill,
  handleKeys,
  icon,
  numeral,
  span,
  tint,
} from "./dom.js";
import { changeDetector } from "./memory.js";
import { pathTo } from "./model.js";
import { placeTiles, zoomTo } from "./tiles.js";

const map = byId("map");
const mapChanged = changeDetector();

/** @type {Map<string, HTMLButtonElement>} */
let tileElements = new Map();
let redrawMap = () => {};

new ResizeObserver(() => redrawMap()).observe(map);

/**
 * The largest type in which the label fits without breaking a word.
 * @param {string} label @param {Box} box
 */
function fontSize(label, { width, height }) {
  const ems = (/** @type {string} */ text) =>
    [...text].reduce((sum, character) => sum + (character < "\u2e80" ? 0.6 : 1), 0);
  const longestWord = Math.max(...label.split(/[\s-]/).map(ems));
  const byArea = Math.sqrt((width * height) / Math.max(ems(label) * 5, 64));
  return Math.max(Math.min(byArea, (width - 14) / longestWord, height / 3, 30), 10.5);
}

/** @param {HTMLButtonElement} target @param {import("./tiles.js").Placed} placed */
function dressTile(target, { tile, box, role }) {
  const { label, detail, weight, topic } = tile;
  const size = topic && role !== "parent" ? fontSize(label, box) : 13;
  const roomy = box.width > 100 && box.height > 2.4 * size + 42 && role !== "parent";
  const sized = topic && box.height > 42;
  const lines = Math.floor((box.height - 12) / (1.2 * size) - (sized ? 1.3 : 0));
  target.className = `tile ${tile.kind} ${role}`;
  target.title = topic ? `${label}: ${counted(weight, "document")}\n${detail}`.trim() : label;
  target.onclick = tile.activate;
  target.replaceChildren(
    span("label", label),
    roomy && detail ? span("further", detail) : "",
    sized ? span("size", numeral(weight)) : "",
  );
  Object.assign(tint(target, tile).style, {
    left: `${box.x}px`,
    top: `${box.y}px`,
    width: `${box.width}px`,
    height: `${box.height}px`,
    fontSize: `${size}px`,
  });
  target.style.setProperty("--lines", String(role === "parent" ? 1 : Math.max(lines, 1)));
}

/** How many of the largest tiles the user has gone past. @param {Topic} zoom */
function skipped(zoom) {
  return zoom.id === chosen("zoom") ? Math.max(Number.parseInt(chosen("skip")) || 0, 0) : 0;
}

/** @param {View} view @param {Topic} zoom @param {Box} box */
function drawTiles(view, zoom, box) {
  const old = tileElements;
  tileElements = new Map();
  for (const placed of placeTiles(view, zoom, box, skipped(zoom))) {
    const { key } = placed.tile;
    const target = old.get(key) ?? map.appendChild(element("button", { type: "button" }));
    old.delete(key);
    tileElements.set(key, target);
    dressTile(target, placed);
  }
  old.forEach((target) => target.remove());
}

/** The map is one stop for the Tab key. @param {Topic} topic @param {boolean} focus */
function selectTile(topic, focus) {
  const nearest = pathTo(topic).findLast(({ id }) => tileElements.has(id));
  const selected = nearest && tileElements.get(nearest.id);
  const stop = selected ?? tileElements.values().next().value;
  for (const target of tileElements.values()) {
    target.ariaCurrent = target === selected ? "true" : null;
    target.tabIndex = target === stop ? 0 : -1;
  }
  if (focus && !map.contains(document.activeElement)) stop?.focus();
}

/** @param {Topic} zoom */
function zoomOut(zoom) {
  go({ zoom: skipped(zoom) ? zoom.id : zoom.parent?.id, skip: "" });
}

/** @param {View} view @param {Topic} zoom */
function drawCrumbs({ topic }, zoom) {
  const crumbs = pathTo(zoom).flatMap((step) => [
    step.parent && icon("chevron"),
    button("crumb", () => zoomTo(step), span("", step.labels[0])),
  ]);
  const zoomButton = (
    /** @type {string} */ way,
    /** @type {boolean} */ disabled,
    /** @type {() => void} */ onclick,
  ) => {
    const title = `Zoom ${way}`;
    return element("button", { className: "quiet", title, disabled, onclick }, icon(`zoom-${way}`));
  };
  fill(byId("crumbs"), ...crumbs, skipped(zoom) > 0 && span("of", "continued"));
  fill(
    byId("zoom"),
    zoomButton("out", !zoom.parent && !skipped(zoom), () => zoomOut(zoom)),
    zoomButton("in", topic === zoom || !topic.parent, () => zoomTo(topic)),
  );
}

/** Moves the focus to the nearest tile in a direction. @param {number} dx @param {number} dy */
function moveFocus(dx, dy) {
  const centre = (/** @type {Element} */ target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return { x: x + width / 2, y: y + (target.matches(".parent") ? 0 : height / 2) };
  };
  const from = centre(document.activeElement ?? map);
  const candidates = [...tileElements.values()].map((target) => {
    const { x, y } = centre(target);
    const ahead = (x - from.x) * dx + (y - from.y) * dy;
    const aside = Math.abs((x - from.x) * dy + (y - from.y) * dx);
    return { target, ahead, cost: ahead + 2 * aside };
  });
  candidates
    .filter(({ ahead }) => ahead > 1)
    .sort((a, b) => a.cost - b.cost)[0]
    ?.target.focus();
}

/** @param {Topic} zoom @param {KeyboardEvent} event */
function onMapKey(zoom, event) {
  handleKeys(event, {
    ArrowLeft: () => moveFocus(-1, 0),
    ArrowRight: () => moveFocus(1, 0),
    ArrowUp: () => moveFocus(0, -1),
    ArrowDown: () => moveFocus(0, 1),
    Escape: () => zoomOut(zoom),
  });
}

/** @param {View} view */
export function drawMap(view) {
  // The map backs out as far as it must to hold the chosen topic.
  const wanted = pathTo(view.model.topics.get(chosen("zoom")) ?? view.model.root);
  const around = pathTo(view.topic);
  const zoom = wanted.findLast((step) => around.includes(step)) ?? view.model.root;
  redrawMap = () => {
    const { clientWidth: width, clientHeight: height } = map;
    const focus = map.contains(document.activeElement);
    if (mapChanged(view.sizes, zoom, skipped(zoom), width, height) && width && height)
      drawTiles(view, zoom, { x: 0, y: 0, width, height });
    selectTile(view.topic, focus);
  };
  drawCrumbs(view, zoom);
  redrawMap();
  map.onkeydown = (event) => onMapKey(zoom, event);
}
