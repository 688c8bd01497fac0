// What is drawn from no model of the show's: lamps, smoke, tracers, and motes in the water.

import { UNTURNED, add, compose, distance, facing, lerp, linear, subtract, times } from "./math.js";
import { shape } from "./model/shapes.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {import("./draw/renderer.js").Frame} Frame */

const MAX_LINES = 1000;
const [MOTES, MOTE_CELL] = [260, 7];
const PUFFS = 14;
/** The seconds in which smoke gathers, and in which it clears. */
const [GATHER, CLEAR] = [1.5, 6];

/** @type {(nth: number) => Vec} Points that fill a unit cube evenly. */
const scattered = (nth) => [0.8191725, 0.6710436, 0.5497005].map((step) => (0.5 + nth * step) % 1);

export class Effects {
  /** @type {{from: Vec, to: Vec, colour: Vec, seconds: number, age: number}[]} */
  #lines = [];
  /** @type {WeakMap<object, number>} How thick each peer's smoke is. */
  #smoke = new WeakMap();

  /** @type {(from: Vec, to: Vec, colour: Vec, seconds: number) => void} */
  addLine(from, to, colour, seconds) {
    if (this.#lines.push({ from, to, colour, seconds, age: 0 }) > MAX_LINES) this.#lines.shift();
  }

  /** @type {(frame: Frame, seconds: number) => void} */
  drawLines(frame, seconds) {
    for (const line of this.#lines) {
      const { from, to } = line;
      const matrix = compose(lerp(from, to, 0.5), facing(subtract(to, from)), [
        0.015,
        0.015,
        distance(from, to),
      ]);
      const opacity = 0.99 * (1 - (line.age / (line.seconds || 1)) ** 2);
      frame.instances.push({
        model: shape("box"),
        matrix,
        tint: linear(line.colour),
        glow: 1,
        opacity,
      });
      line.age += seconds;
    }
    this.#lines = this.#lines.filter((line) => line.age < line.seconds);
  }

  /** @type {(frame: Frame, location: Vec, range: number, colour: Vec) => void} */
  drawLamp(frame, location, range, colour) {
    const matrix = compose(location, UNTURNED, [0.14, 0.14, 0.14]);
    frame.instances.push({
      model: shape("sphere"),
      matrix,
      tint: linear(colour.map((n) => 0.15 + 0.85 * n)),
      glow: 1,
    });
    if (Math.max(...colour) === 0) return;
    frame.lights.push({ location, range, colour: times(linear(colour), 2.2) });
    frame.sprites.push(...location, 0.5, ...times(colour, 0.6), 0);
  }

  /** @type {(frame: Frame, peer: import("./peer.js").Peer, location: Vec, level: number, seconds: number) => void} */
  drawSmoke(frame, peer, location, level, seconds) {
    const was = this.#smoke.get(peer) ?? 0;
    const thickness =
      was + (level - was) * (1 - Math.exp(-seconds / (level > was ? GATHER : CLEAR)));
    this.#smoke.set(peer, thickness);
    for (let puff = 0; puff < PUFFS && thickness > 0.01; puff++) {
      const [x, y, z] = scattered(puff);
      const age = (frame.time / 9 + puff / PUFFS) % 1;
      const middle = add(
        location,
        [2 * x - 1, 0.25 + 0.4 * y, 2 * z - 1],
        0.75 * peer.range * Math.sqrt(age),
      );
      const alpha = 0.55 * thickness * Math.sin(Math.PI * age);
      frame.sprites.push(
        ...middle,
        peer.range * (0.2 + 0.45 * age),
        ...times(peer.colour ?? [0.72, 0.75, 0.78], alpha),
        alpha,
      );
    }
  }

  /** @param {Frame} frame They drift in a cube that repeats, so there are always some near the eye. */
  drawMotes({ view, time, sprites }) {
    for (let mote = 0; mote < MOTES; mote++) {
      const drift = [
        0.12 * Math.sin(time * 0.3 + mote),
        -0.03 * time,
        0.12 * Math.cos(time * 0.23 + 2 * mote),
      ];
      const offset = scattered(mote).map((share, i) => {
        const cells = share + (drift[i] - view.location[i]) / MOTE_CELL;
        return (cells - Math.floor(cells) - 0.5) * MOTE_CELL;
      });
      const glow = 0.5 * Math.max(1 - (2 * Math.hypot(...offset)) / MOTE_CELL, 0);
      if (glow > 0)
        sprites.push(
          ...add(view.location, offset),
          0.008 + 0.002 * (mote % 5),
          0.8 * glow,
          glow,
          glow,
          0,
        );
    }
  }
}
