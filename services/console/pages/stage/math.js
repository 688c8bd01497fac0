// Vectors, quaternions and matrices. A matrix has 16 numbers, by columns, as glTF and WebGL do.

/** @typedef {number[]} Vec */
/** @typedef {number[]} Quat x, y, z and w. */
/** @typedef {number[]} Mat */
/** @typedef {{min: Vec, max: Vec}} Bounds */

export const DEGREE = Math.PI / 180;
export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const UNTURNED = [0, 0, 0, 1];

/** @type {(a: Vec, b: Vec, scale?: number) => Vec} */
export const add = (a, b, scale = 1) => [
  a[0] + b[0] * scale,
  a[1] + b[1] * scale,
  a[2] + b[2] * scale,
];
/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vec, scale: number) => Vec} */
export const times = (a, scale) => a.map((n) => n * scale);
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a.reduce((sum, n, i) => sum + n * b[i], 0);
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
/** @type {(a: Vec) => Vec} */
export const normalize = (a) => times(a, 1 / (Math.hypot(...a) || 1));
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const lerp = (a, b, share) => a.map((n, i) => n + (b[i] - n) * share);
/** @type {(n: number, low: number, high: number) => number} */
export const clamp = (n, low, high) => Math.min(Math.max(n, low), high);
/** @type {(colour: Vec) => Vec} From a screen's values to those that light adds up in. */
export const linear = (colour) => colour.map((n) => n ** 2.2);

/**
 * Yaw about Y, then pitch about the turned X, then roll about the turned Z, in degrees.
 * @param {Vec} angles
 * @returns {Quat}
 */
export function fromAngles(angles) {
  const [sy, sp, sr] = angles.map((angle) => Math.sin((angle * DEGREE) / 2));
  const [cy, cp, cr] = angles.map((angle) => Math.cos((angle * DEGREE) / 2));
  return [
    cy * sp * cr + sy * cp * sr,
    sy * cp * cr - cy * sp * sr,
    cy * cp * sr - sy * sp * cr,
    cy * cp * cr + sy * sp * sr,
  ];
}

/**
 * The level turn that points +Z along a direction.
 * @param {Vec} direction
 */
export function facing([x, y, z]) {
  return fromAngles([Math.atan2(x, z) / DEGREE, -Math.atan2(y, Math.hypot(x, z)) / DEGREE, 0]);
}

/** @type {(a: Quat, b: Quat, share: number) => Quat} */
export function slerp(a, b, share) {
  const cosine = dot(a, b);
  const [near, angle] = [cosine < 0 ? times(b, -1) : b, Math.acos(Math.min(Math.abs(cosine), 1))];
  if (angle < 0.01) return normalize(lerp(a, near, share));
  const [from, to] = [1 - share, share].map((part) => Math.sin(part * angle) / Math.sin(angle));
  return a.map((n, i) => n * from + near[i] * to);
}

/** @type {(turn: Quat, vector: Vec) => Vec} */
export function rotate(turn, vector) {
  const across = cross(turn, vector);
  return add(add(vector, across, 2 * turn[3]), cross(turn, across), 2);
}

/** @type {(location: Vec, turn?: Quat, scale?: Vec) => Mat} Scales, then turns, then moves. */
export function compose(location, [x, y, z, w] = UNTURNED, [a, b, c] = [1, 1, 1]) {
  // prettier-ignore
  return [
    a * (1 - 2 * (y * y + z * z)), a * 2 * (x * y + z * w), a * 2 * (x * z - y * w), 0,
    b * 2 * (x * y - z * w), b * (1 - 2 * (x * x + z * z)), b * 2 * (y * z + x * w), 0,
    c * 2 * (x * z + y * w), c * 2 * (y * z - x * w), c * (1 - 2 * (x * x + y * y)), 0,
    location[0], location[1], location[2], 1,
  ];
}

/** @type {(outer: Mat, inner: Mat) => Mat} */
export function multiply(a, b) {
  const product = new Array(16);
  for (let at = 0; at < 16; at++) {
    const [row, column] = [at & 3, at & 12];
    product[at] =
      a[row] * b[column] +
      a[row + 4] * b[column + 1] +
      a[row + 8] * b[column + 2] +
      a[row + 12] * b[column + 3];
  }
  return product;
}

/** @type {(matrix: Mat, point: Vec, w?: number) => Vec} With a `w` of 0, it is a direction. */
export function transform(m, [x, y, z], w = 1) {
  return [0, 1, 2].map((i) => m[i] * x + m[i + 4] * y + m[i + 8] * z + m[i + 12] * w);
}

/** @param {Mat} m */
export function determinant(m) {
  return dot(cross(m.slice(0, 3), m.slice(4, 7)), m.slice(8, 11));
}

/** @param {Mat} m It has no perspective. */
export function invert(m) {
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => m.slice(at, at + 3));
  const rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => times(row, 1 / determinant(m)));
  const column = (/** @type {number} */ i) => [...rows.map((row) => row[i]), 0];
  return [...column(0), ...column(1), ...column(2), ...rows.map((row) => -dot(row, origin)), 1];
}

/** @returns {Bounds} */
export function noBounds() {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

/** @type {(bounds: Bounds, point: Vec) => void} */
export function extend({ min, max }, point) {
  if (!point.every(Number.isFinite)) return;
  point.forEach((n, i) => ([min[i], max[i]] = [Math.min(min[i], n), Math.max(max[i], n)]));
}

/** @type {(bounds: Bounds, other: Bounds, matrix: Mat) => void} */
export function enclose(bounds, { min, max }, matrix) {
  for (let corner = 0; corner < 8; corner++) {
    extend(
      bounds,
      transform(
        matrix,
        [0, 1, 2].map((i) => ((corner >> i) & 1 ? max : min)[i]),
      ),
    );
  }
}

/**
 * How far along a ray a box begins; Infinity if the ray misses it, or starts in it.
 * @type {(origin: Vec, direction: Vec, bounds: Bounds) => number}
 */
export function entry(origin, direction, { min, max }) {
  let [near, far] = [-Infinity, Infinity];
  for (let i = 0; i < 3; i++) {
    const [a, b] = [min[i], max[i]].map((side) => (side - origin[i]) / direction[i]);
    [near, far] = [Math.max(near, Math.min(a, b)), Math.min(far, Math.max(a, b))];
  }
  return near >= 0 && near <= far ? near : Infinity;
}
