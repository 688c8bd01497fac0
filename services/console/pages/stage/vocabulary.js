// The stage's commands. A command has finished when its handler's promise has.

import { dispatch } from "./forms.js";
import { fromAngles, linear, normalize } from "./math.js";
import { SPEECH } from "./sound.js";

/** @typedef {import("./stage.js").Stage} Stage */
/** @typedef {Record<string, import("./forms.js").Handler>} Forms */

/**
 * @param {Stage} stage
 * @param {{kind: string, agent: string, words: string[]}} command
 */
export async function obey(stage, { kind, agent, words }) {
  if (words.length === 0) return;
  if (kind === "aud") return dispatch(soundForms(stage), words);
  if (kind === "gfx") return dispatch(graphicsForms(stage, agent), words);
  throw new Error("the stage takes only gfx and aud commands");
}

/**
 * @param {Stage} stage
 * @param {string} agent Who gave the command.
 * @returns {Forms}
 */
export function graphicsForms(stage, agent) {
  const { air, assets, backdrop, camera, cast, effects, hud, scenery } = stage;
  const hasPeer = (/** @type {string} */ name) => cast.peers.has(name) || cast.bodies.has(name);
  return {
    "system make NAME as character|group|occluder|light|smoke|prop": (name, role) =>
      cast.make(name, role),
    "system destroy NAME": (name) => cast.destroy(name),
    "system load package FILE": (file) => assets.loadPackage(file),

    "world add|remove agent NAME": (verb, name) => (cast.get(name).isAdded = verb === "add"),
    "world show|hide NAME": (verb, name) =>
      hasPeer(name) ? (cast.get(name).isShown = verb === "show") : scenery.set(name, verb),
    "world occlude NAME": (name) =>
      hasPeer(name) ? (cast.get(name).role = "occluder") : scenery.set(name, "occlude"),
    "world background camera": () => backdrop.showCamera(),
    "world background COLOUR [COLOUR]": (above, below = above) => {
      backdrop.clear();
      stage.hasGround = false;
      [air.above, air.below] = [linear(above), linear(below)];
    },
    "world background ASSET": (asset) => backdrop.show(assets.url(asset), asset),
    "world fog off": () => (air.fog = undefined),
    "world fog COLOUR MM": (colour, distance) => (air.fog = { colour: linear(colour), distance }),
    "world sun from PLACE": (place) => {
      if (!Math.hypot(...place)) throw new Error("0 0 0 is no direction");
      air.toSun = normalize(place);
    },
    "world shadows on|off": (state) => (air.hasShadows = state === "on"),
    "world ambient|sun LEVEL": (/** @type {"ambient" | "sun"} */ light, level) =>
      (air[light] = level),
    "world water on|off": (state) => (air.isWater = state === "on"),
    "world line PLACE PLACE [colour COLOUR] [for TIME]": (from, to, options) =>
      effects.addLine(from, to, options.colour ?? [1, 0.9, 0.6], options.for ?? 0.3),

    "camera follow NAME [offset PLACE] [hiding NAME]": (agent, { offset, hiding }) => {
      [camera.mount, camera.subject] = [{ agent, offset, hiding }, undefined];
    },
    "camera at PLACE": (location) => (camera.mount = { location }),
    "camera look ahead": () => (camera.subject = undefined),
    "camera look PLACE": (location) => (camera.subject = { location }),
    "camera look NAME [offset PLACE]": (agent, { offset }) => (camera.subject = { agent, offset }),
    "camera fov DEGREES": (fov) => (camera.fov = fov),
    "camera orbit": () => (camera.mount = camera.subject = undefined),

    "hud text|title|help|subtitle|panel|image|video|radar|table|clock|crosshair off": (part) =>
      hud.clear(part),
    "hud text TEXT…": (words) => hud.text(words.join(" ")),
    "hud title TEXT [TEXT]": (title, below) => hud.title(title, below),
    "hud help TEXT…": (hints) => hud.help(hints),
    "hud readout LABEL off": (label) => hud.readout(label),
    "hud readout LABEL TEXT": (label, value) => hud.readout(label, value),
    "hud subtitle TEXT [by SPEAKER] [for TIME]": (text, options) =>
      hud.subtitle(text, options.by, options.for),
    "hud panel TITLE TEXT [image ASSET]": (title, text, { image }) => hud.panel(title, text, image),
    "hud image|video ASSET": (part, asset) => hud.media(part, asset),
    "hud clock TEXT": (text) => hud.clock(text),
    "hud table JSON": (json) => hud.table(json),
    "hud radar JSON [range METRES]": (json, { range }) => hud.radar(json, range),
    "hud button LABEL off": (label) => hud.button(label),
    "hud button LABEL SIGNAL": (label, signal) =>
      hud.button(label, () => stage.send(agent, signal)),
    "hud crosshair on": () => hud.crosshair(),
    "hud flash COLOUR": (colour) => hud.flash(colour),

    "input to NAME": (name) => (stage.listener = name),
    "input off": () => (stage.listener = undefined),

    "NAME set character ASSET": (name, asset) => stage.dress(cast.get(name), asset),
    "NAME set size SIZE": (name, size) => (cast.get(name).size = size),
    "NAME set scale FACTOR": (name, scale) => (cast.get(name).scale = scale),
    "NAME set colour COLOUR": (name, colour) => (cast.get(name).colour = colour),
    "NAME set opacity LEVEL": (name, opacity) => (cast.get(name).opacity = Math.min(opacity, 1)),
    "NAME set label TEXT…": (name, words) => (cast.get(name).label = words.join(" ")),
    "NAME set range MM": (name, range) => (cast.get(name).range = range),
    "NAME at PLACE": (name, location) => (cast.get(name).location = location),
    "NAME turn ANGLES": (name, angles) => (cast.get(name).turn = fromAngles(angles)),
    "NAME play|loop CLIP": (name, verb, clip) =>
      stage.animate(cast.get(name), clip, verb === "loop"),
    "NAME show|hide": (name, verb) => (cast.get(name).isShown = verb === "show"),
    "NAME stop": (name) => (cast.get(name).clip = undefined),
  };
}

/**
 * Those of a `<sound>`, and `say`.
 * @param {Stage} stage
 * @returns {Forms}
 */
export function soundForms({ sound }) {
  return {
    "system make NAME [as ROLE]": (name) => sound.make(name),
    "surround show|hide NAME": (verb, name) =>
      sound.place(name, verb === "show" ? "agent" : "nowhere"),
    "NAME play ASSET [volume LEVEL] [fade TIME] [overlap]": (name, asset, options) =>
      sound.play(name, asset, options),
    "NAME loop ASSET [volume LEVEL] [fade TIME]": (name, asset, options) =>
      sound.loop(name, asset, options),
    "NAME say TEXT [language TAG] [volume LEVEL] [fade TIME] [overlap]": (name, text, options) =>
      sound.say(name, text, options),
    "NAME hush": (name) => sound.stop(name, SPEECH),
    "NAME stop [fade TIME]": (name, { fade }) => sound.stop(name, undefined, fade),
    "NAME stop ASSET [fade TIME]": (name, asset, { fade }) => sound.stop(name, asset, fade),
    "NAME set LEVEL": (name, level) => sound.fade(name, level, 0),
    "NAME fade LEVEL TIME": (name, level, seconds) => sound.fade(name, level, seconds),
    "NAME at PLACE": (name, place) => sound.place(name, place),
  };
}
