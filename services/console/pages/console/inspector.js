// One agent in full, with variables that can be edited.

import { $, fill, h, toast, write } from "../common/dom.js";

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {string} type
 * @property {string} value
 * @property {boolean} pose
 * @property {boolean} persist
 * @property {boolean} whole It has not been cut short.
 */

/**
 * Changing numbers are easier to read with few digits. A field that has the focus has them all.
 * @param {Variable} variable
 */
function brief({ type, value }) {
  if (type !== "number" && type !== "vector") return value;
  const round = (/** @type {number} */ n) => (Math.abs(n) < 1 ? n.toPrecision(3) : n.toFixed(2));
  const parts = value.split(" ").map(Number);
  return parts.map((n) => Number(type === "vector" ? n.toFixed(1) : round(n))).join(" ");
}

/**
 * @param {import("./feed.js").Feed} feed
 * @param {(agent: string, signal: string, args: number) => void} prepare
 */
export function inspector(feed, prepare) {
  /** @type {Variable[]} */
  let variables = [];
  /** @type {Map<string, HTMLInputElement>} */
  const inputs = new Map();
  $("unchoose").onclick = () => feed.choose(undefined);

  /**
   * @param {string} agent
   * @param {Variable} variable
   */
  function field(agent, { name, type, persist }) {
    const input = h("input", { spellcheck: false, autocomplete: "off" });
    const restore = () => {
      input.value = variables.find((it) => it.name === name)?.value ?? "";
      input.select();
    };
    input.onfocus = restore;
    input.onkeydown = async ({ key }) => {
      if (key === "Escape") restore();
      if (key !== "Enter" || input.readOnly) return;
      const set = { agent, variable: name, value: input.value, text: type === "text" };
      if ((await feed.send({ set }))?.tick) toast(`${agent}.${name} has been set.`, "good");
    };
    inputs.set(name, input);
    const title = `${name}: ${type}${persist ? ", persistent" : ""}. Enter sets it.`;
    return h("label", { title }, h("span", "", name), input);
  }

  /**
   * @param {string} title
   * @param {HTMLElement[]} items
   */
  const part = (title, items) => (items.length ? [h("h3", "", title), ...items] : []);
  const chips = (/** @type {HTMLElement[]} */ all) => (all.length ? [h("p", "chips", ...all)] : []);

  return {
    wants: () => ({ agent: feed.agent }),

    /** @param {import("./feed.js").Frame} frame */
    draw({ state: { agent } }) {
      const { name = feed.agent ?? "", states = [], groups = [], signals = [] } = agent ?? {};
      variables = agent?.variables ?? [];
      write($("agent-name"), name);

      const tag = (/** @type {string} */ it) => h("span", it === agent.state ? "tag now" : "tag", it);
      const about = [agent?.type, groups.length && `in ${groups.join(", ")}`].filter(Boolean);
      fill($("agent-about"), [agent?.state, states, about, !agent], () => [
        !agent && h("p", "dim", "It is not alive at this tick."),
        about.length > 0 && h("p", "dim", about.join(" · ")),
        ...chips(states.map(tag)),
      ]);

      const fields = (/** @type {boolean} */ pose) =>
        variables.filter((it) => it.pose === pose).map((it) => field(name, it));
      fill($("variables"), [name, variables.map((it) => [it.name, it.type])], () => {
        inputs.clear();
        return [...part("Variables", fields(false)), ...part("Pose", fields(true))];
      });
      for (const variable of variables) {
        const input = /** @type {HTMLInputElement} */ (inputs.get(variable.name));
        // A field of one line would lose a text's line breaks.
        input.readOnly = !feed.mayEdit || !variable.whole || /[\r\n]/.test(variable.value);
        if (document.activeElement !== input) input.value = brief(variable);
      }

      const button = (/** @type {[string, number]} */ [signal, count]) =>
        h("button", { onclick: () => prepare(name, signal, count), disabled: !feed.mayEdit }, signal);
      fill($("signals"), [name, signals, feed.mayEdit], () =>
        part("Signals that it takes", chips(signals.map(button))),
      );
    },
  };
}
