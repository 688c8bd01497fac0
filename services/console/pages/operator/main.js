// The page for floor staff, as the show's <operator> declares it.

import { get, reason, sleep } from "../common/api.js";
import { $, fill, h, sentence, write } from "../common/dom.js";
import { WIDGETS } from "./items.js";

const POLL_MS = 250;

/** @typedef {{label: string, items: import("./items.js").Item[]}} Section */

/** @type {import("./items.js").Widget[]} By their items' numbers. */
const widgets = [];
/** @type {import("./items.js").Item[]} */
let items = [];
let [edition, mayPress] = ["", false];

/** @param {Section} section */
function build({ label, items }) {
  const elements = items.map((item) => (widgets[item.number] = WIDGETS[item.kind](item)).element);
  return h("section", { ariaLabel: label }, h("h2", "", label), ...elements);
}

/**
 * @param {string} phase
 * @param {string} alarm Why nothing can be pressed, if that is so.
 */
function show(phase, alarm) {
  write($("phase"), phase);
  $("phase").className = `pill ${phase === "Running" ? "good" : "bad"}`;
  write($("alarm"), alarm);
  $("alarm").hidden = !alarm;
  document.body.classList.toggle("lost", phase === "Reconnecting");
  for (const item of items) widgets[item.number].update(item, !alarm);
}

async function refresh() {
  /** @type {{title: string?, sections: Section[], status: import("../common/api.js").Status}} */
  const { title, sections, status } = await get("/v1/operator");
  if (edition !== status.show + status.process) {
    const { name, role } = await get("/v1/show.json");
    [edition, mayPress] = [status.show + status.process, role !== "viewer"];
    write($("title"), title ?? name);
    write($("name"), title ? name : "");
    document.title = `${title ?? "Operator"} · ${name}`;
  }
  items = sections.flatMap((section) => section.items);
  const none = "This show declares no <operator>, so there is nothing here.";
  fill($("sections"), edition, () => (sections.length ? sections.map(build) : [h("p", "dim", none)]));
  const idle = {
    running: mayPress ? "" : "This token can only watch.",
    waiting: `The show is waiting for ${status.waitingFor.join(", ")}.`,
    paused: "The show has been paused from the console.",
    stopped: "The show has stopped.",
  };
  show(sentence(status.phase), idle[status.phase]);
}

for (;;) {
  await refresh().catch((error) => show("Reconnecting", `${sentence(reason(error))}. This page keeps trying.`));
  await sleep(POLL_MS);
}
