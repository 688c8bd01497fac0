// Numbered inputs, kept until the show acknowledges them. No I/O and no clock.

import { BacklogError, RefusedError } from "./errors.js";

/** The protocol's limit on a message. */
const MAX_MESSAGE_BYTES = 1 << 20;
/** What may wait here, as when the show is paused or away. */
const [MAX_KEPT, MAX_KEPT_BYTES] = [16384, 16 << 20];
/** What may be on its way at once: well within what the show lets wait for a tick. */
const [MAX_SENT, MAX_SENT_BYTES] = [1024, 2 << 20];

/**
 * @typedef {object} Kept
 * @property {string} json
 * @property {number} size
 * @property {string} [refusal]
 * @property {(isJournaled: boolean) => void} resolve
 * @property {(error: Error) => void} reject
 */

export class Outbox {
  /** The number of the first input that has no acknowledgement. */
  oldest = 1;
  /** @type {Kept[]} */
  #kept = [];
  #bytes = 0;
  #sent = 0;
  #sentBytes = 0;
  #lastRefusal = "";

  get isEmpty() {
    return this.#kept.length === 0;
  }

  /**
   * @param {object} input
   * @returns {Promise<boolean>}
   */
  add(input) {
    const json = JSON.stringify({ input: { number: this.oldest + this.#kept.length, ...input } });
    const size = new TextEncoder().encode(json).length;
    if (size > MAX_MESSAGE_BYTES) {
      throw new RangeError(`an input of ${size} bytes is over the limit of ${MAX_MESSAGE_BYTES}`);
    }
    // The end of a command is always taken: there are no more of those than of commands.
    const isFull = this.#kept.length >= MAX_KEPT || this.#bytes + size > MAX_KEPT_BYTES;
    if (isFull && !("finish" in input)) {
      throw new BacklogError(`${this.#kept.length} inputs are already waiting for the show`);
    }
    this.#bytes += size;
    const receipt = new Promise((resolve, reject) => {
      this.#kept.push({ json, size, resolve, reject });
    });
    // A caller need not wait for a receipt, and then its rejection must not end the process.
    receipt.catch(() => {});
    return receipt;
  }

  /** The messages to send now. */
  *take() {
    for (let kept; (kept = this.#kept[this.#sent]); ) {
      if (this.#sent === MAX_SENT || this.#sentBytes + kept.size > MAX_SENT_BYTES) return;
      this.#sent += 1;
      this.#sentBytes += kept.size;
      yield kept.json;
    }
  }

  /** Makes all that is kept due to be sent again. */
  rewind() {
    this.#sent = this.#sentBytes = 0;
  }

  /** @param {{number: string, reason: string}} refusal */
  refuse({ number, reason }) {
    // A tracker with the wrong agent's name is refused many times a second.
    if (reason !== this.#lastRefusal) console.warn("dramaturg: the show refused an input:", reason);
    this.#lastRefusal = reason;
    const kept = this.#kept[Number(number) - this.oldest];
    if (kept) kept.refusal = reason;
  }

  /** @param {{number: string, unjournaled: boolean}} ack */
  acknowledge({ number, unjournaled }) {
    for (const kept of this.#kept.splice(0, Number(number) - this.oldest + 1)) {
      this.oldest += 1;
      this.#bytes -= kept.size;
      if (this.#sent > 0) {
        this.#sent -= 1;
        this.#sentBytes -= kept.size;
      }
      if (kept.refusal === undefined) kept.resolve(!unjournaled);
      else kept.reject(new RefusedError(kept.refusal));
    }
  }

  /** @param {Error} error */
  abandon(error) {
    if (this.isEmpty) return;
    console.warn(`dramaturg: ${this.#kept.length} inputs were never acknowledged:`, error.message);
    for (const kept of this.#kept.splice(0)) kept.reject(error);
  }
}
