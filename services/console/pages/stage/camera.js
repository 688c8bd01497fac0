// Where the stage looks from.

import { add, clamp, distance, facing, fromAngles, lerp, rotate, subtract } from "./math.js";
import { View } from "./view.js";

/** @typedef {import("./math.js").Vec} Vec */

export class Camera {
  fov = 55;
  /** @type {{agent: string, offset?: Vec} | {location: Vec} | undefined} With none, it orbits. */
  mount;
  /** @type {string | Vec | undefined} An agent or a place to look at. */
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

  /** @type {(yaw: number, pitch: number, zoom: number) => void} */
  nudge(yaw, pitch, zoom) {
    const was = this.#orbit;
    this.#orbit = { yaw: was.yaw - yaw, pitch: clamp(was.pitch + pitch, -85, 85), zoom: clamp(was.zoom * zoom, 0.02, 10) };
  }

  /**
   * @param {(agent: string) => import("./motion.js").Stance | undefined} stance
   * @param {() => import("./math.js").Bounds} bounds Of all that there is to see.
   * @param {number} aspect
   */
  view(stance, bounds, aspect) {
    const { mount, subject } = this.#own ? { mount: { agent: this.#own, offset: undefined }, subject: undefined } : this;
    let { location, turn } = /** @type {{location?: Vec, turn: Vec}} */ ({ turn: fromAngles([0, 0, 0]), ...mount });
    const carrier = mount && "agent" in mount && stance(mount.agent);
    if (carrier) [location, turn] = [add(carrier.location, rotate(carrier.turn, mount.offset ?? [0, 0, 0])), carrier.turn];
    if (!location) return this.#overview(bounds(), aspect);
    const target = typeof subject === "string" ? stance(subject)?.location : subject;
    return new View(location, target ? facing(subtract(target, location)) : turn, this.fov, aspect);
  }

  /** @type {(bounds: import("./math.js").Bounds, aspect: number) => View} */
  #overview({ min, max }, aspect) {
    const isEmpty = min[0] > max[0];
    const [middle, radius] = isEmpty ? [[0, 1, 0], 3] : [lerp(min, max, 0.5), Math.max(distance(min, max) / 2, 1)];
    // It frames afresh only when much has changed, so that it does not sway as things move.
    const was = this.#framed;
    const isFramed = was && distance(was.middle, middle) + Math.abs(was.radius - radius) < 0.3 * was.radius;
    const framed = isFramed ? was : { middle, radius };
    if (!isEmpty) this.#framed = framed;
    const { yaw, pitch, zoom } = this.#orbit;
    const turn = fromAngles([yaw, pitch, 0]);
    const back = (2 * framed.radius * zoom) / Math.min(aspect, 1);
    return new View(add(framed.middle, rotate(turn, [0, 0, 1]), -back), turn, this.fov, aspect);
  }
}
