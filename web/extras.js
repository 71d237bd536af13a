// The server's options for reading a file and for searching, which its parameter table lacks.

/**
 * The first choice is the default.
 * @param {string} name @param {string[]} choices @param {string} meaning @returns {Parameter}
 */
function choiceOption(name, choices, meaning) {
  return { name, type: "choice", default: choices[0], choices, meaning };
}

/** @param {string} name @param {string} meaning @returns {Parameter} */
function textOption(name, meaning) {
  return { name, type: "text", default: "", meaning };
}

/** @param {string} name @param {number} initial @param {string} meaning @returns {Parameter} */
function countOption(name, initial, meaning) {
  return { name, type: "integer", default: initial, least: 1, meaning };
}

export const FILE_OPTIONS = [
  textOption("fields", "the text fields, such as title,body; by default found from the data"),
  choiceOption("split", ["", "lines", "files"], "whether a line or the whole file is a document"),
  choiceOption("header", ["", "yes", "no"], "whether the first row of a table names its columns"),
  textOption("separator", "what separates the columns of a table, or the word tab"),
  textOption("encoding", "the character set, such as windows-1252"),
];

export const SEARCH_OPTIONS = [
  countOption("top", 500, "the most hits"),
  choiceOption("match", ["all", "any"], "how many of the words a hit must hold"),
  choiceOption("ranking", ["bm25", "cosine"], "how hits are ordered"),
  choiceOption("text", ["snippet", "paragraphs", "main", "full"], "what is clustered of each hit"),
  countOption("snippet-length", 320, "in characters"),
];
