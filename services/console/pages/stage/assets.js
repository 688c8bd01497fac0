// The asset table, and the files that it names.

import { readGltf } from "./model/gltf.js";
import { assemble } from "./model/model.js";
import { readObj } from "./model/obj.js";
import { isShape, shape } from "./model/shapes.js";
import { decodeText, parseJson, reason } from "./text.js";

/**
 * @typedef {object} Asset
 * @property {string} file From the show's folder.
 * @property {number} [scale] A model's metres for each of its units.
 * @property {number} [turn] The yaw that makes a model face +Z.
 * @property {string} [animation] The clip that a model loops until it is told otherwise.
 * @property {number} [volume]
 */
/** @typedef {import("./model/model.js").Model} Model */

/** @type {Record<string, string>} */
const FIELDS = {
  file: "string",
  scale: "number",
  turn: "number",
  animation: "string",
  volume: "number",
};
const MAX_FILE_BYTES = 256 << 20;
const PATIENCE_MS = 120_000;

class MissingError extends Error {}

export class Assets {
  /** @type {Map<string, Asset>} */
  #table = new Map();
  /** @type {Map<string, Promise<Model>>} */
  #models = new Map();
  /** How many models are on their way. */
  loading = 0;

  /** @param {Record<string, Asset>} assets */
  add(assets) {
    for (const [name, asset] of Object.entries(assets)) this.#table.set(name.normalize(), asset);
  }

  /**
   * Adds the names in a JSON file, whose paths start from its own folder.
   * @param {string} file
   */
  async loadPackage(file, { isOptional = false } = {}) {
    try {
      const written = parseJson(decodeText(await read(file)));
      if (written?.constructor !== Object) throw new Error('write it as {"name": "file", …}');
      const entries = Object.entries(written).map(([name, value]) => [
        name,
        entry(name, value, file),
      ]);
      this.add(Object.fromEntries(entries));
    } catch (error) {
      if (!(isOptional && error instanceof MissingError)) throw about(file, error);
    }
  }

  /**
   * A name that is not in the table is a file.
   * @param {string} name
   * @returns {Asset}
   */
  find(name, folder = "") {
    return this.#table.get(name.normalize()) ?? { file: folder + name };
  }

  /** @param {string} name Of an asset. */
  url(name) {
    return locate(this.find(name).file);
  }

  /** @param {string} file Or the name of a built-in shape. */
  model(file) {
    const known = this.#models.get(file);
    if (known) return known;
    this.loading++;
    const model = load(file)
      .catch((error) => Promise.reject(about(file, error)))
      .finally(() => this.loading--);
    this.#models.set(file, model);
    return model;
  }
}

/**
 * @param {string} name
 * @param {any} value
 * @param {string} table
 * @returns {Asset}
 */
function entry(name, value, table) {
  const asset = typeof value === "string" ? { file: value } : { ...value };
  for (const field of new Set([...Object.keys(asset), "file"])) {
    if (!Object.hasOwn(FIELDS, field))
      throw new Error(`${name} has ${field}; the fields are ${Object.keys(FIELDS).join(", ")}`);
    if (typeof asset[field] !== FIELDS[field])
      throw new Error(`the ${field} of ${name} must be a ${FIELDS[field]}`);
  }
  return { ...asset, file: isShape(asset.file) ? asset.file : beside(table, asset.file) };
}

/** @param {string} file */
async function load(file) {
  if (isShape(file)) return shape(file);
  const bytes = await read(file);
  const readBeside = (/** @type {string} */ other) =>
    read(beside(file, other)).catch((error) => Promise.reject(about(other, error)));
  const [, stem] = file.match(/([^/]*)\.obj$/i) ?? [];
  const model = assemble(
    await (stem ? readObj(bytes, readBeside, stem) : readGltf(bytes, readBeside)),
  );
  if (model.parts.length === 0) throw new Error("it has nothing to draw");
  return model;
}

/** @type {(file: string, other: string) => string} */
const beside = (file, other) => file.replace(/[^/\\]*$/, "") + other;

/** @type {(file: string, error: unknown) => Error} */
export const about = (file, cause) => new Error(`${file}: ${reason(cause)}`, { cause });

/**
 * A name may be a visitor's text, so it cannot lead out of the show's folder.
 * @param {string} file
 */
function locate(file) {
  /** @type {string[]} */
  const parts = [];
  for (const part of file.split(/[/\\]/).filter((part) => part && part !== ".")) {
    if (part !== "..") parts.push(encodeURIComponent(part));
    else if (!parts.pop()) throw new Error("it is outside the show's folder");
  }
  return `../assets/${parts.join("/")}`;
}

/** @param {string} file */
export async function read(file) {
  const response = await fetch(locate(file), { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 404) throw new MissingError("there is no such file in the show's folder");
  if (!response.ok) throw new Error(`the show answered ${response.status}`);
  if (Number(response.headers.get("content-length")) > MAX_FILE_BYTES) {
    await response.body?.cancel();
    throw new Error(`it is over the limit of ${MAX_FILE_BYTES >> 20} MiB`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
