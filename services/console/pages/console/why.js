// Why a command was given: its case, the signal, the sender's case, and so on back to an input.

import { get, reason } from "../common/api.js";
import { $, h, sentence } from "../common/dom.js";
import { sourceLines, tickButton } from "./widgets.js";

/** @type {Record<string, string>} What set off a behaviour that no signal did. */
const BEGINNINGS = {
  trigger: "a trigger’s time had come",
  reflex: "a reflex’s guards held",
  init: "the agent was being set up",
  enter: "the agent entered a state at its start, or by a trigger or a reflex",
  exit: "the agent left a state by a reset, a trigger or a reflex",
};

/** @type {AbortController | undefined} */
let asking;

/**
 * @param {import("./feed.js").Feed} feed
 * @param {number} tick
 * @param {number} index
 * @param {HTMLElement} from Gets the focus back.
 */
export async function explain(feed, tick, index, from) {
  asking?.abort();
  const control = (asking = new AbortController());
  const close = () => {
    control.abort();
    [$("why-box").hidden, $("stream-box").hidden] = [true, false];
    $("stream").scrollTop = $("stream").scrollHeight;
    from.focus();
  };
  $("why-close").onclick = close;
  $("why-box").onkeydown = (event) => void (event.key === "Escape" && close());
  [$("why-box").hidden, $("stream-box").hidden] = [false, true];
  $("why").replaceChildren(h("li", "dim", "Replaying…"));
  $("why").focus();
  try {
    const { links, end } = await get("/v1/console/why", { tick, index }, control.signal);
    const items = links.map((/** @type {any} */ link) => item(feed, link));
    const last = ending(end, links.at(-1));
    $("why").replaceChildren(...items, ...(last ? [h("li", "dim", last)] : []));
  } catch (error) {
    if (!control.signal.aborted) $("why").replaceChildren(h("li", "bad", sentence(reason(error))));
  }
}

/**
 * @param {import("./feed.js").Feed} feed
 * @param {any} link
 */
function item(feed, link) {
  const head = h("div", "", h("span", "", ...title(link)), tickButton(feed, link.tick));
  const wait = (link.tick - (link.sent ?? link.tick)) / feed.about.rate;
  const isDelayed = link.tick - link.sent > 1 && link.sent !== null;
  return h(
    "li",
    link.what,
    head,
    link.text && h("code", "", link.text),
    link.reason && h("p", "dim", `Because of ${link.reason}.`),
    isDelayed && h("p", "dim", `It was set going ${Number(wait.toFixed(2))} s before.`),
    link.source && sourceLines(link.source),
  );
}

/** @param {any} link */
function title({ what, agent, kind, to, sender, from }) {
  const name = (/** @type {string} */ text) => h("b", "", text === "*" ? "everyone" : text);
  if (what === "command") return [name(agent), ` gave this ${kind} command`];
  if (what === "finish") return ["because this command of ", name(agent), " came to its end"];
  if (what === "answer") return ["because ", name(from), " answered a question"];
  if (what === "signal") {
    return ["because ", sender ? name(sender) : "the engine", " signalled ", name(to)];
  }
  const senders = from.map((/** @type {string | null} */ it) => it ?? "a call from outside");
  if (!to) return ["because of an input"];
  return ["because ", name([...new Set(senders)].join(" or ") || "someone"), " signalled ", name(to)];
}

/**
 * @param {string} end
 * @param {any} last
 */
function ending(end, last) {
  if (end === "long") return "The chain goes further back than this.";
  if (end === "lost") return "The journal does not reach further back.";
  const beginning = end === "own" && BEGINNINGS[last.source?.behaviour];
  return beginning ? `because ${beginning}.` : "";
}
