// The order in which holds let commands start. No I/O and no clock.

/** What a queued command is taken to cost in memory, besides its text and words. */
const OVERHEAD_BYTES = 256;

/**
 * @typedef {object} WireCommand
 * @property {{tick: string, index: number}} id
 * @property {string} agent
 * @property {string} kind
 * @property {string} to
 * @property {string} text
 * @property {string[]} words
 * @property {boolean} hold
 * @property {boolean} init
 * @property {number} timeout
 * @property {boolean} report
 */
/** @typedef {{command: WireCommand, turn: number, next?: Entry}} Entry */

/** Gives out commands in the order of the log, passing over those that a hold keeps back. */
export class Schedule {
  queuedBytes = 0;
  #turns = 0;
  /** @type {{next?: Entry}} The queue is a linked list, since commands leave from the middle. */
  #head = {};
  #tail = this.#head;
  /** @type {Set<WireCommand>} The queued commands that the script waits for. */
  #reporting = new Set();
  /** @type {Map<WireCommand, number>} Each with its deadline, in milliseconds. */
  #running = new Map();
  /** @type {Set<string>} The agents that have a running command that holds. */
  #held = new Set();
  /** @type {{next?: Entry}} Up to here, the queued were held when they were last seen. */
  #scanned = this.#head;
  /** The turn of a running `<init>` command that holds: no later turn passes it. */
  #barrier = Infinity;

  /** @param {WireCommand} command */
  add(command) {
    /** @type {Entry} */
    const entry = { command, turn: this.#turns++ };
    this.#tail = this.#tail.next = entry;
    this.queuedBytes += cost(command);
    if (command.report) this.#reporting.add(command);
  }

  /**
   * Starts the first command that may start.
   * @param {number} now
   */
  start(now) {
    for (let entry; (entry = this.#scanned.next); this.#scanned = entry) {
      const { command, turn, next } = entry;
      if (turn > this.#barrier) break;
      const holdsAll = command.init && command.hold;
      if (this.#held.has(command.agent)) {
        if (holdsAll) break;
        continue;
      }
      this.#scanned.next = next;
      if (!next) this.#tail = this.#scanned;
      this.queuedBytes -= cost(command);
      this.#reporting.delete(command);
      this.#running.set(command, now + command.timeout * 1000);
      if (command.hold) this.#held.add(command.agent);
      if (holdsAll) this.#barrier = turn;
      return command;
    }
    return undefined;
  }

  /**
   * Ends a command, and says whether it was running.
   * @param {WireCommand} command
   */
  end(command) {
    if (!this.#running.delete(command)) return false;
    if (command.hold) {
      this.#held.delete(command.agent);
      if (command.init) this.#barrier = Infinity;
      this.#scanned = this.#head;
    }
    return true;
  }

  /** @param {number} now */
  overdue(now) {
    return [...this.#running].filter(([, deadline]) => deadline <= now).map(([command]) => command);
  }

  /**
   * The commands that the script waits for, and that wait behind others. With nothing running it
   * is the caller who is not reading, and they should time out.
   */
  waiting() {
    return this.#running.size ? [...this.#reporting] : [];
  }

  get isDrained() {
    return !this.#head.next;
  }
}

/** @param {WireCommand} command */
function cost(command) {
  return OVERHEAD_BYTES + 2 * command.text.length;
}
