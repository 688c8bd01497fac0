// Smooth movement from a stream of poses.
//
// The client library carries each pose on by its velocities, which leaves a small jump whenever the
// next one comes. What is shown goes on by the velocity too, and closes the gap over a moment: so
// there is no jump, and steady movement has no lag.

import { add, distance, dot, fromAngles, lerp, slerp } from "./math.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {{location: Vec, turn: Vec, speed: number}} Stance In metres and seconds. */
/** @typedef {Pick<import("/client/dramaturg.js").Poses, "get">} Poses */

/** The seconds in which 63% of a gap is closed. */
const EASE = 0.1;
/** A gap of more metres than this is a jump that was meant. */
const CUT = 1.5;

/** @type {(vector: import("/client/dramaturg.js").Vector, scale: number) => Vec} */
const numbers = ({ x, y, z }, scale) => [x * scale, y * scale, z * scale];

export class Motion {
  /** @type {Map<string, Stance & {aim: Vec, aimedTurn: Vec, frame: number}>} */
  #shown = new Map();
  /** @type {Poses | undefined} */
  #poses;
  #frame = 0;
  #seconds = 0;
  #isLive = false;
  #tracked;

  /** @param {string[]} tracked These are shown just as they come, since a late view sickens. */
  constructor(tracked) {
    this.#tracked = new Set(tracked);
  }

  /**
   * Begins a frame.
   * @param {Poses | undefined} poses None while the show is out of reach: all stays where it was.
   * @param {number} seconds Since the last frame.
   */
  advance(poses, seconds) {
    [this.#poses, this.#seconds, this.#isLive] = [poses, seconds, Boolean(poses)];
    for (const [name, { frame }] of this.#shown) if (frame < this.#frame) this.#shown.delete(name);
    this.#frame++;
  }

  /**
   * @param {string} agent
   * @returns {Stance | undefined}
   */
  of(agent) {
    const last = this.#shown.get(agent);
    if (last?.frame === this.#frame) return last;
    const pose = this.#poses?.get(agent);
    if (!pose)
      return last && !this.#isLive
        ? Object.assign(last, { frame: this.#frame, speed: 0 })
        : undefined;
    const [aim, aimedTurn] = [
      numbers(pose.location, 0.001),
      fromAngles(numbers(pose.orientation, 1)),
    ];
    // A pause stops a pose, and leaves its velocity as it was.
    const velocity = numbers(
      pose.linearVelocity,
      last && distance(last.aim, aim) === 0 ? 0 : 0.001,
    );
    const next = {
      location: aim,
      turn: aimedTurn,
      speed: Math.hypot(...velocity),
      aim,
      aimedTurn,
      frame: this.#frame,
    };
    const expected = last && add(last.location, velocity, this.#seconds);
    if (expected && distance(expected, aim) < CUT && !this.#tracked.has(agent)) {
      const share = 1 - Math.exp(-this.#seconds / EASE);
      [next.location, next.turn] = [lerp(expected, aim, share), slerp(last.turn, aimedTurn, share)];
    }
    this.#shown.set(agent, next);
    return next;
  }

  /**
   * As {@link of}, but a sudden turn of over 45 degrees is a cut too.
   * @param {string} agent
   */
  ofCamera(agent) {
    const before = this.#shown.get(agent)?.aimedTurn;
    const now = this.of(agent) && this.#shown.get(agent);
    if (before && now && Math.abs(dot(before, now.aimedTurn)) < Math.cos(Math.PI / 8)) {
      [now.location, now.turn] = [now.aim, now.aimedTurn];
    }
    return now;
  }
}
