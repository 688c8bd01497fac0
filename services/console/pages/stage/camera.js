// Where the stage looks from.

import {
  UNTURNED,
  add,
  clamp,
  distance,
  facing,
  fromAngles,
  lerp,
  rotate,
  subtract,
} from "./math.js";
import { View } from "./view.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {{agent: string, offset?: Vec, hiding?: string} | {location: Vec}} Spot */

export class Camera {
  fov = 55;
  /** @type {Spot | undefined} With none, it orbits. */
  mount;
  /** @type {Spot | undefined} What it looks at. */
  subject;
  #orbit = { yaw: 25, pitch: 38, zoom: 1 };
  /** @type {{middle: Vec, radius: number} | undefined} */
  #framed;
  #own;

  /** @param {string | undefined} own The agent that this page follows, whatever the script says. */
  constructor(own) {
    this.#own = own;
  }

  get isOrbiting() {
    return !this.#own && !this.mount;
  }

  /** The agent that the camera is inside, and that would block the view. */
  get wearer() {
    const { mount } = this;
    return this.#own ?? (mount && "agent" in mount && !mount.offset ? mount.agent : undefined);
  }

  /** @param {string} name */
  isInside(name) {
    const { mount } = this;
    const hidden = !this.#own && mount && "agent" in mount && mount.hiding;
    return name === this.wearer || name === hidden;
  }

  /** @type {(yaw: number, pitch: number, zoom: number) => void} */
  nudge(yaw, pitch, zoom) {
    const was = this.#orbit;
    this.#orbit = {
      yaw: was.yaw - yaw,
      pitch: clamp(was.pitch + pitch, -85, 85),
      zoom: clamp(was.zoom * zoom, 0.02, 10),
    };
  }

  /**
   * @param {(agent: string) => import("./motion.js").Stance | undefined} stance
   * @param {() => import("./math.js").Bounds} bounds Of all that there is to see.
   * @param {number} aspect
   */
  view(stance, bounds, aspect) {
    const find = (/** @type {Spot | undefined} */ spot) => {
      if (!spot || "location" in spot) return spot && { location: spot.location, turn: UNTURNED };
      const { location, turn = UNTURNED } = stance(spot.agent) ?? {};
      return location && { location: add(location, rotate(turn, spot.offset ?? [0, 0, 0])), turn };
    };
    const [eye, target] = this.#own
      ? [find({ agent: this.#own })]
      : [find(this.mount), find(this.subject)];
    if (!eye) return this.#overview(bounds(), aspect);
    const turn = target ? facing(subtract(target.location, eye.location)) : eye.turn;
    return new View(eye.location, turn, this.fov, aspect);
  }

  /** @type {(bounds: import("./math.js").Bounds, aspect: number) => View} */
  #overview({ min, max }, aspect) {
    const isEmpty = min[0] > max[0];
    const [middle, radius] = isEmpty
      ? [[0, 1, 0], 3]
      : [lerp(min, max, 0.5), Math.max(distance(min, max) / 2, 1)];
    // It frames afresh only when much has changed, so that it does not sway as things move.
    const was = this.#framed;
    const isFramed =
      was && distance(was.middle, middle) + Math.abs(was.radius - radius) < 0.3 * was.radius;
    const framed = isFramed ? was : { middle, radius };
    if (!isEmpty) this.#framed = framed;
    const { yaw, pitch, zoom } = this.#orbit;
    const turn = fromAngles([yaw, pitch, 0]);
    const back = (2.2 * framed.radius * zoom) / Math.min(aspect, 1);
    return new View(add(framed.middle, rotate(turn, [0, 0, 1]), -back), turn, this.fov, aspect);
  }
}
