// Asks the server for frames, one at a time, for ever. So a slow page or network gets fewer frames
// and builds no backlog, and a lost connection needs only the next request to mend it.

import { Refusal, get, post, reason } from "../common/api.js";
import { toast } from "../common/dom.js";

/** Between frames: of a running show, of anything else, in a hidden tab, and after a failure. */
const [BUSY_MS, CALM_MS, HIDDEN_MS, RETRY_MS] = [80, 300, 2000, 500];
/** A seek that is no longer wanted is given this long, so that a drag shows what it passes. */
const STALE_SEEK_MS = 150;
/** Of each kind of line, so that a flood of one does not push out the rest. */
const KEPT_LINES = 1000;

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {number} line
 * @property {[number, string][]} lines
 * @property {string} [behaviour]
 * @property {string | null} [calledFrom]
 */

/**
 * @typedef {object} Line
 * @property {number} serial 0 for one that is from the journal.
 * @property {number} tick
 * @property {string} agent
 * @property {string} kind
 * @property {string} to
 * @property {string} text
 * @property {number | null} index A command has one.
 * @property {Source | null} source
 */

/**
 * @typedef {object} Frame
 * @property {import("../common/api.js").Status} status The present's, even in the past.
 * @property {Line[]} lines Those that are new.
 * @property {{ticks: number, seconds: number, living: number} & Record<string, any>} state
 * @property {{tick: number, time: number, diverged: number | null, lines: Line[]} | null} past
 *   Its tick is the one that was asked for.
 */

/**
 * @typedef {object} Programme
 * @property {string[]} addresses
 * @property {[string, number][]} signals Each with how many arguments it takes.
 * @property {{name: string, kinds: string[], groups: string[], required: boolean}[]} clients
 * @property {{name: string, protocol: string, bridge: string}[]} devices
 * @property {boolean} story
 */

/**
 * A part of the page.
 * @typedef {object} Part
 * @property {() => Record<string, string | number | undefined>} [wants] What to ask for.
 * @property {(frame: Frame) => void} draw
 */

export class Feed {
  /** @type {import("../common/api.js").About} */
  about = { name: "", rate: 60, role: "viewer", console: true, operator: false, pages: false };
  /** @type {Programme} */
  programme = { addresses: [], signals: [], clients: [], devices: [], story: false };
  /** @type {number | undefined} The tick that is being looked at, unless that is the present. */
  tick;
  /** @type {string | undefined} The agent that is being looked at. */
  agent;
  /** @type {Line[]} What the show has said lately, in order. */
  lines = [];
  /** @type {Frame | undefined} */
  frame;
  /** Called when `tick` has changed. */
  onSeek = () => {};
  #wake = () => {};
  #isStale = false;
  /** @type {{tick: number, began: number, control: AbortController} | undefined} */
  #seeking;
  #serial = 0;

  /** Whether the user can change the show just now. */
  get mayEdit() {
    return this.about.role === "author" && this.tick === undefined;
  }

  /** The lines up to the tick that is being looked at. */
  get linesSoFar() {
    const { past, state } = this.frame ?? {};
    if (!past || !state) return this.lines;
    const key = (/** @type {Line} */ it) => `${it.tick} ${it.index ?? `${it.agent} ${it.text}`}`;
    const replayed = new Set(past.lines.map(key));
    const heard = this.lines.filter((it) => it.tick < state.ticks && !replayed.has(key(it)));
    return [...heard, ...past.lines].sort((a, b) => a.tick - b.tick);
  }

  /** Asks for a frame without the usual rest. */
  refresh() {
    this.#isStale = true;
    this.#wake();
  }

  /** @param {number | undefined} tick */
  seek(tick) {
    this.tick = tick;
    const seeking = this.#seeking;
    if (seeking) {
      const giveUp = () => seeking.tick !== this.tick && seeking.control.abort();
      setTimeout(giveUp, seeking.began + STALE_SEEK_MS - performance.now());
    }
    this.onSeek();
    this.refresh();
  }

  /** @param {string | undefined} agent */
  choose(agent) {
    this.agent = agent;
    this.refresh();
  }

  /**
   * Sends an input.
   * @param {object} order
   * @returns {Promise<{tick: number | null} | undefined>} Nothing if it was refused.
   */
  async send(order) {
    const sent = await post("/v1/console/send", order);
    if (sent?.tick === null) toast("It waits for the show’s next tick.", "warn");
    this.refresh();
    return sent;
  }

  /**
   * @param {() => Part[]} parts Those that are on show.
   * @param {(why: string) => void} onLost
   */
  async run(parts, onLost) {
    for (;;) {
      this.#isStale = false;
      let rest = RETRY_MS;
      try {
        const drawing = parts();
        const frame = await this.#fetch(drawing);
        drawing.forEach((part) => part.draw(frame));
        rest = frame.status.phase === "running" && !frame.past ? BUSY_MS : CALM_MS;
      } catch (error) {
        this.#recover(error, onLost);
      }
      this.#seeking = undefined;
      if (this.#isStale) continue;
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        setTimeout(this.#wake, document.hidden ? HIDDEN_MS : rest);
      });
    }
  }

  /**
   * @param {unknown} error
   * @param {(why: string) => void} onLost
   */
  #recover(error, onLost) {
    if (!(error instanceof Refusal)) return reportError(error);
    if (this.#seeking?.control.signal.aborted) return;
    if (!this.#seeking || error.status !== 404) return onLost(reason(error));
    toast(error.message, "bad");
    this.seek(undefined);
  }

  /** @param {Part[]} parts */
  async #fetch(parts) {
    const [tick, before] = [this.tick, this.frame?.status];
    const wanted = Object.assign({}, ...parts.map((part) => part.wants?.()));
    const query = { ...wanted, tick, after: this.#serial, process: before?.process };
    if (tick !== undefined) {
      this.#seeking = { tick, began: performance.now(), control: new AbortController() };
    }
    /** @type {Frame} */
    const frame = await get("/v1/console/frame", query, this.#seeking?.control.signal);
    if (frame.past && tick !== undefined) frame.past.tick = tick;
    if (frame.status.show !== before?.show || frame.status.process !== before.process) {
      const both = [get("/v1/show.json"), get("/v1/console/programme")];
      [this.about, this.programme] = await Promise.all(both);
    }
    if (frame.status.process !== before?.process) {
      // After a crash, ticks that were not yet in the journal come again.
      this.lines = this.lines.filter((line) => line.tick < frame.status.ticks);
      this.#serial = 0;
    }
    this.#keep(frame.lines);
    return (this.frame = frame);
  }

  /** @param {Line[]} lines */
  #keep(lines) {
    if (!lines.length) return;
    this.#serial = lines[lines.length - 1].serial;
    /** @type {Map<string, number>} */
    const counts = new Map();
    const fits = (/** @type {Line} */ { kind }) => {
      const count = (counts.get(kind) ?? 0) + 1;
      counts.set(kind, count);
      return count <= KEPT_LINES;
    };
    this.lines = [...this.lines, ...lines].reverse().filter(fits).reverse();
  }
}
