// Sounds, each heard from where its source is to the camera.

import { about, read } from "./assets.js";
import { sleep } from "./dom.js";
import { Interrupted } from "./hud.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {{volume?: number, fade?: number, overlap?: boolean, language?: string}} Options */
/** @typedef {{asset: string, isLoop: boolean, gain?: GainNode, stop: (fade: number) => void}} Voice */
/**
 * @typedef {object} Source
 * @property {GainNode} gain
 * @property {PannerNode} panner
 * @property {Vec | "agent" | "nowhere" | "unmoved"} place An agent at 0 0 0 may be only logic.
 * @property {boolean} [isPanned]
 * @property {boolean} [wasSeen] Its agent has been heard of.
 * @property {Set<Voice>} voices
 */

/** What stands for the asset of a line that is said. */
export const SPEECH = "";

const MAX_VOICES = 128;
/** Within this many metres, a sound has its full level. */
const REACH = 2;
/** No level changes in fewer seconds than this, so nothing clicks. */
const GLIDE = 0.01;

export class Sound {
  /** @type {Map<string, Source>} */
  #sources = new Map();
  /** @type {Map<string, Promise<AudioBuffer>>} */
  #buffers = new Map();
  #context;
  #master;
  #assets;
  #folder;

  /**
   * @param {AudioContext} context
   * @param {import("./assets.js").Assets} assets
   * @param {string} folder Of the sounds that the asset table does not name.
   */
  constructor(context, assets, folder) {
    this.#context = context;
    this.#assets = assets;
    this.#folder = folder;
    this.#master = new GainNode(context);
    this.#master
      .connect(new DynamicsCompressorNode(context, { threshold: -3, knee: 3, ratio: 20 }))
      .connect(context.destination);
  }

  /** It has something to play, and the browser waits for a click or a key. */
  get isMuzzled() {
    return this.#context.state === "suspended" && this.#buffers.size > 0;
  }

