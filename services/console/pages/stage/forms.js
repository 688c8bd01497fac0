// Reads a command's words by the forms in which the manual gives them.
//
// In a form, a word in capitals is a value, `a|b` is a choice, `[name VALUE]` is an option, and
// `[VALUE]` may be left off. `TEXT…` takes all the words that are left.

/** @typedef {(...values: any[]) => unknown} Handler It gets the values, and last the options. */

const COLOURS = new Map(
  Object.entries({
    black: "000000",
    white: "ffffff",
    red: "ff0000",
    green: "00ff00",
    blue: "0000ff",
    cyan: "00ffff",
    magenta: "ff00ff",
    yellow: "ffff00",
    amber: "ffbf00",
    orange: "ff8000",
    purple: "8000ff",
  }),
);
const SECONDS = new Map(Object.entries({ ms: 0.001, s: 1, "": 1, m: 60, min: 60, h: 3600 }));
const MAX_SECONDS = 24 * 3600;

/** @param {string} word */
export function number(word) {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(word) && Number.isFinite(+word)
    ? +word
    : undefined;
}

/** @param {string} word */
export function colour(word) {
  const hex = word.match(/^#([\da-f]{6})$/i)?.[1] ?? COLOURS.get(word.toLowerCase());
  return hex?.match(/../g)?.map((pair) => parseInt(pair, 16) / 255);
}

/** @param {string} word In seconds. */
export function time(word) {
  const unit = word.match(/[a-z]*$/i)?.[0] ?? "";
  const seconds =
    (number(word.slice(0, word.length - unit.length)) ?? NaN) *
    (SECONDS.get(unit.toLowerCase()) ?? NaN);
  return seconds >= 0 && seconds <= MAX_SECONDS ? seconds : undefined;
}

/** @param {string} word `80%`, `0.8` or `-2dB`. */
function level(word) {
  const [, digits, unit] = word.match(/^(.*?)(%|db|)$/is) ?? [];
  const n = number(digits) ?? NaN;
  const share = unit === "%" ? n / 100 : unit ? 10 ** (n / 20) : n;
  return share >= 0 && share <= 16 ? share : undefined;
}

/**
 * Three numbers, as three words or as one: a vector that is filled in is one word.
 * @param {string[]} words
 */
function triple(words) {
  const parts = words[0].trim().split(/\s+/);
  const numbers = (parts.length === 3 ? (words.shift(), parts) : words.splice(0, 3)).map(number);
  return numbers.length === 3 && numbers.every((n) => n !== undefined) ? numbers : undefined;
}

/** @type {(read: (word: string) => unknown) => (words: string[]) => unknown} */
const single = (read) => (words) => read(words.shift() ?? "");
/** @type {(high: number, scale?: number) => (words: string[]) => unknown} */
const positive = (high, scale = 1) =>
  single((word) => {
    const n = number(word) ?? 0;
    return n > 0 && n < high ? n * scale : undefined;
  });
/** @param {string[]} words */
const metres = (words) => triple(words)?.map((n) => n / 1000);

/** @type {Record<string, (words: string[]) => unknown>} Any other value is a word as it stands. */
const VALUES = {
  NAME: single((word) => word.normalize()),
  PLACE: metres,
  SIZE: (words) => [metres(words)].find((size) => size?.every((n) => n > 0)),
  ANGLES: triple,
  COLOUR: single(colour),
  TIME: single(time),
  LEVEL: single(level),
  FACTOR: positive(Infinity),
  METRES: positive(Infinity),
  MM: positive(Infinity, 0.001),
  DEGREES: positive(180),
  "TEXT…": (words) => words.splice(0),
};

/** @type {(token: string, word: string | undefined) => boolean} */
const isSaid = (token, word) =>
  token.split("|").includes(word?.toLowerCase().replace(/^color$/, "colour") ?? "");
/** @param {string} token */
const isValue = (token) => /^[A-Z]+…?$/.test(token);

/** @type {(token: string, words: string[]) => unknown} */
const read = (token, words) =>
  words.length ? (VALUES[token] ?? single((word) => word))(words) : undefined;

/**
 * @param {string[]} tokens
 * @param {string[]} words It uses them up.
 */
function match(tokens, words) {
  const [values, options] = [
    /** @type {unknown[]} */ ([]),
    /** @type {Record<string, unknown>} */ ({}),
  ];
  /** @type {string[][]} */
  const named = [];
  for (const token of tokens) {
    const inner = token.match(/^\[(.*)\]$/)?.[1].split(" ");
    if (inner && !isValue(inner[0])) {
      named.push(inner);
    } else if (inner && words.length === 0) {
      values.push(undefined);
    } else if (inner || isValue(token)) {
      if (values[values.push(read(inner?.[0] ?? token, words)) - 1] === undefined) return undefined;
    } else {
      if (!isSaid(token, words[0])) return undefined;
      const said = words.shift()?.toLowerCase();
      if (token.includes("|")) values.push(said);
    }
  }
  while (words.length) {
    const word = words.shift();
    const [name, token] = named.find(([name]) => isSaid(name, word)) ?? [];
    if (!name || (options[name] = token ? read(token, words) : true) === undefined)
      return undefined;
  }
  return [...values, options];
}

/** @type {Map<string, string[]>} */
const parsed = new Map();

/** @param {string} form */
function tokensOf(form) {
  const tokens = parsed.get(form) ?? form.match(/\[.*?\]|\S+/g) ?? [];
  parsed.set(form, tokens);
  return tokens;
}

/**
 * Runs the handler of the first form that the words have.
 * @param {Record<string, Handler>} forms
 * @param {string[]} words
 */
export function dispatch(forms, words) {
  for (const [form, handle] of Object.entries(forms)) {
    const values = match(tokensOf(form), [...words]);
    if (values) return handle(...values);
  }
  // The forms that agree with the most words, before the first that they disagree with.
  const agreement = (/** @type {string} */ form) => {
    const tokens = tokensOf(form).slice(0, 3);
    const end = tokens.findIndex((token, at) => !isValue(token) && !isSaid(token, words[at]));
    return tokens.slice(0, end < 0 ? 3 : end).filter((token) => !isValue(token)).length;
  };
  const best = Math.max(...Object.keys(forms).map(agreement));
  if (best === 0) throw new Error("the stage has no such command");
  throw new Error(
    `write ${Object.keys(forms)
      .filter((form) => agreement(form) === best)
      .join(", or ")}`,
  );
}
