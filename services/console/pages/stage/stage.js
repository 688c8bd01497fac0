// All that one start of a show has set up on this page. A reset makes a new one.

import { Assets } from "./assets.js";
import { Backdrop } from "./backdrop.js";
import { Camera } from "./camera.js";
import { Cast, pick } from "./cast.js";
import { sleep } from "./dom.js";
import { Effects } from "./effects.js";
import { Hud } from "./hud.js";
import { drawLabels } from "./labels.js";
import { UNTURNED, compose, enclose, linear, noBounds, times } from "./math.js";
import { assemble } from "./model/model.js";
import { Motion } from "./motion.js";
import { Peer } from "./peer.js";
import { Scenery } from "./scenery.js";
import { Sound } from "./sound.js";

/** @typedef {import("/client/dramaturg.js").Value} Value */
/**
 * @typedef {object} Show What it declares.
 * @property {string} name
 * @property {import("./scenery.js").Origin[]} scenes
 * @property {import("./scenery.js").Body[]} bodies
 * @property {Record<string, string[]>} groups
 * @property {string[]} tracked
 * @property {import("./devices.js").Declared[]} devices
 * @property {{folder: string, assets: Record<string, import("./assets.js").Asset>}[]} rooms
 */
/**
 * @typedef {object} House What the page has that outlasts a reset.
 * @property {URLSearchParams} query
 * @property {AudioContext} audio
 * @property {(to: string, signal: string, ...args: Value[]) => void} send
 * @property {(error: unknown) => void} complain
 */

/** A ruled floor, for a show that has no scene or background of its own. */
const GROUND = {
  matrix: compose([0, -0.002, 0], UNTURNED, [200, 1, 200]),
  model: assemble({
    nodes: [{}],
    pieces: [
      {
        name: "",
        node: 0,
        geometry: { mode: 5, position: new Float32Array([-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1]) },
        material: { colour: [0.012, 0.018, 0.032, 1], roughness: 1, isRuled: true },
      },
    ],
  }),
};

export class Stage {
  assets = new Assets();
  effects = new Effects();
  hud = new Hud(this.assets);
  scenery = new Scenery();
  /** @type {import("./draw/renderer.js").Air} */
  air = {
    above: linear([0.05, 0.07, 0.1]),
    below: linear([0.1, 0.12, 0.16]),
    ambient: 0.5,
    sun: 0.7,
    toSun: [0.37, 0.89, 0.26],
    hasShadows: false,
    isWater: false,
    hasBackdrop: false,
  };
  /** @type {string | undefined} The agent that hears the pointer, the keys and gamepads. */
  listener = "SYSTEM";
  /** The last frame had nothing of the show's in it. */
  isBare = false;
  /** @type {{view: import("./view.js").View, figures: import("./cast.js").Figure[]} | undefined} */
  #last;
  #show;
  #house;

  /**
   * @param {Show} show
   * @param {House} house
   */
  constructor(show, house) {
    this.#show = show;
    this.#house = house;
    this.send = house.send;
    this.hasGround = show.scenes.length === 0;
    this.backdrop = new Backdrop(house.query.get("webcam") ?? undefined);
    this.camera = new Camera(house.query.get("camera") ?? undefined);
    this.cast = new Cast(show.groups);
    this.motion = new Motion(show.tracked);
    this.sound = new Sound(house.audio, this.assets, show.rooms[0]?.folder ?? "");
    for (const room of show.rooms) this.assets.add(room.assets);
  }

