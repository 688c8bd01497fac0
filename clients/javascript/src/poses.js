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
/** @typedef {{agent: string, key: number} & Record<typeof PARTS[number], number[]>} WirePose */
/**
 * @typedef {object} Frame
 * @property {string} epoch
 * @property {string} number
 * @property {boolean} paused
 * @property {WirePose[]} poses
 * @property {number[]} moved
 * @property {string[]} departed
 */
/** @typedef {Pick<PoseTable, "get" | typeof Symbol.iterator>} Poses */

export class PoseTable {
  /** @type {Map<string, {pose: WirePose, time: number, paused: boolean}>} */
  #sightings = new Map();
  /** @type {Map<number, string>} */
  #names = new Map();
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
    if (!isNewer || epoch !== this.#latest.epoch) this.#names.clear();
    this.#latest = { epoch, number, time, paused };
    for (const agent of frame.departed) this.#sightings.delete(agent);
    for (const pose of frame.poses) {
      this.#sightings.set(pose.agent, { pose, time, paused });
      if (pose.key) this.#names.set(pose.key, pose.agent);
    }
    this.#move(frame.moved);
    if (time - this.#swept <= FORGET_AFTER_MS) return;
    this.#swept = time;
    for (const [agent, seen] of this.#sightings) {
      if (time - seen.time > FORGET_AFTER_MS) this.#sightings.delete(agent);
    }
    for (const [key, agent] of this.#names) {
      const pose = this.#sightings.get(agent)?.pose;
      if (!pose || (pose.key && pose.key !== key)) this.#names.delete(key);
    }
  }

  /** @param {number[]} moved As `pose.proto` has it. */
  #move(moved) {
    for (let at = 0, key = 0; at < moved.length; at += 10) {
      key += moved[at] >> 1;
      const seen = this.#sightings.get(this.#names.get(key) ?? "");
      if (!seen) continue;
      const { pose } = seen;
      pose.location = moved.slice(at + 1, at + 4);
      pose.linearVelocity = moved.slice(at + 4, at + 7);
      pose.orientation = [moved[at + 7] / 40, moved[at + 8] / 40, moved[at + 9] / 40];
      if (moved[at] & 1) {
        pose.linearAcceleration = pose.angularVelocity = pose.angularAcceleration = [];
      }
      seen.time = this.#latest.time;
      seen.paused = this.#latest.paused;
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
