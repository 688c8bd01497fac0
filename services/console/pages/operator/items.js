// The things on an operator's page. Each is built once, and then kept up to date, so that a finger
// or a half-typed hint is never disturbed.

import { post } from "../common/api.js";
import { ask, fill, h, toast, write } from "../common/dom.js";

/**
 * @typedef {object} Item
 * @property {string} kind
 * @property {number} number
 * @property {string} label
 * @property {boolean} enabled
 * @property {string | null} confirm
 * @property {string | null} value
 * @property {string | null} error
 * @property {boolean} alert
 * @property {boolean} solved
 * @property {string[]} presets
 * @property {{text: string, holds: boolean | null}[]} checks
 * @property {{name: string, online: boolean}[]} things
 */

/** @typedef {{element: HTMLElement, update: (item: Item, isLive: boolean) => void}} Widget */

/** A second touch this soon after a press is a slip of the finger. */
const BOUNCE_MS = 400;

/** @type {Set<number>} */
const pressed = new Set();

/**
 * @param {Item} item
 * @param {{text?: string, ticked?: number[]}} [extra]
 * @returns {Promise<boolean>} Whether the show took it.
 */
async function press({ number, label }, extra) {
  if (pressed.has(number)) return false;
  pressed.add(number);
  const sent = await post("/v1/operator", { number, label, ...extra });
  setTimeout(() => pressed.delete(number), BOUNCE_MS);
  if (sent) toast(`${label}: done.`, "good");
  return Boolean(sent);
}

/** @param {Item} item */
async function isConfirmed({ confirm, label }) {
  return !confirm || ask(confirm, label);
}

/** @type {Record<string, (item: Item) => Widget>} */
export const WIDGETS = {
  readout({ label }) {
    const shown = h("b");
    return {
      element: h("p", "readout", h("span", "", label), shown),
      update({ value, error, alert }) {
        write(shown, value || (error ? "?" : "–"));
        shown.title = error ?? "";
        shown.className = `${alert || error ? "bad" : ""} ${(value ?? "").length < 9 ? "short" : ""}`;
      },
    };
  },

  button(item) {
    const button = h("button", "", item.label);
    button.onclick = async () => (await isConfirmed(item)) && press(item);
    return { element: button, update: (now, isLive) => (button.disabled = !isLive || !now.enabled) };
  },

  prompt(item) {
    const id = `prompt-${item.number}`;
    const input = h("input", { id, required: true, maxLength: 1000, autocomplete: "off" });
    const send = h("button", "primary", "Send");
    const preset = (/** @type {string} */ text) =>
      h("button", { type: "button", className: "preset", onclick: () => (input.value = text) }, text);
    const label = h("label", { htmlFor: id }, item.label);
    const form = h("form", "prompt", label, input, send, ...item.presets.map(preset));
    form.onsubmit = async (event) => {
      event.preventDefault();
      if ((await isConfirmed(item)) && (await press(item, { text: input.value }))) input.value = "";
    };
    return { element: form, update: (now, isLive) => (send.disabled = !isLive || !now.enabled) };
  },

  puzzle(item) {
    const [state, button] = [h("span"), h("button", { ariaLabel: `Solve ${item.label}` }, "Solve")];
    const question = item.confirm ?? `Solve “${item.label}” for the visitors?`;
    button.onclick = async () => (await ask(question, "Solve")) && press(item);
    return {
      element: h("div", "puzzle", h("div", "", h("b", "", item.label), state), button),
      update({ solved, enabled }, isLive) {
        write(state, solved ? "Solved" : "Not solved");
        state.className = solved ? "pill good" : "pill dim";
        button.hidden = solved;
        button.disabled = !isLive || !enabled;
      },
    };
  },

  reset(item) {
    const [button, yes] = [h("button", "danger", item.label), h("button", "primary", item.label)];
    /** @type {Set<number>} The lines that have been ticked by hand. */
    const ticked = new Set();
    let { checks } = item;
    const lines = checks.map(({ text }, at) => {
      const [box, note] = [h("input", { type: "checkbox" }), h("small")];
      box.onchange = () => {
        ticked[box.checked ? "add" : "delete"](at);
        draw();
      };
      return { box, note, label: h("label", "check", box, h("span", "", text), note) };
    });
    function draw() {
      checks.forEach(({ holds }, at) => {
        const { box, note } = lines[at];
        box.checked = Boolean(holds) || ticked.has(at);
        write(note, holds === null ? "" : holds ? "The show agrees" : "The show says not yet");
        note.className = holds ? "good" : "warn";
      });
      yes.disabled = !lines.every(({ box }) => box.checked);
    }
    button.onclick = async () => {
      ticked.clear();
      draw();
      const checklist = h("div", "checks", ...lines.map(({ label }) => label));
      if (await ask(item.confirm ?? `${item.label}?`, yes, checklist)) {
        await press(item, { ticked: [...ticked] });
      }
    };
    return {
      element: button,
      update(now, isLive) {
        checks = now.checks;
        button.disabled = !isLive || !now.enabled;
        draw();
      },
    };
  },

  health() {
    const list = h("ul", "health");
    const row = (/** @type {Item["things"][0]} */ { name, online }) =>
      h("li", "", name, h("span", online ? "pill good" : "pill bad", online ? "Online" : "Offline"));
    return { element: list, update: ({ things }) => fill(list, things, () => things.map(row)) };
  },
};
