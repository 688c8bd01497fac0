// Authoring by example: give an input and fire the cues that should answer it, or drag an agent on
// the floor, and get the XML that does the same.

import { post } from "../common/api.js";
import { $, fill, h, toast, write } from "../common/dom.js";
import { card, list } from "./widgets.js";

/** @typedef {{kind: string, to: string, text: string}} Cue */
/** @typedef {{tick: number, args: string[], cues: (Cue & {tick: number})[]}} Take */

/**
 * @param {string} ariaLabel
 * @param {string} placeholder
 */
const field = (ariaLabel, placeholder) => h("input", { ariaLabel, placeholder, spellcheck: false });

/** @param {import("./feed.js").Feed} feed */
export function record(feed) {
  /** @type {Take[]} */
  let takes = [];
  /** @type {Take | undefined} */
  let rolling;
  /** Whom the takes' signal is for, and what a guard should read if it can. */
  let subject = { agent: "", signal: "", prefer: "" };

  const kind = h("select", { ariaLabel: "The cue’s kind" });
  kind.append(...["sfx", "gfx", "aud"].map((it) => h("option", "", it)));
  const [client, text] = [field("The cue’s client", "to all"), field("The cue", "lamp fade 50% 2s")];
  const [pads, cueForm] = [h("p", "chips"), h("form", "", kind, client, text, h("button", "", "Add"))];
  const [agent, signal] = [field("The input’s agent", "agent"), field("The input", "SIGNAL")];
  const args = field("The input’s arguments", "arguments, with ; between");
  const roll = h("button", "primary", "Begin a take");
  const [takeForm, takeList] = [h("form", "", agent, signal, args, roll), h("div")];
  const [home, code, others] = [h("span", "dim"), h("code"), h("p", "chips")];
  const copy = h("button", "", "Copy");
  const result = card("XML", h("header", "", home, copy), h("pre", { tabIndex: 0 }, code), others);
  const guide = "Prepare the cues. Then begin a take, which sends the input, and fire them in time.";
  const more = "Answer differently in other takes, and the guard that tells them apart is found.";
  const byHand = h("p", "dim", "For a path, press “Record a path” on the Floor and drag an agent.");
  const cards = [
    card("1 · Cues", h("p", "dim", guide), cueForm, pads),
    card("2 · Takes", h("p", "dim", more), takeForm, takeList),
  ];
  const denied = h("p", "empty", "Recording takes an author, and the present.");
  $("record").append(denied, ...cards, result, byHand);
  agent.setAttribute("list", "addresses");
  client.setAttribute("list", "client-names");
  client.style.flexGrow = "0";
  text.required = signal.required = result.hidden = true;

  /**
   * @param {string} whose
   * @param {object} recording
   */
  async function compose(whose, recording) {
    const written = await post("/v1/console/example", recording);
    result.hidden = !written;
    if (!written) return;
    write(home, `This goes inside the <agent> of ${whose}.`);
    write(code, written.xml);
    const choice = (/** @type {string[]} */ [guard, reads]) => {
      const onclick = () => {
        subject.prefer = reads;
        composeAction();
      };
      return h("button", { onclick }, h("code", "", guard));
    };
    others.replaceChildren(h("span", "dim", "These would fit too:"), ...written.alternatives.map(choice));
    others.hidden = !written.alternatives.length;
    result.scrollIntoView({ block: "nearest" });
  }

  async function composeAction() {
    result.hidden ||= !takes.some(({ cues }) => cues.length);
    if (takes.some(({ cues }) => cues.length)) await compose(subject.agent, { action: { ...subject, takes } });
  }

  /** @param {Cue} cue */
  async function fire(cue) {
    const take = rolling;
    const sent = await feed.send({ command: cue });
    if (!take || typeof sent?.tick !== "number") return;
    take.cues = [...take.cues, { ...cue, tick: sent.tick }].sort((a, b) => a.tick - b.tick);
    if (take !== rolling) await composeAction();
  }

  cueForm.onsubmit = (event) => {
    event.preventDefault();
    const cue = { kind: kind.value, to: client.value.trim(), text: text.value.trim() };
    const pad = h("button", { className: "pad", onclick: () => fire(cue) }, cue.text);
    pad.dataset.kind = cue.kind;
    pads.append(pad);
    text.value = "";
  };

  takeForm.onsubmit = async (event) => {
    event.preventDefault();
    if (rolling) {
      rolling = undefined;
      return composeAction();
    }
    if (feed.frame?.status.phase !== "running") return toast("A take needs a running show.", "bad");
    const [to, name] = [agent.value.trim() || "SYSTEM", signal.value.trim()];
    const values = args.value.trim() ? args.value.split(";").map((it) => it.trim()) : [];
    const sent = await feed.send({ signal: { to, name, args: values } });
    if (typeof sent?.tick !== "number") return;
    if (to !== subject.agent || name !== subject.signal) {
      [takes, subject] = [[], { agent: to, signal: name, prefer: "" }];
    }
    takes.push((rolling = { tick: sent.tick, args: values, cues: [] }));
  };

  copy.onclick = () => {
    getSelection()?.selectAllChildren(code);
    // Only a secure page has the clipboard. On any other, the text is left selected.
    navigator.clipboard?.writeText(code.textContent ?? "").then(() => toast("Copied.", "good"), Boolean);
  };

  /**
   * @param {Take} take
   * @param {number} at
   */
  function takeRow(take, at) {
    const seconds = (/** @type {number} */ tick) => ((tick - take.tick) / feed.about.rate).toFixed(1);
    const cues = take.cues.map(({ tick, text }) => h("span", "tag", `${seconds(tick)} s  ${text}`));
    const input = h("code", "", [subject.signal, ...take.args].join(" "));
    const onclick = () => {
      takes = takes.filter((it) => it !== take);
      composeAction();
    };
    const drop = h("button", { className: "quiet", ariaLabel: `Drop take ${at + 1}`, onclick }, "✕");
    const end = take === rolling ? h("span", "pill bad", "Recording") : drop;
    return [h("span", "chips", h("b", "", String(at + 1)), input, ...cues), end];
  }

  return {
    draw() {
      denied.hidden = feed.mayEdit;
      for (const part of [...cards, byHand]) part.hidden = !feed.mayEdit;
      write(roll, rolling ? "End the take" : "Begin a take");
      roll.className = rolling ? "recording" : "primary";
      fill(takeList, [takes, rolling], () => [list("None yet.", takes.map(takeRow))]);
    },

    /**
     * @param {string} agent
     * @param {number[][]} samples
     */
    async takePath(agent, samples) {
      location.hash = "record";
      await compose(agent, { path: { agent, signal: "GO", samples } });
    },
  };
}
