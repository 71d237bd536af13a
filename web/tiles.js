// What the map shows of a topic, and where: its sub-topics, or else its strongest documents.
import { chosen, go } from "./address.js";
import { counted } from "./dom.js";
import { furtherWords, textsOf } from "./model.js";
import { cut, squarify, total } from "./squarify.js";
import { sizeOf } from "./view.js";

/** @typedef {{tile: Tile, box: Box, role: "plain" | "parent" | "nested"}} Placed */

// In square pixels: the room that an average tile needs, and the least for any.
const ROOM = { topic: 6000, document: 15000, least: 2000 };
const MORE_HEIGHT = 30;
const PARENT_HEADING = 30;
const PARENT_MARGIN = 4;

/** @param {Topic} topic */
export function zoomTo(topic) {
  go({ zoom: topic.id, topic: topic.id, skip: "" });
}

/**
 * A first click chooses the topic, and a second zooms.
 * @param {View} view @param {Topic} topic @returns {Tile}
 */
function topicTile(view, topic) {
  return {
    key: topic.id,
    kind: topic.kind,
    label: topic.labels[0],
    detail: furtherWords(topic).join(", "),
    weight: sizeOf(view, topic),
    hue: topic.hue,
    topic,
    activate: () => (chosen("topic") === topic.id ? zoomTo(topic) : go({ topic: topic.id })),
  };
}

/** @param {View} view @param {Topic} topic @param {number} position @returns {Tile} */
function documentTile({ model }, topic, position) {
  const { title, body } = textsOf(model, position);
  const membership = model.memberships[position].find((each) => each.topic === topic);
  return {
    key: `${topic.id}:${position}`,
    kind: "document",
    label: (title.trim() || body.trim() || "(empty)").slice(0, 400),
    detail: title.trim() && body.slice(0, 400),
    weight: 0.5 + (membership?.strength ?? 0),
    hue: topic.hue,
    activate: () => go({ document: String(position) }),
  };
}

/**
 * Stands for what does not fit, and leads to it.
 * @param {Topic} topic @param {string} label @param {number} skip @returns {Tile}
 */
function moreTile(topic, label, skip) {
  const activate = () => go({ zoom: topic.id, topic: topic.id, skip: String(skip) });
  return {
    key: `${topic.id}:more`,
    kind: "more",
    label,
    detail: "",
    weight: 0,
    hue: topic.hue,
    activate,
  };
}

/** @param {View} view @param {Topic} topic @param {number} area @param {number} skip */
function documentTiles(view, topic, area, skip) {
  const all = topic.documents.filter((position) => view.shown[position]);
  const start = skip < all.length ? skip : 0;
  const end = start + Math.max(Math.floor(area / ROOM.document), 4);
  const tiles = all.slice(start, end).map((position) => documentTile(view, topic, position));
  if (end < all.length)
    tiles.push(moreTile(topic, counted(all.length - end, "more document"), end));
  return tiles;
}

/** @param {View} view @param {Topic} topic @param {number} area @param {number} skip */
function topicTiles(view, topic, area, skip) {
  const size = (/** @type {Topic} */ child) => sizeOf(view, child);
  const all = topic.children.filter(size).sort((a, b) => size(b) - size(a));
  const start = skip < all.length ? skip : 0;
  const fitting = all.slice(start, start + Math.max(Math.floor(area / ROOM.topic), 2));
  const least = (total(fitting.map(size)) * ROOM.least) / area;
  const end = start + Math.max(fitting.filter((child) => size(child) >= least).length, 1);
  const tiles = all.slice(start, end).map((child) => topicTile(view, child));
  if (end < all.length) tiles.push(moreTile(topic, counted(all.length - end, "more topic"), end));
  return tiles;
}

/**
 * Two tiles get a strip at the far end: the way to more, and leftovers that are so many that they
 * would take one of the first places.
 * @param {Tile[]} tiles @param {Box} box @returns {[Tile, Box][]}
 */
function arrange(tiles, box) {
  const weights = tiles.map((tile) => tile.weight);
  const whole = total(weights);
  const many = Math.min(whole / 6, weights[0]);
  const last = tiles.findLast(
    ({ kind, weight }) => kind === "more" || (kind === "other" && weight >= many),
  );
  if (!last) return squarify(weights, box).map((part, i) => [tiles[i], part]);
  const [main, strip] =
    last.kind === "more"
      ? cut(box, 1 - Math.min(MORE_HEIGHT / box.height, 0.24), false)
      : cut(box, 1 - last.weight / whole, box.width > 1.5 * box.height);
  return [
    ...arrange(
      tiles.filter((tile) => tile !== last),
      main,
    ),
    [last, strip],
  ];
}

/** @param {View} view @param {Tile} tile @param {Box} box @returns {Placed[]} */
function withChildren(view, tile, box) {
  const inner = {
    x: box.x + PARENT_MARGIN,
    y: box.y + PARENT_HEADING,
    width: box.width - 2 * PARENT_MARGIN,
    height: box.height - PARENT_HEADING - PARENT_MARGIN,
  };
  const { topic } = tile;
  if (!topic?.children.length || inner.width < 110 || inner.height < 95)
    return [{ tile, box, role: "plain" }];
  // On the whole map there is room for more, so nothing needs to be skipped.
  const children = topicTiles(view, topic, inner.width * inner.height, 0).map((child) =>
    child.kind === "more" ? { ...child, activate: () => zoomTo(topic) } : child,
  );
  /** @type {Placed[]} */
  const nested = arrange(children, inner).map(([child, at]) => ({
    tile: child,
    box: at,
    role: "nested",
  }));
  return [{ tile, box, role: "parent" }, ...nested];
}

/**
 * Parents come before their children.
 * @param {View} view @param {Topic} topic @param {Box} box
 * @param {number} skip how many of the largest tiles to pass over
 */
export function placeTiles(view, topic, box, skip) {
  const tilesOf = topic.children.length ? topicTiles : documentTiles;
  const tiles = tilesOf(view, topic, box.width * box.height, skip);
  return arrange(tiles, box).flatMap(([tile, at]) => withChildren(view, tile, at));
}
