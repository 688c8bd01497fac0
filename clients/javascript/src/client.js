// The client, as its caller sees it.

import { DisconnectedError } from "./errors.js";
import { PARTS, PoseTable } from "./poses.js";
import { Session } from "./session.js";
import { Socket } from "./socket.js";
import { encode, text, triple } from "./values.js";

/** @typedef {import("./values.js").Value} Value */

/**
 * @typedef {object} Options
 * @property {string} [address] `HOST:PORT`, or a `ws://` or `wss://` URL; or those of an engine
 *   and its standby, with a comma between them. By default, the page's own host; in Node,
 *   `DRAMATURG_CONNECT` from the environment, or else this machine's port 7700.
 * @property {string} [token] The show's token; in Node, by default, `DRAMATURG_TOKEN`.
 * @property {string[]} [kinds] The kinds of command that it takes, such as `gfx`; by default, all.
 * @property {string[]} [groups] The show's own `<client>` overrides these and `kinds`.
 * @property {boolean} [observer] It gets every command, whoever that is for, and the show does not
 *   wait for it.
 * @property {() => unknown} [onReset] Undoes what commands have set up, when the show starts afresh
 *   or the client has to catch up. It is awaited before the next command is given out.
 * @property {number} [timeoutMs] How long to keep trying: ten seconds, unless given.
 */

/**
 * Something that the show wants done. Only the first of `finish`, `fail` and a timeout counts.
 * @typedef {object} Command
 * @property {{tick: number, index: number}} id
 * @property {string} agent
 * @property {string} kind `gfx`, `aud`, `sfx` or another.
 * @property {string} to Its `to=`: a client or a group, or empty if it is for all of its kind.
 * @property {string} text
 * @property {string[]} words The text as its author split it: a name with a space is one word.
 * @property {boolean} hold Its agent's next command waits until it has finished or timed out.
 * @property {number} timeoutMs
 * @property {() => void} finish Says that it has been done.
 * @property {(reason?: unknown) => void} fail Says that it could not be done.
 */

/**
 * Joins a show. From then on the client reconnects by itself, for as long as it takes.
 * @param {string} name Its name in the show. It replaces any client that has the same.
 * @param {Options} options
 * @throws {DisconnectedError} The show was not reached in time.
 * @throws {import("./errors.js").RefusedError} The show will not have this client.
 */
export async function connect(name, options = {}) {
  if (typeof WebSocket === "undefined") {
    throw new Error("there is no WebSocket here: before Node 22, use --experimental-websocket");
  }
  const { kinds = [], groups = [], observer = false, timeoutMs = 10_000 } = options;
  const identity = { name: text(name), kinds: kinds.map(text), groups: groups.map(text), observer };
  const urls = locate("connect", options);
  const session = new Session(urls, identity);
  await session.until(() => session.hasJoined || session.ending, timeoutMs);
  if (session.hasJoined) return new Client(session, options);
  // A WebSocket does not say why it was turned away.
  const advice = "check that it is running, and the token if it has one";
  const why = session.ending?.why;
  session.leave();
  const hosts = urls.map((url) => url.host).join(" or ");
  throw why ?? new DisconnectedError(`cannot reach the show at ${hosts}: ${advice}`);
}

/**
 * @param {string} route
 * @param {Options} options
 */
function locate(route, { address, token }) {
  /** @type {Record<string, string | undefined>} */
  const environment = /** @type {any} */ (globalThis).process?.env ?? {};
  const page = globalThis.location?.origin;
  address ||= page?.startsWith("http") ? page : environment.DRAMATURG_CONNECT || "127.0.0.1:7700";
  token ||= environment.DRAMATURG_TOKEN;
  return address.split(/\s*,\s*/).map((one) => {
    const base = one.includes("://") ? one.replace(/^http/, "ws") : `ws://${one}`;
    const url = new URL(`${base.replace(/\/$/, "")}/v1/${route}`);
    if (token) url.search = `token=${encodeURIComponent(token)}`;
    return url;
  });
}

/** A member of a show, made by {@link connect}. */
export class Client {
  #session;
  #options;
  /** @type {Map<string, {table: PoseTable, socket: Socket}>} By group. */
  #poses = new Map();
  /** @type {Command | undefined} The command that a `for await` loop's body has. */
  #current;

  /**
   * @param {Session} session
   * @param {Options} options
   */
  constructor(session, options) {
    this.#session = session;
    this.#options = options;
    session.onEnd = () => this.#poses.forEach(({ socket }) => socket.close());
  }

