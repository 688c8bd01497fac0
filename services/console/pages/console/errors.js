// Exceptions, each with its line of source, and the service's warnings.

import { $, fill, h, write } from "../common/dom.js";
import { sourceLines, tickButton } from "./widgets.js";

/** @param {import("./feed.js").Feed} feed */
export function errors(feed) {
  /** @param {string[]} kinds */
  const of = (...kinds) => feed.linesSoFar.filter((it) => kinds.includes(it.kind) && it.index === null);

  /** @param {import("./feed.js").Line} line */
  function entry({ kind, agent, tick, text, source }) {
    const message = source ? text.slice(text.indexOf(": ") + 2) : text;
    const whose = h("b", kind === "error" ? "bad" : "warn", agent || "Warning");
    const head = h("p", "chips", whose, h("span", "", message), tickButton(feed, tick));
    return h("div", "card", head, source && sourceLines(source));
  }

  return {
    badge: {
      draw() {
        const count = of("error").length;
        $("error-count").hidden = !count;
        write($("error-count"), count > 99 ? "99+" : String(count));
      },
    },
    list: {
      draw() {
        const lines = of("error", "warning").slice(-100).reverse();
        fill($("errors"), lines, () =>
          lines.length ? lines.map(entry) : [h("p", "empty", "No errors and no warnings.")],
        );
      },
    },
  };
}
