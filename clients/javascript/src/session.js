// The client's half of the protocol, across any number of links.

import { DisconnectedError, RefusedError } from "./errors.js";
import { Outbox } from "./outbox.js";
import { Schedule } from "./schedule.js";
import { Socket } from "./socket.js";

/** How often it looks for commands that have timed out or have to wait. */
const BEAT_MS = 50;
/** While commands wait, the show wants to hear so once a second. */
const ALIVE_EVERY_MS = 500;
/** Commands that the caller has not read. Well above what the show keeps, so a catch-up fits. */
const MAX_QUEUED_BYTES = 256 << 20;
/** These keep their messages far below the protocol's limit. */
const [MAX_WAITING, MAX_REASON_CHARS] = [4096, 4096];

/** @typedef {import("./schedule.js").WireCommand} WireCommand */
/**
 * @typedef {object} Batch
 * @property {string} previous
 * @property {string} position
 * @property {boolean} reset
 * @property {WireCommand[]} commands
 */

export class Session {
  outbox = new Outbox();
  schedule = new Schedule();
  hasJoined = false;
  /** The caller has yet to be told of a reset. */
  isReset = false;
  /** @type {{why: Error, isFailure: boolean} | undefined} Set once no link will be opened again. */
  ending;
  onEnd = () => {};
  #position = "";
  /** @type {{last?: WireCommand, time: number}} What the show was last told of waiting commands. */
  #alive = { time: 0 };
  /** @type {Set<() => void>} */
  #waiters = new Set();
  #socket;
  #beat;

  /**
   * @param {URL[]} urls
   * @param {{name: string, kinds: string[], groups: string[], observer: boolean}} identity
   */
  constructor(urls, identity) {
    const instance = Array.from({ length: 3 }, () => Math.random().toString(36).slice(2)).join("");
    this.#socket = new Socket(urls, {
      onOpen: () => {
        const [position, nextInput] = [this.#position, this.outbox.oldest];
        this.#send({ hello: { ...identity, instance, position, nextInput } });
        this.outbox.rewind();
        this.#flush();
      },
      onMessage: (message) => this.#take(message),
    });
    this.#beat = setInterval(() => this.#keepTime(), BEAT_MS);
  }

  /**
   * Waits until the condition gives something, or for that long. It is tried at each change.
   * @template T
   * @param {() => T} condition
   * @param {number} timeoutMs
   * @returns {Promise<T | undefined>}
   */
  async until(condition, timeoutMs) {
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const [result, left] = [condition(), deadline - performance.now()];
      if (result || left <= 0) return result || undefined;
      await new Promise((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          this.#waiters.delete(wake);
          resolve(undefined);
        };
        // Holds go on timing out after the end, when nothing else would wake us.
        const timer = setTimeout(wake, Math.min(left, 250));
        this.#waiters.add(wake);
      });
    }
  }

  /** @param {object} input */
  submit(input) {
    if (this.ending) throw this.ending.why;
    const receipt = this.outbox.add(input);
    this.#flush();
    return receipt;
  }

  /** @param {object} pose */
  setPose(pose) {
    if (this.ending) throw this.ending.why;
    if (!this.#socket.isCongested) this.#send({ input: { pose } });
  }

  /**
   * @param {WireCommand} command
   * @param {"OUTCOME_OK" | "OUTCOME_FAILED" | "OUTCOME_TIMEOUT"} outcome
   */
  endCommand(command, outcome, reason = "") {
    if (!this.schedule.end(command)) return;
    if (command.report && !this.ending) {
      reason = reason.slice(0, MAX_REASON_CHARS).replace(/\p{Surrogate}/gu, "\uFFFD");
      this.submit({ finish: { command: command.id, outcome, reason } });
    }
    this.#notify();
  }

  timeOutCommands() {
    for (const command of this.schedule.overdue(performance.now())) {
      this.endCommand(command, "OUTCOME_TIMEOUT");
    }
  }

  leave() {
    this.#send({ leave: {} });
    this.schedule = new Schedule();
    this.#end(new DisconnectedError("the client is closed"), false);
  }

  /** @param {any} message */
  #take({ welcome, batch, ack, refusal, goodbye }) {
    if (welcome) this.hasJoined = true;
    if (batch) this.#takeBatch(batch);
    if (refusal) this.outbox.refuse(refusal);
    if (ack) this.outbox.acknowledge(ack);
    if (goodbye) this.#takeGoodbye(goodbye);
    this.#flush();
    this.#notify();
  }

  /** @param {Batch} batch */
  #takeBatch({ previous, position, reset, commands }) {
    if (previous !== this.#position) return this.#socket.reopen();
    this.#position = position;
    if (reset) {
      this.schedule = new Schedule();
      this.isReset = true;
    }
    for (const command of commands) this.schedule.add(command);
    if (this.schedule.queuedBytes > MAX_QUEUED_BYTES) {
      console.warn("dramaturg: too many commands are unread: dropping them, and joining afresh");
      this.schedule = new Schedule();
      this.#position = "";
      this.#socket.reopen();
    }
  }

  /** @param {{reason: string, text: string}} goodbye */
  #takeGoodbye({ reason, text }) {
    switch (reason) {
      case "GOODBYE_REASON_REFUSED":
        return this.#end(new RefusedError(text), true);
      case "GOODBYE_REASON_REPLACED":
        return this.#end(new DisconnectedError(text), true);
      case "GOODBYE_REASON_ENDED":
        return this.#end(new DisconnectedError("the show has ended"), false);
      default:
        return this.#socket.reopen();
    }
  }

  #keepTime() {
    this.timeOutCommands();
    const [waiting, time] = [this.schedule.waiting().slice(0, MAX_WAITING), performance.now()];
    const last = waiting.at(-1);
    if (last && (last !== this.#alive.last || time - this.#alive.time >= ALIVE_EVERY_MS)) {
      this.#alive = { last, time };
      this.#send({ alive: { waiting: waiting.map((command) => command.id) } });
    }
  }

  /**
   * @param {Error} why
   * @param {boolean} isFailure
   */
  #end(why, isFailure) {
    this.ending ??= { why, isFailure };
    clearInterval(this.#beat);
    this.#socket.close();
    this.outbox.abandon(why);
    this.onEnd();
    this.#notify();
  }

  /** What is taken while the socket is not open is lost, and sent again when it opens. */
  #flush() {
    for (const json of this.outbox.take()) this.#socket.send(json);
  }

  /** @param {object} message */
  #send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  #notify() {
    for (const wake of this.#waiters) wake();
  }
}
