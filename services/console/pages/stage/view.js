// What a camera sees in one frame. It looks along its +Z, as an agent faces.

import { DEGREE, add, dot, normalize, rotate, subtract, times } from "./math.js";

/** @typedef {import("./math.js").Vec} Vec */

const NEAR = 0.05;

export class View {
  /**
   * @param {Vec} location
   * @param {Vec} turn
   * @param {number} fov From top to bottom, in degrees.
   * @param {number} aspect
   */
  constructor(location, turn, fov, aspect) {
    this.location = location;
    this.ahead = rotate(turn, [0, 0, 1]);
    this.right = rotate(turn, [-1, 0, 0]);
    this.up = rotate(turn, [0, 1, 0]);
    this.halfHeight = Math.tan((fov * DEGREE) / 2);
    this.halfWidth = this.halfHeight * aspect;
  }

  /** From the world to the screen. Nothing is too far to be seen. */
  get matrix() {
    const row = (/** @type {Vec} */ way) => [...way, -dot(way, this.location)];
    const ways = [
      times(this.right, 1 / this.halfWidth),
      times(this.up, 1 / this.halfHeight),
      this.ahead,
      this.ahead,
    ];
    const rows = ways.map(row);
    rows[2][3] -= 2 * NEAR;
    return Array.from({ length: 16 }, (_, at) => rows[at & 3][at >> 2]);
  }

  /** @param {Vec} point It gives how far that is to the right, up and ahead. */
  local(point) {
    const offset = subtract(point, this.location);
    return [dot(offset, this.right), dot(offset, this.up), dot(offset, this.ahead)];
  }

  /** @type {(middle: Vec, radius: number) => boolean} Whether any of a ball may be in view. */
  sees(middle, radius) {
    const [x, y, depth] = this.local(middle);
    /** @type {(side: number, half: number) => boolean} */
    const isWithin = (side, half) => Math.abs(side) - depth * half <= radius * Math.hypot(1, half);
    return isWithin(x, this.halfWidth) && isWithin(y, this.halfHeight);
  }

  /**
   * Where a point in view is on the screen, from 0 0 at the top left to 1 1.
   * @param {Vec} point
   */
  project(point) {
    const [x, y, depth] = this.local(point);
    return [0.5 + x / this.halfWidth / depth / 2, 0.5 - y / this.halfHeight / depth / 2];
  }

  /** @type {(x: number, y: number) => Vec} The direction of a point on the screen. */
  ray(x, y) {
    return normalize(
      add(
        add(this.ahead, this.right, (2 * x - 1) * this.halfWidth),
        this.up,
        (1 - 2 * y) * this.halfHeight,
      ),
    );
  }
}
