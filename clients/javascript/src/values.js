// JavaScript's values as a script's. One that the show could not read is refused here, since a
// malformed message would cost the client its link.

const MAX_DEPTH = 32;

/** @typedef {{x: number, y: number, z: number}} Vector For angles: yaw, pitch and roll. */
/** @typedef {boolean | number | string | Vector | List} Value */
/** @typedef {{readonly length: number, readonly [index: number]: Value}} List An array. */

/**
 * @param {Value} value
 * @returns {object}
 */
export function encode(value, depth = 0) {
  if (typeof value === "boolean") return { bool: value };
  if (typeof value === "number") return { number: finite(value) };
  if (typeof value === "string") return { text: text(value) };
  if (Array.isArray(value)) {
    if (depth === MAX_DEPTH) throw new RangeError(`lists may lie at most ${MAX_DEPTH} deep`);
    return { list: { items: Array.from(value, (item) => encode(item, depth + 1)) } };
  }
  if (typeof value === "object" && value !== null && "x" in value) {
    const [x, y, z] = triple(value);
    return { vector: { x, y, z } };
  }
  throw new TypeError("a script takes a number, a string, a boolean, an {x, y, z} or an array");
}

/** @param {Vector} vector */
export function triple({ x, y, z }) {
  return [x, y, z].map(finite);
}

/** @param {string} value */
export function text(value) {
  if (typeof value !== "string" || /\p{Surrogate}/u.test(value)) {
    throw new TypeError(`${JSON.stringify(value)} is not a string of whole characters`);
  }
  return value;
}

/** @param {number} number */
function finite(number) {
  if (Number.isFinite(number)) return number;
  throw new RangeError(`a script's numbers are finite, and ${number} is not`);
}
