// The peers that commands have made, and those that stand for the show's <body>s.

import { UNTURNED, compose, entry, invert, multiply, transform } from "./math.js";
import { Peer } from "./peer.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {import("./draw/renderer.js").Instance & {name: string, label?: string}} Figure */

const MAX_PEERS = 100_000;
/** How often groups are counted afresh, in seconds. */
const ROLL_CALL = 0.25;

export class Cast {
  /** @type {Map<string, Peer>} */
  peers = new Map();
  /** @type {Map<string, Peer>} Each is drawn until a command makes a peer for its agent. */
  bodies = new Map();
  /** @type {Map<string, Set<string>>} */
  #members = new Map();
  #counted = -Infinity;
  #groups;

  /** @param {Record<string, string[]>} groups As the show declares them. */
  constructor(groups) {
    this.#groups = new Map(Object.entries(groups));
  }

  /** @type {(name: string, role: import("./peer.js").Role) => void} */
  make(name, role) {
    if (this.peers.size >= MAX_PEERS) throw new Error(`a stage has at most ${MAX_PEERS} peers`);
    // Until it is given a model, it has the shape of its agent's body.
    const { model, size, offset, colour, label } = this.bodies.get(name) ?? {};
    this.peers.set(
      name,
      Object.assign(new Peer(name, role), {
        model,
        size,
        offset,
        colour,
        label,
        isBody: Boolean(model),
      }),
    );
    this.#counted = -Infinity;
  }

  /** @param {string} name */
  get(name) {
    const peer = this.peers.get(name) ?? this.bodies.get(name);
    if (peer) return peer;
    throw new Error(`there is no peer named ${name}; first say: system make ${name} as character`);
  }

  /** @param {string} name */
  destroy(name) {
    this.peers.delete(this.get(name).name);
    this.bodies.delete(name);
    this.#members.delete(name);
  }

  /**
   * Finds each group's members: those declared in it, and agents with its name and a number.
   * @param {import("/client/dramaturg.js").Poses} poses
   * @param {number} time
   */
  count(poses, time) {
    if (time - this.#counted < ROLL_CALL) return;
    this.#counted = time;
    const groups = [...this.peers.values()].filter(({ role }) => role === "group");
    this.#members = new Map(groups.map(({ name }) => [name, new Set(this.#groups.get(name))]));
    if (groups.length === 0) return;
    for (const [agent] of poses) this.#members.get(agent.replace(/\d+$/, ""))?.add(agent);
    for (const group of groups) group.keepOnly(this.#members.get(group.name) ?? new Set());
  }

  /**
   * Where a peer is, or else the agent of that name.
   * @param {string} name
   * @param {import("./motion.js").Motion} motion
   * @returns {import("./motion.js").Stance | undefined}
   */
  stance(name, motion) {
    const { location, turn } = this.peers.get(name) ?? {};
    if (location) return { location, turn: turn ?? UNTURNED, speed: 0 };
    const stance = motion.of(name);
    return stance && turn ? { ...stance, turn } : stance;
  }

  /**
   * All that have a model to draw.
   * @param {import("./motion.js").Motion} motion
   * @param {number} time
   * @param {number} seconds Since the last frame.
   */
  figures(motion, time, seconds) {
    const grouped = [...this.#members.values()];
    const isMade = (/** @type {string} */ name) =>
      this.peers.has(name) || grouped.some((members) => members.has(name));
    const bodies = [...this.bodies.values()].filter(({ name }) => !isMade(name));
    /** @type {Figure[]} */
    const figures = [];
    for (const peer of [...this.peers.values(), ...bodies]) {
      if (!peer.isAdded || !peer.isShown || peer.role === "light" || peer.role === "smoke")
        continue;
      // It is left out while its model loads, and does not flash up as a box.
      if (peer.asset && !peer.model && !peer.missing) continue;
      const { model, matrix: inner, tint, opacity, isOccluder } = peer.look();
      const isGroup = peer.role === "group";
      for (const name of (isGroup && this.#members.get(peer.name)) || [peer.name]) {
        if (isGroup && this.peers.has(name)) continue;
        // A model of a whole room needs no agent, and no place but the origin.
        const stance =
          this.stance(name, motion) ??
          (isOccluder ? { location: [0, 0, 0], turn: UNTURNED, speed: 0 } : undefined);
        if (!stance) continue;
        const matrix = multiply(compose(stance.location, stance.turn), inner);
        const label =
          peer.label ??
          (peer.model || isOccluder
            ? undefined
            : [name, peer.missing].filter(Boolean).join(": no "));
        const moment = peer.moment(name, stance.speed, time, seconds);
        figures.push({ name, label, model, matrix, tint, opacity, isOccluder, moment });
      }
    }
    return figures;
  }
}

/**
 * The name of the nearest figure whose box a ray enters, or an empty one.
 * @type {(figures: Figure[], origin: Vec, direction: Vec) => string}
 */
export function pick(figures, origin, direction) {
  let nearest = { name: "", far: Infinity };
  for (const { name, model, matrix } of figures) {
    const inverse = invert(matrix);
    const far = entry(transform(inverse, origin), transform(inverse, direction, 0), model.bounds);
    if (far < nearest.far) nearest = { name, far };
  }
  return nearest.name;
}
