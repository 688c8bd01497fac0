// The form that sends a signal to agents, or a command to clients.

import { $, fill, h, toast } from "../common/dom.js";

/**
 * Gives a form a field for each of a signal's arguments, and keeps what is in those that it has.
 * @param {HTMLElement} box
 * @param {number} count
 */
export function fitArguments(box, count) {
  while (box.children.length > count) box.lastElementChild?.remove();
  for (let number = box.children.length + 1; number <= count; number++) {
    const names = { ariaLabel: `Argument ${number}`, placeholder: `arg ${number}` };
    box.append(h("input", { ...names, spellcheck: false }));
  }
}

/** @param {import("./feed.js").Feed} feed */
export function sender(feed) {
  const [to, text] = [$("send-to", HTMLInputElement), $("send-text", HTMLInputElement)];
  const [kind, args] = [$("send-kind", HTMLSelectElement), $("send-args")];

  function fit() {
    const isSignal = !kind.value;
    to.placeholder = isSignal ? "to SYSTEM" : `to every ${kind.value} client`;
    text.placeholder = isSignal ? "SIGNAL" : "command";
    to.setAttribute("list", isSignal ? "addresses" : "client-names");
    text.setAttribute("list", isSignal ? "signal-names" : "");
    const signal = feed.programme.signals.find(([name]) => name === text.value.trim());
    fitArguments(args, isSignal ? (signal?.[1] ?? 0) : 0);
  }

  kind.onchange = () => {
    to.value = text.value = "";
    fit();
  };
  text.oninput = fit;
  $("send").onsubmit = async (event) => {
    event.preventDefault();
    const [whom, what] = [to.value.trim(), text.value.trim()];
    const values = [...args.querySelectorAll("input")].map((input) => input.value);
    const order = kind.value
      ? { command: { kind: kind.value, to: whom, text: what } }
      : { signal: { to: whom, name: what, args: values } };
    const sent = await feed.send(order);
    if (typeof sent?.tick !== "number") return;
    const isHeard = kind.value || feed.programme.signals.some(([name]) => name === what);
    if (isHeard || feed.programme.story) toast(`Sent, in tick ${sent.tick}.`, "good");
    else toast(`Sent, but no action takes ${what}.`, "warn");
  };
  fit();

  /**
   * @param {string} id
   * @param {string[]} values
   */
  function suggest(id, values) {
    fill($(id), values, () => [...new Set(values)].map((value) => h("option", { value })));
  }

  return {
    /** @param {import("./feed.js").Frame} frame */
    draw({ status }) {
      const { addresses, signals, clients } = feed.programme;
      $("send-fields", HTMLFieldSetElement).disabled = feed.about.role !== "author";
      const declared = clients.flatMap(({ name, groups }) => [name, ...groups]);
      suggest("addresses", addresses);
      suggest("signal-names", [...new Map(signals).keys()]);
      suggest("client-names", [...declared, ...status.clients.map(({ name }) => name)]);
      for (const own of clients.flatMap(({ kinds }) => kinds)) {
        if ([...kind.options].some(({ value }) => value === own)) continue;
        kind.append(h("option", { value: own }, `${own} command`));
      }
    },

    /**
     * Fills the form in, for the user to finish.
     * @param {string} agent
     * @param {string} signal
     * @param {number} count
     */
    prepare(agent, signal, count) {
      [kind.value, to.value, text.value] = ["", agent, signal];
      fit();
      fitArguments(args, count);
      (args.querySelector("input") ?? text).focus();
    },
  };
}