  async load() {
    const { complain } = this.#house;
    await this.assets.loadPackage("assets.json", { isOptional: true }).catch(complain);
    for (const peer of await this.scenery.load(this.#show, this.assets, complain))
      this.cast.bodies.set(peer.name, peer);
  }

  close() {
    this.backdrop.clear();
    this.hud.clearAll();
    this.sound.close();
  }

  /** @type {(peer: Peer, name: string) => Promise<void>} */
  async dress(peer, name) {
    if (peer.isBody) {
      const { model, size, offset, colour, label, isBody } = new Peer(peer.name, peer.role);
      Object.assign(peer, { model, size, offset, colour, label, isBody });
    }
    const asset = (peer.asset = { ...this.assets.find(name) });
    try {
      const model = await this.assets.model(asset.file);
      if (peer.asset === asset) Object.assign(peer, { model, missing: undefined, clip: undefined });
    } catch (error) {
      if (peer.asset === asset) Object.assign(peer, { model: undefined, missing: name });
      throw error;
    }
  }

  /** @type {(peer: Peer, name: string, isLoop: boolean) => Promise<void>} */
  async animate(peer, name, isLoop) {
    const clips = (peer.asset ? await this.assets.model(peer.asset.file) : peer.model)?.clips;
    const clip = clips?.get(name);
    if (!clip)
      throw new Error(
        `${peer.name} has no clip named ${name}; it has ${[...(clips?.keys() ?? [])].join(", ") || "none"}`,
      );
    peer.clip = { name, isLoop, start: performance.now() / 1000 };
    if (!isLoop) await sleep(clip.seconds);
  }

  /** @type {(signal: string, ...args: Value[]) => void} */
  signal(signal, ...args) {
    if (this.listener) this.send(this.listener, signal, ...args);
  }

  /** @type {(x: number, y: number) => void} */
  click(x, y) {
    if (!this.#last) return;
    const { view, figures } = this.#last;
    const direction = view.ray(x, y);
    const vectors = [times(view.location, 1000), direction].map(([x, y, z]) => ({ x, y, z }));
    this.signal("CLICK", pick(figures, view.location, direction), ...vectors);
  }

  /**
   * Moves everything on, and says what to draw.
   * @param {import("/client/dramaturg.js").Poses | undefined} poses None while the show is away.
   * @param {import("./devices.js").Rack} rack
   * @param {{time: number, seconds: number, aspect: number}} moment
   */
  frame(poses, rack, { time, seconds, aspect }) {
    const { camera, cast, effects, motion } = this;
    motion.advance(poses, seconds);
    if (poses) cast.count(poses, time);
    // The camera's own agent is asked for first, since it alone cuts at a sudden turn.
    if (camera.wearer) motion.ofCamera(camera.wearer);
    const figures = cast
      .figures(motion, time, seconds)
      .filter(({ name }) => !camera.isInside(name));
    const scenes = this.scenery.instances.map((it) => ({ ...it, isCutAway: camera.isOrbiting }));
    /** @type {import("./draw/renderer.js").Instance[]} */
    const instances = [...scenes, ...figures];
    this.isBare = instances.length === 0 && this.hasGround && !this.backdrop.isShown;
    const bounds = () => {
      const all = noBounds();
      for (const { model, matrix } of instances) enclose(all, model.bounds, matrix);
      return all;
    };
    const view = camera.view((name) => cast.stance(name, motion), bounds, aspect);
    const air = { ...this.air, hasBackdrop: this.backdrop.isShown };
    /** @type {import("./draw/renderer.js").Frame} */
    const frame = { view, time, air, instances, lights: [], sprites: [] };

    const placed = new Map(rack.isEmpty ? [] : figures.map((figure) => [figure.name, figure]));
    for (const peer of cast.peers.values()) {
      if (!peer.isAdded || !peer.isShown || !["light", "smoke", "prop"].includes(peer.role))
        continue;
      const [device, location] = [rack.find(peer.name), cast.stance(peer.name, motion)?.location];
      const glow = device?.glow(time) ?? [1, 1, 1];
      if (!location) continue;
      if (peer.role === "light")
        effects.drawLamp(
          frame,
          location,
          peer.range,
          glow.map((n, i) => n * (peer.colour?.[i] ?? 1)),
        );
      if (peer.role === "smoke")
        effects.drawSmoke(frame, peer, location, Math.max(...glow), seconds);
      const label = `${peer.label ?? peer.name}: ${device?.describe(time)}`;
      if (peer.role === "prop" && device)
        Object.assign(placed.get(peer.name) ?? {}, { label, glow: Math.max(...glow) });
    }
    effects.drawLines(frame, seconds);
    if (air.isWater) effects.drawMotes(frame);
    if (this.hasGround && !air.hasBackdrop) instances.push(GROUND);

    this.sound.follow(view, (name) => cast.stance(name, motion)?.location);
    drawLabels(figures, view);
    this.#last = { view, figures };
    return frame;
  }
}
