// Where agents are, from the show's stream of poses.

/** A lost frame must not leave a fish gliding for ever. */
const MAX_EXTRAPOLATION_MS = 500;
/** Every living agent is heard of once a second. */
const FORGET_AFTER_MS = 5000;

export const PARTS = /** @type {const} */ ([
  "location",
  "linearVelocity",
  "linearAcceleration",
  "orientation",
  "angularVelocity",
  "angularAcceleration",
]);

/** @typedef {import("./values.js").Vector} Vector */
/** @typedef {Record<typeof PARTS[number], Vector>} Pose In mm, degrees and seconds. */
/** @typedef {{agent: string} & Record<typeof PARTS[number], number[]>} WirePose */
/**
 * @typedef {object} Frame
 * @property {string} epoch
 * @property {string} number
 * @property {boolean} paused
 * @property {WirePose[]} poses
 * @property {string[]} departed
 */
/** @typedef {Pick<PoseTable, "get" | typeof Symbol.iterator>} Poses */

export class PoseTable {
  /** @type {Map<string, {pose: WirePose, time: number, paused: boolean}>} */
  #sightings = new Map();
  #latest = { epoch: 0, number: 0, time: -Infinity, paused: false };
  #swept = 0;
  #clock;

  constructor(clock = () => performance.now()) {
    this.#clock = clock;
  }

  /** @param {Frame} frame */
  take(frame) {
    const [epoch, number, time] = [Number(frame.epoch), Number(frame.number), this.#clock()];
    const isNewer = (epoch - this.#latest.epoch || number - this.#latest.number) > 0;
    // After a long silence it may be another run, whose numbers start again.
    if (!isNewer && time - this.#latest.time < FORGET_AFTER_MS) return;
    const { paused } = frame;
    this.#latest = { epoch, number, time, paused };
    for (const agent of frame.departed) this.#sightings.delete(agent);
    for (const pose of frame.poses) this.#sightings.set(pose.agent, { pose, time, paused });
    if (time - this.#swept <= FORGET_AFTER_MS) return;
    this.#swept = time;
    for (const [agent, seen] of this.#sightings) {
      if (time - seen.time > FORGET_AFTER_MS) this.#sightings.delete(agent);
    }
  }

  /**
   * An agent's pose as of now.
   * @param {string} agent
   * @returns {Pose | undefined}
   */
  get(agent) {
    const seen = this.#sightings.get(agent);
    const age = this.#clock() - (seen?.time ?? -Infinity);
    if (!seen || age > FORGET_AFTER_MS) return undefined;
    const isStill = seen.paused || this.#latest.paused;
    const dt = isStill ? 0 : Math.min(age, MAX_EXTRAPOLATION_MS) / 1000;
    const { pose } = seen;
    return {
      location: advance(dt, pose.location, pose.linearVelocity, pose.linearAcceleration),
      linearVelocity: advance(dt, pose.linearVelocity, pose.linearAcceleration),
      linearAcceleration: advance(dt, pose.linearAcceleration),
      orientation: advance(dt, pose.orientation, pose.angularVelocity, pose.angularAcceleration),
      angularVelocity: advance(dt, pose.angularVelocity, pose.angularAcceleration),
      angularAcceleration: advance(dt, pose.angularAcceleration),
    };
  }

  /** @returns {Generator<[agent: string, pose: Pose]>} */
  *[Symbol.iterator]() {
    for (const agent of this.#sightings.keys()) {
      const pose = this.get(agent);
      if (pose) yield [agent, pose];
    }
  }
}

/**
 * A vector after `dt` seconds, given its first two derivatives. An empty one is zero.
 * @param {number} dt
 * @param {number[]} p
 * @param {number[]} v
 * @param {number[]} a
 * @returns {Vector}
 */
function advance(dt, p = [], v = [], a = []) {
  /** @param {number} i */
  const axis = (i) => (p[i] ?? 0) + (v[i] ?? 0) * dt + ((a[i] ?? 0) * dt * dt) / 2;
  return { x: axis(0), y: axis(1), z: axis(2) };
}
