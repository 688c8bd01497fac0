// The list of agents. The server searches it, and sends only the rows that are in sight.

import { $, fill, h, write } from "../common/dom.js";

const ROW_PX = 34;
/** Rows beyond each edge, so that scrolling shows no gap while the next frame comes. */
const SPARE_ROWS = 20;

/** @typedef {{name: string, state: string | null, location: string, variables: string[][]}} Row */

/** @param {import("./feed.js").Feed} feed */
export function agents(feed) {
  const [box, rows, search] = [$("roster"), $("rows"), $("search", HTMLInputElement)];
  /** @type {Row[]} */
  let shown = [];

  search.oninput = () => {
    box.scrollTop = 0;
    feed.refresh();
  };
  box.onscroll = () => feed.refresh();
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const here = shown.findIndex(({ name }) => name === feed.agent);
    const items = /** @type {HTMLElement[]} */ ([...rows.children]);
    const next = here < 0 ? items.findIndex((it) => it.offsetTop >= box.scrollTop) : here + step;
    if (!shown[next]) return;
    feed.choose(shown[next].name);
    items[next].scrollIntoView({ block: "nearest" });
  };

  /** @param {number} at */
  function newRow(at) {
    const cells = [h("b"), h("span", "good"), h("code")];
    const row = h("div", { className: "agent", role: "option", id: `row-${at}` }, ...cells);
    row.onclick = () => feed.choose(shown[at].name);
    return row;
  }

  return {
    wants: () => ({
      search: search.value,
      from: Math.max(0, Math.floor(box.scrollTop / ROW_PX) - SPARE_ROWS),
      count: Math.ceil(box.clientHeight / ROW_PX) + 2 * SPARE_ROWS,
    }),

    /** @param {import("./feed.js").Frame} frame */
    draw({ state: { roster, living } }) {
      shown = roster.rows;
      const [found, all] = [roster.found, living].map((count) => count.toLocaleString());
      write($("found"), `${found === all ? "" : `${found} of `}${all} agent${living === 1 ? "" : "s"}`);
      rows.style.height = `${roster.found * ROW_PX}px`;
      while (rows.children.length > shown.length) rows.lastElementChild?.remove();
      while (rows.children.length < shown.length) rows.append(newRow(rows.children.length));
      box.removeAttribute("aria-activedescendant");
      shown.forEach(({ name, state, location, variables }, at) => {
        const row = /** @type {HTMLElement} */ (rows.children[at]);
        row.style.top = `${(roster.from + at) * ROW_PX}px`;
        row.ariaSelected = String(name === feed.agent);
        if (name === feed.agent) box.setAttribute("aria-activedescendant", row.id);
        write(row.children[0], name);
        write(row.children[1], state ?? "");
        const pairs = location === "0 0 0" ? variables : [...variables, ["location", location]];
        const pair = (/** @type {string[]} */ [key, value]) =>
          h("span", "", h("i", "", `${key} `), value || "“”");
        fill(row.children[2], pairs, () => pairs.map(pair));
      });
    },
  };
}
