// What klynge sends (docs/openapi.yaml), and what the page makes of it.

interface Cluster {
  labels: string[];
  words?: string[];
  documents: number[];
  strengths: number[];
  clusters: Cluster[];
}

type Fields = Record<string, string | string[] | undefined>;

interface NamingRoles {
  id?: string;
  url?: string;
  title?: string;
}

interface Roles extends NamingRoles {
  all: string[];
  text: string[];
  own?: Record<number, NamingRoles | undefined>;
  paths?: boolean;
}

interface Hit {
  id: string;
  url?: string;
  title?: string;
  snippet: string;
  highlights: [number, number][];
  score: number;
}

/** Has either `documents` and `fields`, or `hits` and `total`. */
interface Answer {
  clusters: Cluster[];
  unassigned: number[];
  ids?: string[];
  ms?: number;
  notes?: string[];
  query?: string;
  documents?: Fields[];
  plain?: Record<number, Fields | undefined>;
  fields?: Roles;
  hits?: Hit[];
  total?: number;
}

interface Parameter {
  name: string;
  type: "flag" | "integer" | "real" | "choice" | "text" | "list";
  default: unknown;
  least?: number;
  most?: number;
  choices?: string[];
  meaning: string;
}

interface ServerInfo {
  index: boolean;
  limits: { bytes: number };
  parameters: Parameter[];
}

/** A cluster, the leftovers beside some clusters, or the root that holds everything. */
interface Topic {
  /** Its place in the tree, such as "2.1" or "2.other"; empty for the root. */
  id: string;
  kind: "root" | "cluster" | "other";
  labels: string[];
  words: string[];
  documents: number[];
  strengths: number[];
  /** Negative for grey. */
  hue: number;
  parent?: Topic;
  children: Topic[];
}

interface Membership {
  topic: Topic;
  strength: number;
}

interface Model {
  answer: Answer;
  documents: Fields[];
  roles: Roles;
  root: Topic;
  topics: Map<string, Topic>;
  /** For each document its clusters, in the order of the tree. */
  memberships: Membership[][];
}

interface Category {
  name: string;
  of: (position: number) => string[];
}

/** A model as the address narrows it. The arrays hold 1 for each document that passes. */
interface View {
  model: Model;
  topic: Topic;
  categories: Category[];
  category?: Category;
  /** By the text filter alone. */
  matching: Uint8Array;
  /** By the text filter and the category's value. */
  shown: Uint8Array;
  narrowed: boolean;
  sizes: Map<Topic, number>;
}

/** What the server adds to a topic's heading. */
interface TopicActions {
  ban?: (label: string) => void;
  narrow?: (labels: string[]) => void;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Tile {
  key: string;
  kind: Topic["kind"] | "document" | "more";
  label: string;
  detail: string;
  weight: number;
  hue: number;
  topic?: Topic;
  activate: () => void;
}

/** A part of a text, in UTF-16 units. */
interface Mark {
  start: number;
  end: number;
  kind: "filter" | "query" | "label";
}

interface Highlighter {
  kind: Mark["kind"];
  pattern: RegExp;
}
