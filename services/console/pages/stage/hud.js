// What is laid over the view. It is all real text, which a screen reader can read.

import { css, element, part, picture } from "./dom.js";
import { drawRadar } from "./radar.js";
import { parseJson } from "./text.js";

const PARTS = [
  "text",
  "title",
  "help",
  "subtitle",
  "panel",
  "image",
  "video",
  "radar",
  "table",
  "clock",
  "crosshair",
  "readouts",
  "buttons",
];
/** A subtitle stays for a second, and as long again as it takes to read. */
const LETTERS_A_SECOND = 15;
const MAX_ROWS = 32;

export class Hud {
  /** @type {Map<string, () => void>} What ends each part's running command. */
  #endings = new Map();
  #assets;

  /** @param {import("./assets.js").Assets} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  clearAll() {
    for (const name of PARTS) this.clear(name);
  }

  /** @param {string} name */
  clear(name) {
    this.#endings.get(name)?.();
    this.#endings.delete(name);
    part(name).replaceChildren();
  }

  /** @param {string} text */
  text(text) {
    this.#fill("text", text ? element("p", "", text) : undefined);
  }

  /** @type {(title: string, below?: string) => void} */
  title(title, below) {
    this.#fill("title", element("h1", "", title), below ? element("p", "", below) : undefined);
  }

  /** @param {string[]} hints In each, what comes before a colon is shown as a key. */
  help(hints) {
    const rows = hints.map((hint) => {
      const [, key, rest] = hint.match(/^([^:]+):\s*(.*)$/) ?? [];
      return key ? element("li", "", element("kbd", "", key), rest) : element("li", "", hint);
    });
    this.#fill("help", ...rows.slice(0, MAX_ROWS));
  }

  /** @type {(label: string, value?: string) => void} With no value, it goes. */
  readout(label, value) {
    const row = this.#row("readouts", label, value === undefined ? undefined : "div");
    row?.replaceChildren(element("dt", "", label), element("dd", "", value));
  }

  /** @type {(label: string, press?: () => void) => void} With nothing to do, it goes. */
  button(label, press) {
    const button = this.#row("buttons", label, press && "button");
    if (!button) return;
    button.textContent = label;
    button.onclick = ({ detail: clicks }) => {
      // After a click the keys are the show's again; someone who tabbed here stays here.
      if (clicks) button.blur();
      press?.();
    };
  }

  /** @type {(text: string, speaker?: string, seconds?: number) => Promise<void>} */
  subtitle(text, speaker, seconds = 1 + text.length / LETTERS_A_SECOND) {
    this.#fill(
      "subtitle",
      text ? element("p", "", speaker ? element("b", "", speaker) : undefined, text) : undefined,
    );
    const timer = setTimeout(() => this.clear("subtitle"), seconds * 1000);
    return new Promise((resolve) =>
      this.#endings.set("subtitle", () => resolve(clearTimeout(timer))),
    );
  }

  /** @type {(title: string, text: string, image?: string) => Promise<void>} */
  async panel(title, text, image) {
    this.#fill("panel", element("h2", "", title), element("p", "", text));
    if (image) await this.#picture("panel", "img", image).ready;
  }

  /**
   * A video's command finishes at its end, and fails if it is cut short.
   * @param {"image" | "video"} name
   * @param {string} asset
   */
  async media(name, asset) {
    this.clear(name);
    const { made, ready } = this.#picture(name, name === "image" ? "img" : "video", asset);
    if (!(made instanceof HTMLVideoElement)) return void (await ready);
    await new Promise((resolve, reject) => {
      this.#endings.set(name, () => (made.pause(), reject(new Interrupted())));
      made.onended = () => (resolve(undefined), this.clear(name));
      // A page that nobody has touched may play only in silence.
      const play = () => made.play().catch(() => Object.assign(made, { muted: true }).play());
      ready.then(() => (made.isConnected ? play() : undefined)).catch(reject);
      made.addEventListener("error", () =>
        reject(new Error(`${asset}: it is missing, or is not a video that this browser plays`)),
      );
    });
  }

  /** @type {(json: string, range?: number) => void} */
  radar(json, range) {
    drawRadar(part("radar"), json, range);
  }

  /** @param {string} text */
  clock(text) {
    this.#fill("clock", element("p", "", text));
  }

  /** @param {string} json A list of rows. */
  table(json) {
    const rows = parseJson(json);
    if (!Array.isArray(rows) || !rows.every(Array.isArray))
      throw new Error("write the table as a list of lists");
    const line = (/** @type {unknown[]} */ row) =>
      element("tr", "", ...row.slice(0, MAX_ROWS).map((cell) => element("td", "", String(cell))));
    this.#fill("table", ...rows.slice(0, MAX_ROWS).map(line));
  }

  crosshair() {
    this.#fill("crosshair", element("i", ""));
  }

  /** @param {number[]} colour */
  flash(colour) {
    part("flash").style.color = css(colour);
    part("flash").animate({ opacity: [1, 0] }, { duration: 500, easing: "ease-out" });
  }

  /** @type {(name: string, ...children: (Node | undefined)[]) => void} */
  #fill(name, ...children) {
    this.clear(name);
    part(name).append(...children.filter((child) => child !== undefined));
  }

  /**
   * A picture that is missing shows as its name.
   * @param {string} name
   * @param {"img" | "video"} tag
   * @param {string} asset
   */
  #picture(name, tag, asset) {
    const shown = picture(tag, this.#assets.url(asset), asset);
    part(name).prepend(shown.made);
    shown.ready.catch(() => shown.made.replaceWith(element("div", "missing", `no ${asset}`)));
    return shown;
  }

  /**
   * Finds or makes the row of a list that has a label; or, with no tag, removes it.
   * @param {string} name
   * @param {string} label
   * @param {"div" | "button" | undefined} tag
   */
  #row(name, label, tag) {
    const rows = /** @type {HTMLElement[]} */ ([...part(name).children]);
    const found = rows.find((row) => row.dataset.label === label);
    if (!tag) return void found?.remove();
    if (found) return found;
    if (rows.length >= MAX_ROWS) throw new Error(`a stage has at most ${MAX_ROWS} ${name}`);
    const row = part(name).appendChild(element(tag, ""));
    row.dataset.label = label;
    return row;
  }
}

/** A command that another has ended. The script hears that it failed, but nothing is wrong. */
export class Interrupted extends Error {
  message = "it was stopped or replaced";
}
