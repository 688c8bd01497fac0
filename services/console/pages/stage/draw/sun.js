// What the sun sees, for its shadows: a square of the world, ahead of the camera.

import { add, cross, dot, normalize, times } from "../math.js";

/** @typedef {import("../math.js").Vec} Vec */

/** In metres: half of the square's side, and half of its depth. */
const [REACH, DEPTH] = [20, 60];

/**
 * @param {import("../view.js").View} view
 * @param {Vec} toSun
 * @param {number} pixels Across the screen. A small one has a small map.
 */
export function sunView(view, toSun, pixels) {
  const side = pixels > 600 ? 2048 : 512;
  const texel = (2 * REACH) / side;
  const middle = add(view.location, view.ahead, 0.6 * REACH);
  const right = normalize(cross(Math.abs(toSun[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0], toSun));
  // The square moves by whole texels, or the shadows' edges would crawl.
  const row = (/** @type {Vec} */ way, /** @type {number} */ half) =>
    times([...way, -Math.round(dot(way, middle) / texel) * texel], 1 / half);
  const rows = [
    row(right, REACH),
    row(cross(toSun, right), REACH),
    row(times(toSun, -1), DEPTH),
    [0, 0, 0, 1],
  ];
  return { side, texel, matrix: Array.from({ length: 16 }, (_, at) => rows[at & 3][at >> 2]) };
}
