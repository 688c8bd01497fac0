// The server's routes. A cookie carries the token, if the show has one.

import { toast } from "./dom.js";

/** A connection can die without a word. The server gives a show ten seconds to answer. */
const PATIENCE_MS = 15_000;

/**
 * @typedef {object} About
 * @property {string} name
 * @property {number} rate
 * @property {"viewer" | "operator" | "author"} role
 * @property {boolean} console
 * @property {boolean} operator
 * @property {boolean} pages
 */

/**
 * @typedef {object} Status
 * @property {"waiting" | "running" | "paused" | "stopped"} phase
 * @property {number} ticks The number of the next tick.
 * @property {string} process
 * @property {string} show Changes with each edit.
 * @property {{name: string, observer: boolean, held: boolean}[]} clients
 * @property {string[]} devices Those that are online.
 * @property {string[]} waitingFor
 * @property {string} journalAlarm
 * @property {number} slippedTicks
 * @property {[number, number]} load How many ticks have run, and the seconds that they took.
 */

/** The server's "no", or, with a status of 0, no answer at all. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function call(path, options) {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
    if (response.ok) return await response.json();
    throw new Refusal(response.status, await response.text());
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0, "the show cannot be reached");
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} query
 * @param {AbortSignal} [signal] With one, it waits for as long as it takes.
 */
export function get(path, query = {}, signal) {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
  return call(`${path}?${search}`, signal ? { signal } : {});
}

/**
 * Gives the answer or, having told the user why there is none, nothing.
 * @param {string} path
 * @param {unknown} body
 */
export async function post(path, body) {
  try {
    return await call(path, { method: "POST", body: JSON.stringify(body) });
  } catch (error) {
    toast(reason(error), "bad");
  }
}

/**
 * What a refusal says. Any other error is a bug, and is thrown on.
 * @param {unknown} error
 */
export function reason(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.status === 401 ? "this token is no longer good: reload to sign in" : error.message;
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
