// The JSON and the buffers of a glTF or GLB file, and the numbers in its accessors.

import { decodeText, parseJson } from "../text.js";

const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
/** One accessor's, which a file can claim without having them. */
const MAX_NUMBERS = 1 << 26;

/** @type {Record<string, number>} */
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
/** @typedef {"getInt8" | "getUint8" | "getInt16" | "getUint16" | "getUint32" | "getFloat32"} Getter */
/** @type {Record<number, [get: Getter, bytes: number, most: number]>} */
const COMPONENTS = {
  5120: ["getInt8", 1, 127],
  5121: ["getUint8", 1, 255],
  5122: ["getInt16", 2, 32767],
  5123: ["getUint16", 2, 65535],
  5125: ["getUint32", 4, 1],
  5126: ["getFloat32", 4, 1],
};

/** @typedef {(uri: string) => Promise<Uint8Array<ArrayBuffer>>} Read Reads a file beside the model. */

export class Container {
  /** @type {any} */
  json;
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  #binary;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #buffers = [];
  #read;

  /**
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {Read} read
   */
  constructor(bytes, read) {
    this.#read = read;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (bytes.length < 12 || view.getUint32(0, true) !== MAGIC) {
      this.json = parseJson(decodeText(bytes));
    } else if (view.getUint32(4, true) === 2) {
      const end = Math.min(view.getUint32(8, true), bytes.length);
      for (let at = 12; at + 8 <= end; ) {
        const [length, type] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
        const chunk = bytes.subarray(at + 8, (at += 8 + length));
        if (chunk.length < length) throw new Error("it is cut short");
        // Some exporters pad it with zeros, where the standard asks for spaces.
        if (type === JSON_CHUNK) this.json ??= parseJson(decodeText(chunk).replaceAll("\0", " "));
        if (type === BINARY_CHUNK) this.#binary ??= chunk;
      }
    }
    if (!/^2\./.test(this.json?.asset?.version)) throw new Error("it is not glTF 2");
    const { minVersion = "2.0" } = this.json.asset;
    if (minVersion !== "2.0") throw new Error(`it needs glTF ${minVersion}, and only 2.0 is read`);
  }

  async loadBuffers() {
    const load = (/** @type {any} */ { uri }) =>
      uri ? this.file(uri) : (this.#binary ?? new Uint8Array());
    this.#buffers = await Promise.all((this.json.buffers ?? []).map(load));
  }

  /** @param {string} uri */
  async file(uri) {
    if (!uri.startsWith("data:")) return this.#read(decodeURIComponent(uri));
    return Uint8Array.from(atob(uri.slice(uri.indexOf(",") + 1)), (letter) => letter.charCodeAt(0));
  }

  /**
   * @param {string} list
   * @param {number} index
   */
  item(list, index) {
    const found = Number.isInteger(index) && this.json[list]?.[index];
    if (found) return found;
    throw new Error(`it has no ${list}[${index}]`);
  }

  /** @param {number} index Of a buffer view. */
  bytes(index) {
    const { buffer, byteOffset = 0, byteLength } = this.item("bufferViews", index);
    const bytes = this.#buffers[buffer]?.subarray(byteOffset, byteOffset + byteLength);
    if (bytes?.length === byteLength) return bytes;
    throw new Error(`bufferViews[${index}] goes past the end of its buffer`);
  }

  /** @param {number} index Of an accessor. */
  floats(index) {
    return /** @type {Float32Array} */ (this.#numbers(this.item("accessors", index), Float32Array));
  }

  /** @param {number} index Of an accessor. */
  integers(index) {
    return /** @type {Uint32Array} */ (this.#numbers(this.item("accessors", index), Uint32Array));
  }

  /**
   * @param {any} accessor
   * @param {Float32ArrayConstructor | Uint32ArrayConstructor} Numbers
   */
  #numbers(accessor, Numbers) {
    const { bufferView, byteOffset = 0, componentType, count, normalized, type, sparse } = accessor;
    const [width, component] = [WIDTHS[type], COMPONENTS[componentType]];
    if (!component || !(count * width >= 0))
      throw new Error("an accessor has no known type or count");
    if (count * width > MAX_NUMBERS) throw new Error(`an accessor has over ${MAX_NUMBERS} numbers`);
    const [[get, size, most], numbers] = [component, new Numbers(count * width)];
    if (bufferView !== undefined) {
      const bytes = this.bytes(bufferView);
      const stride = this.item("bufferViews", bufferView).byteStride || width * size;
      if (byteOffset + (count - 1) * stride + width * size > bytes.length) {
        throw new Error(`an accessor goes past the end of bufferViews[${bufferView}]`);
      }
      const view = new DataView(bytes.buffer, bytes.byteOffset + byteOffset);
      for (let at = 0; at < numbers.length; at++) {
        const number = view[get](Math.floor(at / width) * stride + (at % width) * size, true);
        numbers[at] = normalized ? Math.max(number / most, -1) : number;
      }
    }
    if (sparse) {
      const { count, indices, values } = sparse;
      const changes = this.#numbers({ ...values, count, type, componentType, normalized }, Numbers);
      this.#numbers({ ...indices, count, type: "SCALAR" }, Uint32Array).forEach((index, at) =>
        numbers.set(changes.subarray(at * width, (at + 1) * width), index * width),
      );
    }
    return numbers;
  }
}