  /**
   * The commands, one at a time, until the show ends or the client is closed. Each is finished when
   * the next is asked for, unless the loop's body has failed it.
   * @returns {AsyncGenerator<Command>}
   */
  async *[Symbol.asyncIterator]() {
    for (;;) {
      this.#current?.finish();
      try {
        this.#current = await this.receive();
      } catch (error) {
        const { ending } = this.#session;
        if (ending && error === ending.why && !ending.isFailure) return;
        throw error;
      }
      if (this.#current) yield this.#current;
    }
  }

  /**
   * Starts the next command that no hold keeps back, if there is one in that time. This is for
   * doing several at once: the caller has to finish or fail each.
   * @returns {Promise<Command | undefined>}
   * @throws {DisconnectedError} There will be no more commands.
   */
  async receive(timeoutMs = Infinity) {
    const session = this.#session;
    const deadline = performance.now() + timeoutMs;
    const next = () => {
      if (session.isReset) return "reset";
      if (session.ending) session.timeOutCommands();
      const command = session.schedule.start(performance.now());
      if (!command && session.ending && session.schedule.isDrained) throw session.ending.why;
      return command;
    };
    for (;;) {
      const found = await session.until(next, deadline - performance.now());
      if (found !== "reset") return found && this.#command(found);
      if (session.isReset) {
        session.isReset = false;
        await this.#options.onReset?.();
      }
    }
  }

  /**
   * Sends a signal to an agent, a group or `*`.
   * @param {string} to
   * @param {string} signal
   * @param {...Value} args
   * @returns {Promise<boolean>} Settles when the show has acted on it, and need not be awaited. It
   *   is false if the show's journal is failing, so that a crash would lose the input. It rejects
   *   with `RefusedError`, or with `DisconnectedError` if the client ends first.
   * @throws {import("./errors.js").BacklogError} Too many inputs are waiting.
   */
  send(to, signal, ...args) {
    const values = args.map((arg) => encode(arg));
    return this.#session.submit({ signal: { to: text(to), name: text(signal), args: values } });
  }

  /**
   * Sets an agent's variable, in the manner of {@link send}.
   * @param {string} agent
   * @param {string} variable
   * @param {Value} value
   */
  set(agent, variable, value) {
    const set = { agent: text(agent), variable: text(variable), value: encode(value) };
    return this.#session.submit({ set });
  }

  /**
   * Sets the given parts of an agent's pose, for a tracker: one that is lost is not sent again.
   * @param {string} agent
   * @param {Partial<import("./poses.js").Pose>} pose
   */
  setPose(agent, pose) {
    const parts = Object.entries(pose).map(([part, vector]) => {
      if (PARTS.some((known) => known === part)) return [part, vector && triple(vector)];
      throw new TypeError(`a pose has no ${part}: its parts are ${PARTS.join(", ")}`);
    });
    this.#session.setPose({ agent: text(agent), ...Object.fromEntries(parts) });
  }

  /**
   * Starts to follow the agents' poses, and returns a live view of them, empty at first. A pose is
   * extrapolated to the moment that it is read, by half a second at most.
   * @param {string} group Only its agents are sent. By default, all are.
   * @returns {import("./poses.js").Poses}
   */
  watchPoses(group = "") {
    const watched = this.#poses.get(text(group));
    if (watched) return watched.table;
    const table = new PoseTable();
    if (!this.#session.ending) {
      const urls = locate("poses", this.#options);
      if (group) urls.forEach((url) => url.searchParams.set("group", group));
      const socket = new Socket(urls, { onMessage: ({ frame }) => frame && table.take(frame) });
      this.#poses.set(group, { table, socket });
    }
    return table;
  }

  /** Waits up to that long for the inputs to be acknowledged, and leaves the show. */
  async close(timeoutMs = 5000) {
    this.#current?.finish();
    await this.#session.until(() => this.#session.outbox.isEmpty, timeoutMs);
    this.#session.leave();
  }

  /**
   * @param {import("./schedule.js").WireCommand} command
   * @returns {Command}
   */
  #command(command) {
    const { id, agent, kind, to, text, words, hold, timeout } = command;
    return {
      id: { tick: Number(id.tick), index: id.index },
      agent,
      kind,
      to,
      text,
      words,
      hold,
      timeoutMs: timeout * 1000,
      finish: () => this.#session.endCommand(command, "OUTCOME_OK"),
      fail: (reason = "") => this.#session.endCommand(command, "OUTCOME_FAILED", String(reason)),
    };
  }
}
