// The show's <scene>s and <body>s, which are drawn without being asked for.

import { compose, fromAngles, multiply, times } from "./math.js";
import { excerpt } from "./model/model.js";
import { shape } from "./model/shapes.js";
import { Peer, hue } from "./peer.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {import("./model/model.js").Model} Model */
/** @typedef {{file: string, scale: number, orientation: Vec, location: Vec}} Origin In mm. */
/**
 * @typedef {object} Body In mm. It has a shape and a size, a model, or an object and a pivot.
 * @property {string[]} agents
 * @property {Vec} offset
 * @property {string} [shape]
 * @property {Vec} [size]
 * @property {Origin} [model]
 * @property {string} [object]
 * @property {Vec} [pivot]
 */

/** @param {Origin} origin */
function placing({ scale, orientation, location }) {
  return compose(
    times(location, 0.001),
    fromAngles(orientation),
    times([scale, scale, scale], 0.001),
  );
}

export class Scenery {
  /** @type {{file: string, model: Model, matrix: number[]}[]} */
  #scenes = [];
  /** @type {Set<string>} The objects that move with agents. */
  #taken = new Set();
  /** @type {Map<string, "show" | "hide" | "occlude">} By a scene's file, or an object's name. */
  #wishes = new Map();
  /** @type {import("./draw/renderer.js").Instance[]} */
  instances = [];

  /**
   * @param {{scenes: Origin[], bodies: Body[]}} show
   * @param {import("./assets.js").Assets} assets
   * @param {(error: unknown) => void} complain
   * @returns {Promise<Peer[]>} One for each body.
   */
  async load({ scenes, bodies }, assets, complain) {
    const load = (/** @type {Origin} */ origin) =>
      assets.model(origin.file).then(
        (model) => [{ file: origin.file, model, matrix: placing(origin) }],
        (error) => (complain(error), []),
      );
    this.#scenes = (await Promise.all(scenes.map(load))).flat();
    this.#taken = new Set(bodies.flatMap(({ object }) => object ?? []));
    this.#arrange();

    const peers = bodies.map(async (body) => {
      const [own] = body.model ? await load(body.model) : this.#object(body);
      const offset = compose(times(body.offset, 0.001));
      return body.agents.map((name) => {
        const look = body.shape
          ? {
              model: shape(body.shape),
              size: body.size && times(body.size, 0.001),
              offset,
              colour: hue(name),
              label: name,
            }
          : { model: own?.model, offset: own ? multiply(offset, own.matrix) : offset };
        return Object.assign(new Peer(name, "character"), look, {
          isAdded: true,
          isShown: true,
          isBody: true,
        });
      });
    });
    return (await Promise.all(peers)).flat();
  }

  /**
   * @param {string} name A scene's file, or an object in one.
   * @param {"show" | "hide" | "occlude"} wish
   */
  set(name, wish) {
    const isKnown = this.#scenes.some(
      ({ file, model }) => file === name || model.parts.some((part) => part.name === name),
    );
    if (!isKnown) throw new Error(`there is no peer, scene or object named ${name}`);
    this.#wishes.set(name, wish);
    this.#arrange();
  }

  /** @param {Body} body */
  #object({ object, pivot = [0, 0, 0] }) {
    return this.#scenes
      .map(({ model, matrix }) => ({
        model: excerpt(model, ({ name }) => name === object),
        matrix: multiply(compose(times(pivot, -0.001)), matrix),
      }))
      .filter(({ model }) => model.parts.length);
  }

  #arrange() {
    this.instances = this.#scenes.flatMap(({ file, model, matrix }) => {
      const wish = (/** @type {string} */ name) =>
        this.#taken.has(name)
          ? "hide"
          : (this.#wishes.get(name) ?? this.#wishes.get(file) ?? "show");
      return ["show", "occlude"]
        .map((way) => ({
          model: excerpt(model, ({ name }) => wish(name) === way),
          matrix,
          isOccluder: way === "occlude",
        }))
        .filter(({ model }) => model.parts.length);
    });
  }
}
