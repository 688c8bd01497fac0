// The laws that are in force, the processes that are active, and what the laws have done.

import { $, fill, h } from "../common/dom.js";
import { card, dated, latest, list } from "./widgets.js";

/** @param {import("./feed.js").Feed} feed */
export function laws(feed) {
  const law = (/** @type {{name: string, inForce: boolean}} */ { name, inForce }) => [
    h("span", "", name),
    h("span", inForce ? "pill good" : "pill dim", inForce ? "In force" : "Not in force"),
  ];
  const process = (/** @type {{name: string, agents: string[]}} */ { name, agents }) => [
    h("span", "", name),
    h("span", "chips", ...agents.map((agent) => h("span", "tag", agent))),
  ];
  return {
    wants: () => ({ laws: "" }),

    /** @param {import("./feed.js").Frame} frame */
    draw({ state }) {
      const [{ laws, processes, processCount }, deeds] = [state.laws, latest(feed, "law")];
      const more = processCount - processes.length;
      fill($("laws"), [state.laws, deeds], () => [
        card("Laws", list("This show has no <law>.", laws.map(law))),
        card(
          "Active processes",
          list("None at this tick.", processes.map(process)),
          more > 0 && h("p", "dim", `And ${more.toLocaleString()} more.`),
        ),
        card("What the laws have done", list("Nothing yet.", dated(feed, deeds))),
      ]);
    },
  };
}
