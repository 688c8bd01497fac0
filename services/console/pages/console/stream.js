// What the show says, as it says it.

import { $, fill, h, write } from "../common/dom.js";
import { explain } from "./why.js";

const MAX_ROWS = 150;

/** @typedef {import("./feed.js").Line} Line */

/** @param {import("./feed.js").Feed} feed */
export function stream(feed) {
  const [list, filter] = [$("stream"), $("filter", HTMLInputElement)];
  /** @type {Set<string>} */
  const muted = new Set();
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  /** @type {number | undefined} The past tick that the rows are of. */
  let drawnAt;

  /** @param {Line} line */
  function row(line) {
    const { tick, agent, kind, to, text, index } = line;
    const whose = h("span", "dim", to ? `${agent} → ${to}` : agent);
    const parts = [h("b", "", kind), whose, h("span", "dim", String(tick)), h("code", "", text)];
    const button = h("button", { className: "line", tabIndex: -1 }, ...parts);
    button.dataset.kind = kind;
    button.onclick = () => (index === null ? feed.seek(tick) : explain(feed, tick, index, button));
    return h("li", "", button);
  }

  /** @param {string} kind */
  function chip(kind) {
    const button = h("button", { ariaPressed: String(!muted.has(kind)) }, kind);
    button.dataset.kind = kind;
    button.onclick = () => {
      if (!muted.delete(kind)) muted.add(kind);
      button.ariaPressed = String(!muted.has(kind));
      redraw();
    };
    return button;
  }

  function redraw() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (/** @type {Line} */ { kind, agent, to, text }) => {
      const all = words.length ? `${kind} ${agent} ${to} ${text}`.toLowerCase() : "";
      const has = (/** @type {string} */ word) =>
        /^-./.test(word) ? !all.includes(word.slice(1)) : all.includes(word);
      return !muted.has(kind) && words.every(has);
    };
    const lines = feed.linesSoFar;
    const kinds = [...new Set([...lines.map((line) => line.kind), ...muted])].sort();
    fill($("kinds"), kinds, () => kinds.map(chip));

    const before = rows;
    rows = new Map();
    for (const line of lines.filter(fits).slice(-MAX_ROWS)) {
      const key = `${line.serial} ${line.tick} ${line.index} ${line.agent} ${line.text}`;
      rows.set(key, before.get(key) ?? row(line));
    }
    for (const [key, old] of before) if (!rows.has(key)) old.remove();
    let [next, hasGrown] = [list.firstElementChild, false];
    for (const item of rows.values()) {
      if (item === next) next = item.nextElementSibling;
      else hasGrown = Boolean(list.insertBefore(item, next));
    }
    if (hasGrown || before.size !== rows.size) list.scrollTop = list.scrollHeight;
  }

  filter.oninput = redraw;
  list.tabIndex = 0;
  list.onkeydown = (event) => {
    const here = document.activeElement?.closest("li");
    const up = here ? here.previousElementSibling : list.lastElementChild;
    const to = { ArrowUp: up, ArrowDown: here?.nextElementSibling }[event.key];
    if (!to) return;
    event.preventDefault();
    to.querySelector("button")?.focus();
  };

  return {
    /** @param {import("./feed.js").Frame} frame */
    draw({ past, state }) {
      if ($("stream-box").hidden) return;
      // A line that is moving cannot be read, or clicked.
      const at = past ? state.ticks : undefined;
      const isScrolled = list.scrollHeight - list.scrollTop - list.clientHeight > 30;
      const isPointedAt = list.matches(":hover, :has(:focus-visible)") && rows.size > 0;
      const isHeld = at === drawnAt && (isScrolled || isPointedAt);
      if (!isHeld) redraw();
      drawnAt = at;
      const hint = rows.size ? "Click a command to see why it happened." : "Nothing to show.";
      const held = isScrolled ? "Held: scroll to the end to go on." : "Held while you are in it.";
      write($("stream-note"), isHeld ? held : hint);
    },
  };
}
