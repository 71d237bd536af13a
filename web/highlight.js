// Finds words in a text whatever their case and accents, and marks them.
import { element } from "./dom.js";

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const MOST_WORDS = 24; // of one phrase; browsers refuse a pattern that is very large
const NOT_ASCII = /[^\0-~]/gu;

/** @type {Map<string, string>} */
const foldedCharacters = new Map([
  ["ß", "ss"],
  ["ẞ", "ss"],
  ["ı", "i"],
  ["ς", "σ"],
]);

/** @param {string} character */
function foldCharacter(character) {
  let folded = foldedCharacters.get(character);
  if (folded === undefined) {
    folded = character
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, "");
    foldedCharacters.set(character, folded);
  }
  return folded;
}

/** In lower case and without accents. @param {string} text */
export function fold(text) {
  return text.replace(NOT_ASCII, foldCharacter).toLowerCase();
}

/** For each unit of fold(text) and for its end, the place in `text`. @param {string} text */
function originsOf(text) {
  const origins = [];
  let at = 0;
  for (const character of text) {
    const length = character <= "~" ? 1 : foldCharacter(character).length;
    for (let i = 0; i < length; i++) origins.push(at);
    at += character.length;
  }
  origins.push(at);
  return origins;
}

/** The page has no stemmer, so a word stands for itself with any short ending. */
const ENDINGS = /(?<=.{4})(?:ing|ies|e[dnrs]|[aeiosy])$|(?<=^.{3})s$/u;

/** @param {string} word folded */
function wordPattern(word) {
  if (HAS_UNSPACED.test(word)) return word;
  const stem = word.replace(ENDINGS, "");
  const inflects = /^\p{L}{3}/u.test(stem);
  const ending = !inflects ? "" : stem.length === 3 ? "s?" : String.raw`\p{L}{0,3}`;
  return `(?<!${LETTER})${stem}${ending}(?!${LETTER})`;
}

/**
 * A short word inside a phrase, such as "of", is marked only within that phrase.
 * @param {string} phrase
 */
function phrasePatterns(phrase) {
  const words =
    fold(phrase)
      .match(/[\p{L}\p{N}\p{M}]{1,64}/gu)
      ?.slice(0, MOST_WORDS) ?? [];
  const alone = words.filter(
    (word, i) => word.length > 4 || (word.length > 1 && (i === 0 || i === words.length - 1)),
  );
  return [words.map(wordPattern).join(String.raw`[\s\p{P}]{0,3}`), ...alone.map(wordPattern)];
}

/** @param {Mark["kind"]} kind @param {string[]} patterns @returns {Highlighter[]} */
function anyOf(kind, patterns) {
  const distinct = [...new Set(patterns)].filter(Boolean).sort((a, b) => b.length - a.length);
  return distinct.length ? [{ kind, pattern: new RegExp(distinct.join("|"), "gu") }] : [];
}

/** The words of a filter, folded; quotation marks keep a phrase together. @param {string} text */
export function filterTerms(text) {
  return [...fold(text).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((match) => match[1] ?? match[0]);
}

/**
 * Where marks overlap, those of the earlier highlighter win.
 * @param {{filter: string, query: string[], labels: string[]}} wanted
 */
export function highlighters({ filter, query, labels }) {
  const literal = (/** @type {string} */ term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return [
    ...anyOf("filter", filterTerms(filter).map(literal)),
    ...anyOf("query", query.flatMap(phrasePatterns)),
    ...anyOf("label", labels.flatMap(phrasePatterns)),
  ];
}

/** @param {string} text @param {Highlighter[]} wanted @returns {Mark[]} */
export function findMarks(text, wanted) {
  if (!wanted.length) return [];
  const folded = fold(text);
  const origins = text.search(NOT_ASCII) < 0 ? undefined : originsOf(text);
  const origin = (/** @type {number} */ at) => origins?.[at] ?? at;
  return wanted.flatMap(({ kind, pattern }) =>
    [...folded.matchAll(pattern)].map(({ index, 0: found }) => ({
      kind,
      start: origin(index),
      end: origin(index + found.length),
    })),
  );
}

/** The marks of a hit's snippet, which klynge counts in code points. @param {Hit} hit */
export function marksOfHit({ snippet, highlights }) {
  const characters = [...snippet];
  const units = (/** @type {number} */ count) => characters.slice(0, count).join("").length;
  return highlights.map(
    ([start, end]) => /** @type {Mark} */ ({ kind: "query", start: units(start), end: units(end) }),
  );
}

/**
 * The text from `start` to `end`, with its marks as elements.
 * @param {string} text @param {Mark[]} marks
 */
export function marked(text, marks, start = 0, end = text.length) {
  /** @type {(Mark["kind"] | undefined)[]} */
  const kinds = new Array(end - start);
  for (const mark of marks.toReversed())
    kinds.fill(mark.kind, Math.max(mark.start - start, 0), Math.max(mark.end - start, 0));
  const result = new DocumentFragment();
  for (let from = 0, to = 0; from < kinds.length; from = to) {
    const className = kinds[from];
    while (to < kinds.length && kinds[to] === className) to++;
    const part = text.slice(start + from, start + to);
    result.append(className ? element("mark", { className }, part) : part);
  }
  return result;
}

/**
 * About `length` units of the text, around the first mark of the filter or else of any kind.
 * @param {string} text @param {Mark[]} marks @param {number} length
 */
export function excerpt(text, marks, length) {
  if (text.length <= length) return marked(text, marks);
  const first = marks[0] ?? { start: 0, end: 0 };
  const wanted = first.end < length * 0.8 ? 0 : first.start - length / 4;
  const start = boundaryNear(text, Math.floor(Math.min(wanted, text.length - length)));
  const end = boundaryNear(text, start + length);
  const result = marked(text, marks, start, end);
  result.prepend(start > 0 ? "…" : "");
  result.append(end < text.length ? "…" : "");
  return result;
}

/**
 * A blank if one is near, and never the middle of a character.
 * @param {string} text @param {number} at
 */
function boundaryNear(text, at) {
  if (at <= 0 || at >= text.length) return at <= 0 ? 0 : text.length;
  const blank = text.slice(at, at + 20).search(/\s/);
  if (blank >= 0) return at + blank;
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
}