  close() {
    this.stop("system").then(() => this.#master.disconnect());
  }

  /** @param {string} name */
  make(name) {
    this.place(name, "unmoved");
    return this.fade(name, 1, 0);
  }

  /** @type {(name: string, place: Source["place"]) => void} */
  place(name, place) {
    this.#source(name).place = place;
  }

  /** @type {(name: string, level: number, seconds: number) => Promise<void>} */
  async fade(name, level, seconds) {
    this.#glide(isSystem(name) ? this.#master : this.#source(name).gain, level, seconds);
    if (seconds) await sleep(seconds);
  }

  /** @type {(name: string, asset?: string, fade?: number) => Promise<void>} */
  async stop(name, asset, fade = 0) {
    for (const { voices } of isSystem(name) ? this.#sources.values() : [this.#source(name)]) {
      for (const voice of voices)
        if (asset === undefined || voice.asset === asset) voice.stop(fade);
    }
    if (fade) await sleep(fade);
  }

  /** @type {(name: string, asset: string, options: Options) => Promise<void>} */
  play(name, asset, options) {
    return this.#start(name, asset, false, options);
  }

  /** @type {(name: string, asset: string, options: Options) => Promise<void>} */
  async loop(name, asset, options) {
    const playing = [...this.#source(name).voices].find(
      (voice) => voice.isLoop && voice.asset === asset,
    );
    if (!playing?.gain) return this.#start(name, asset, true, options);
    this.#glide(
      playing.gain,
      (options.volume ?? 1) * (this.#assets.find(asset).volume ?? 1),
      options.fade ?? 0,
    );
  }

  /**
   * In the browser's own voice, which has no place.
   * @type {(name: string, text: string, options: Options) => Promise<void>}
   */
  say(name, text, options) {
    const [speech, source] = [globalThis.speechSynthesis, this.#source(name)];
    if (!speech?.getVoices().length)
      return Promise.reject(
        Object.assign(new Interrupted(), { message: "this browser has no voice" }),
      );
    const volume = Math.min(
      (options.volume ?? 1) * source.gain.gain.value * this.#master.gain.value,
      1,
    );
    const line = Object.assign(new SpeechSynthesisUtterance(text), {
      lang: options.language ?? "",
      volume,
    });
    return new Promise((resolve, reject) => {
      const voice = {
        asset: SPEECH,
        isLoop: false,
        stop: () => (source.voices.delete(voice), speech.cancel()),
      };
      this.#admit(source, voice, options);
      line.onend = () => (source.voices.delete(voice), resolve());
      line.onerror = ({ error }) => (
        source.voices.delete(voice),
        reject(Object.assign(new Interrupted(), { message: error }))
      );
      speech.speak(line);
    });
  }

  /**
   * Moves the listener and the sources.
   * @param {import("./view.js").View} view
   * @param {(name: string) => Vec | undefined} locate
   */
  follow(view, locate) {
    for (const [name, source] of this.#sources) {
      if (source.voices.size === 0) continue;
      const found = locate(name);
      if (source.wasSeen && !found)
        for (const voice of source.voices) if (voice.isLoop) voice.stop(0);
      source.wasSeen = Boolean(found);
      if (source.place === "unmoved" && found?.some(Boolean)) source.place = "agent";
      const { gain, panner, place } = source;
      const isPanned = place !== "nowhere" && place !== "unmoved";
      if (isPanned !== source.isPanned) {
        gain.disconnect();
        gain.connect(isPanned ? panner : this.#master);
        source.isPanned = isPanned;
      }
      const location = Array.isArray(place) ? place : found;
      if (!location) continue;
      // The listener stays at the origin, facing -Z, since not every browser can glide it.
      const [x, y, z] = view.local(location);
      [panner.positionX, panner.positionY, panner.positionZ].forEach((axis, i) =>
        this.#context.state === "running"
          ? axis.setTargetAtTime([x, y, -z][i], this.#context.currentTime, 0.03)
          : (axis.value = [x, y, -z][i]),
      );
    }
  }

  /** @type {(name: string, asset: string, isLoop: boolean, options: Options) => Promise<void>} */
  #start(name, asset, isLoop, options) {
    const [context, source] = [this.#context, this.#source(name)];
    const { file, volume = 1 } = this.#assets.find(asset, this.#folder);
    const [player, gain] = [
      new AudioBufferSourceNode(context, { loop: isLoop }),
      new GainNode(context, { gain: 0 }),
    ];
    return new Promise((resolve, reject) => {
      /** @type {Voice} */
      const voice = {
        asset,
        isLoop,
        gain,
        stop: (fade) => {
          source.voices.delete(voice);
          this.#glide(gain, 0, fade);
          if (player.buffer) player.stop(context.currentTime + Math.max(fade, GLIDE));
          reject(new Interrupted());
        },
      };
      this.#admit(source, voice, options);
      const begin = async (/** @type {AudioBuffer} */ buffer) => {
        if (!source.voices.has(voice)) return;
        // One that cannot be heard now is not kept for later, but still takes its time.
        if (isLoop || context.state === "running") {
          Object.assign(player, { buffer, onended: () => gain.disconnect() })
            .connect(gain)
            .connect(source.gain);
          this.#glide(gain, volume * (options.volume ?? 1), options.fade ?? 0);
          player.start();
        }
        if (!isLoop) await sleep(buffer.duration).then(() => source.voices.delete(voice));
      };
      this.#buffer(file)
        .then(begin)
        .then(resolve, (error) => (source.voices.delete(voice), reject(error)));
    });
  }

  /** @type {(source: Source, voice: Voice, options: Options) => void} */
  #admit({ voices }, voice, { overlap, fade = 0 }) {
    if (!voice.isLoop && !overlap) for (const other of voices) if (!other.isLoop) other.stop(fade);
    const playing = [...this.#sources.values()].reduce(
      (sum, source) => sum + source.voices.size,
      0,
    );
    if (playing >= MAX_VOICES)
      throw new Error(`a stage plays at most ${MAX_VOICES} sounds at once`);
    voices.add(voice);
  }

  /** @param {string} file */
  #buffer(file) {
    const decode = () => read(file).then(({ buffer }) => this.#context.decodeAudioData(buffer));
    const buffer =
      this.#buffers.get(file) ??
      decode().catch((error) => (this.#buffers.delete(file), Promise.reject(about(file, error))));
    this.#buffers.set(file, buffer);
    return buffer;
  }

  /** @param {string} name */
  #source(name) {
    const known = this.#sources.get(name);
    if (known) return known;
    const panner = new PannerNode(this.#context, { panningModel: "HRTF", refDistance: REACH });
    /** @type {Source} */
    const source = {
      gain: new GainNode(this.#context),
      panner,
      place: "unmoved",
      isPanned: false,
      voices: new Set(),
    };
    panner.connect(this.#master);
    source.gain.connect(this.#master);
    this.#sources.set(name, source);
    return source;
  }

  /** @type {(node: GainNode, level: number, seconds: number) => void} */
  #glide({ gain }, level, seconds) {
    const [now, from] = [this.#context.currentTime, gain.value];
    gain
      .cancelScheduledValues(now)
      .setValueAtTime(from, now)
      .linearRampToValueAtTime(level, now + Math.max(seconds, GLIDE));
  }
}

/** @param {string} name */
function isSystem(name) {
  return name.toLowerCase() === "system";
}
