// A peer: how one agent, or each of a group, looks on this stage.

import { UNTURNED, compose, fromAngles, linear, multiply, subtract } from "./math.js";
import { shape } from "./model/shapes.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {import("./model/model.js").Model} Model */
/** @typedef {"character" | "group" | "occluder" | "light" | "smoke" | "prop"} Role */

/** The seconds over which one clip gives way to the next. */
const BLEND = 0.2;
/** In metres a second. A figure walks from this speed, and its clip is made for the second. */
const [AMBLE, STRIDE] = [0.15, 1.4];
const STAND_IN_SIZE = [0.4, 0.4, 0.4];

export class Peer {
  isAdded = false;
  isShown = false;
  /** Its looks are those of a `<body>`. */
  isBody = false;
  /** @type {Model | undefined} */
  model;
  /** @type {import("./assets.js").Asset | undefined} */
  asset;
  /** @type {string | undefined} The asset that it has been given, and that could not be read. */
  missing;
  /** @type {string | undefined} */
  label;
  /** @type {Vec | undefined} */
  size;
  scale = 1;
  /** @type {Vec | undefined} As a screen has it. */
  colour;
  opacity = 1;
  /** How far a light or smoke reaches, in metres. */
  range;
  /** @type {Vec | undefined} It stays here, and follows no agent. */
  location;
  /** @type {Vec | undefined} */
  turn;
  /** @type {number[] | undefined} Where its model is, in its agent's frame. */
  offset;
  /** @type {{name: string, start: number, isLoop: boolean} | undefined} */
  clip;
  /** @type {Map<string, {clip?: object, seconds: number, row: number, from: number, since: number}>} */
  #strokes = new Map();

  /**
   * @param {string} name
   * @param {Role} role
   */
  constructor(name, role) {
    this.name = name;
    this.role = role;
    this.range = role === "smoke" ? 3 : 8;
    if (["light", "smoke", "prop"].includes(role)) this.isAdded = this.isShown = true;
  }

  /**
   * What is the same for every member in a frame. With no model, it is a box.
   * @returns {Omit<import("./draw/renderer.js").Instance, "moment">}
   */
  look() {
    const model = this.model ?? shape("box");
    const { scale = 1, turn = 0 } = (this.model && this.asset) || {};
    const [size, own] = [
      this.size ?? (this.model ? undefined : STAND_IN_SIZE),
      subtract(model.bounds.max, model.bounds.min),
    ];
    const scales = own.map((length, i) => this.scale * (size && length ? size[i] / length : scale));
    const matrix = compose([0, 0, 0], turn ? fromAngles([turn, 0, 0]) : UNTURNED, scales);
    const colour = this.colour ?? (this.model ? undefined : hue(this.name));
    return {
      model,
      matrix: this.offset ? multiply(this.offset, matrix) : matrix,
      tint: colour && linear(colour),
      opacity: this.opacity,
      isOccluder: this.role === "occluder",
    };
  }

  /**
   * Where one member is in its animation.
   * @param {string} member
   * @param {number} speed
   * @param {number} time
   * @param {number} seconds Since the last frame.
   */
  moment(member, speed, time, seconds) {
    const clips = this.model?.clips;
    if (!clips?.size) return undefined;
    const isWalking = !this.clip && speed > AMBLE && clips.has("walk");
    const clip = clips.get(
      this.clip?.name ?? (isWalking ? "walk" : (this.asset?.animation ?? "idle")),
    );
    // Members of a group are out of step.
    const stroke = this.#strokes.get(member) ?? {
      clip,
      seconds: 100 * share(member),
      row: 0,
      from: 0,
      since: BLEND,
    };
    this.#strokes.set(member, stroke);
    if (stroke.clip !== clip) Object.assign(stroke, { clip, from: stroke.row, since: 0 });
    stroke.seconds += seconds * (isWalking ? Math.min(speed / STRIDE, 2.5) : 1);
    stroke.since += seconds;

    let step = 0;
    if (clip?.seconds) {
      const laps =
        (this.clip?.isLoop === false ? time - this.clip.start : stroke.seconds) / clip.seconds;
      step = clip.steps * (this.clip?.isLoop === false ? Math.min(Math.max(laps, 0), 1) : laps % 1);
    }
    stroke.row = (clip?.row ?? 0) + Math.floor(step);
    if (stroke.since < BLEND) return [stroke.from, stroke.row, stroke.since / BLEND];
    return [stroke.row, stroke.row + Math.ceil(step % 1), step % 1];
  }

  /** @param {Set<string>} members Those that are left. */
  keepOnly(members) {
    for (const member of this.#strokes.keys())
      if (!members.has(member)) this.#strokes.delete(member);
  }
}

/**
 * A number from 0 to 1 that a name always gives.
 * @param {string} name
 */
function share(name) {
  const hash = [...name].reduce(
    (sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x9e3779b1),
    7,
  );
  return (hash >>> 0) / 2 ** 32;
}

/**
 * A soft colour that tells a name from others.
 * @param {string} name
 */
export function hue(name) {
  return [0, 1, 2].map((third) => 0.68 + 0.24 * Math.cos(2 * Math.PI * (share(name) + third / 3)));
}
