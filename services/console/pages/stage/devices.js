// What the show's lights and props have been told to do, so that it can be rehearsed without them.

import { css, element, part } from "./dom.js";
import { colour, number, time } from "./forms.js";
import { clamp } from "./math.js";

/**
 * @typedef {object} Outlet
 * @property {string} name
 * @property {"switch" | "level" | "text" | "event"} type
 * @property {number[]} range
 * @property {boolean | number | string} first
 * @property {number | null} longest
 * @property {boolean} isMain A command that names no outlet means this one.
 */
/** @typedef {{name: string, outlets: Outlet[]}} Declared */
/** @typedef {{from: number, to: number, start: number, seconds: number, until: number, text: string}} Course */

const PRIMARIES = ["red", "green", "blue"];

/** One device. Levels are shares of their ranges, and times are in seconds. */
export class Device {
  /** @type {Map<Outlet, Course>} */
  #courses = new Map();

  /** @param {Declared} declared */
  constructor({ name, outlets }) {
    this.name = name;
    this.outlets = outlets;
    for (const outlet of outlets)
      this.#set(outlet, outlet.type === "event" ? "" : String(outlet.first), 0, 0);
  }

  /**
   * It passes over what the real device would refuse.
   * @param {string[]} words Those after its name.
   * @param {number} now
   */
  obey(words, now) {
    const named = this.#outlet(words[0]);
    const outlets = named ? [named] : this.outlets.filter(({ isMain }) => isMain);
    const rest = named ? words.slice(1) : words;
    if (outlets[0]?.type === "event")
      return this.#set(outlets[0], rest.join(" ") || "sent", now, 0);
    const [verb, value = "", length = "0"] = [rest[0]?.toLowerCase(), ...rest.slice(1)];
    const rgb = !named && PRIMARIES.every((name) => this.#outlet(name)) && colour(value);
    if (rgb) {
      const white = this.#outlet("white") ? Math.min(...rgb) : 0;
      [...PRIMARIES, "white"].forEach((name, at) => {
        const outlet = this.#outlet(name);
        if (outlet)
          this.#set(outlet, `${100 * (at < 3 ? rgb[at] - white : white)}%`, now, time(length) ?? 0);
      });
    }
    for (const outlet of rgb ? [] : outlets) {
      if (verb === "on" || verb === "off") this.#set(outlet, verb, now, 0);
      if (verb === "set" || verb === "fade") this.#set(outlet, value, now, time(length) ?? 0);
      if (verb === "pulse") this.#set(outlet, "on", now, 0, time(value) ?? 0);
    }
  }

  /**
   * The colour that it gives, which is grey for a device with none.
   * @param {number} now
   */
  glow(now) {
    const level = (/** @type {Outlet | undefined} */ outlet) => outlet && this.#level(outlet, now);
    const isState = (/** @type {Outlet} */ { type }) => type === "switch" || type === "level";
    const [red, green, blue, white = 0, dimmer] = [...PRIMARIES, "white", "dimmer"].map((name) =>
      level(this.#outlet(name)),
    );
    if (red !== undefined && green !== undefined && blue !== undefined) {
      return [red, green, blue].map((share) => Math.min(share + white, 1) * (dimmer ?? 1));
    }
    const main =
      level(this.outlets.find((it) => it.isMain && isState(it)) ?? this.outlets.find(isState)) ?? 0;
    return [main, main, main];
  }

  /** @param {number} now */
  describe(now) {
    const said = this.outlets.flatMap((outlet) => {
      const [level, isMain] = [
        this.#level(outlet, now),
        outlet.isMain && !PRIMARIES.includes(outlet.name),
      ];
      const states = { switch: level ? "on" : "off", level: `${Math.round(level * 100)}%` };
      const state =
        outlet.type === "switch" || outlet.type === "level"
          ? states[outlet.type]
          : this.#courses.get(outlet)?.text;
      const isTelling = isMain || level > 0 || !(outlet.type in states);
      return state && isTelling ? [isMain ? state : `${outlet.name} ${state}`] : [];
    });
    return said.join(", ") || "off";
  }

  /** @param {string | undefined} name */
  #outlet(name) {
    return name ? this.outlets.find((outlet) => outlet.name === name.normalize()) : undefined;
  }

  /** @type {(outlet: Outlet, now: number) => number} */
  #level(outlet, now) {
    const course = this.#courses.get(outlet);
    if (!course || now >= course.until) return 0;
    return (
      course.from +
      (course.to - course.from) *
        (course.seconds ? clamp((now - course.start) / course.seconds, 0, 1) : 1)
    );
  }

  /** @type {(outlet: Outlet, word: string, now: number, seconds: number, pulse?: number) => void} */
  #set(outlet, word, now, seconds, pulse = Infinity) {
    const [low, high] = outlet.range;
    const folded = word
      .toLowerCase()
      .replace(/^(on|true)$/, "100%")
      .replace(/^(off|false)$/, "0%");
    const share = folded.endsWith("%")
      ? (number(folded.slice(0, -1)) ?? NaN) / 100
      : ((number(word) ?? NaN) - low) / (high - low);
    const to = outlet.type === "text" || outlet.type === "event" ? 0 : share;
    if (!(to >= 0 && to <= 1)) return;
    const until = now + Math.min(pulse, outlet.longest ?? Infinity);
    this.#courses.set(outlet, {
      from: this.#level(outlet, now),
      to,
      start: now,
      seconds,
      until,
      text: word,
    });
  }
}

/** The devices that take commands, and the strip that shows them. */
export class Rack {
  /** @type {Map<string, {device: Device, lamp: HTMLElement, state: HTMLElement}>} */
  #slots = new Map();
  #declared;

  /** @param {Declared[]} declared */
  constructor(declared) {
    this.#declared = declared.filter(({ outlets }) => outlets.length);
    this.reset();
  }

  get isEmpty() {
    return this.#slots.size === 0;
  }

  reset() {
    const rows = this.#declared.map((declared) => {
      const [lamp, state] = [element("i", ""), element("span", "")];
      this.#slots.set(declared.name, { device: new Device(declared), lamp, state });
      return element("li", "", lamp, element("b", "", declared.name), state);
    });
    part("rack").replaceChildren(...rows);
  }

  /** @param {string} name */
  find(name) {
    return this.#slots.get(name.normalize())?.device;
  }

  /** @param {number} now */
  draw(now) {
    for (const { device, lamp, state } of this.#slots.values()) {
      lamp.style.color = css(device.glow(now));
      const text = device.describe(now);
      if (state.textContent !== text) state.textContent = text;
    }
  }
}
