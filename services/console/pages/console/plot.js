// The plan as a graph: its steps down the page in an order that works, and an arc for each causal
// link, from the step that makes a fact so to the step that needs it.

import { $, fill, h, sentence, write } from "../common/dom.js";
import { card, dated, figures, latest, list } from "./widgets.js";

const [ROW_PX, MARGIN_PX] = [48, 132];

/** @typedef {{name: string, visitor: boolean, progress: string, after: number[]}} Step */
/** @typedef {{fact: string, from: number?, to: number?, open: boolean, holds: boolean}} Link */

/** @type {Record<string, [string, string]>} */
const PHASES = {
  playing: ["The plan holds", "good"],
  planning: ["Looking for a plan", "warn"],
  stranded: ["Stranded: no plan is left", "bad"],
  ended: ["The story has ended", "dim"],
};

/** @param {string} name */
const bare = (name) => name.replace(/^\((.*)\)$/, "$1");

/** @param {{past: string[], steps: Step[], links: Link[], phase: string}} outline */
function graph({ past, steps, links, phase }) {
  // The rows are the steps of earlier plans, the start of this one, its steps, and the ending.
  const [start, end] = [past.length, past.length + steps.length + 1];
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("width", String(MARGIN_PX));
  svg.setAttribute("height", String((end + 1) * ROW_PX));
  svg.ariaHidden = "true";
  const arcs = links.map((link) => {
    const from = link.from === null ? start : start + 1 + link.from;
    const to = link.to === null ? end : start + 1 + link.to;
    const [top, bottom] = [from, to].map((row) => (row + 0.5) * ROW_PX);
    const out = MARGIN_PX - 160 * (1 - 0.86 ** Math.abs(to - from));
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", `M${MARGIN_PX} ${top}C${out} ${top} ${out} ${bottom} ${MARGIN_PX} ${bottom}`);
    if (link.open) path.classList.add(link.holds ? "open" : "broken");
    if (link.from === null) path.classList.add("given");
    return { ...link, from, to, path };
  });
  svg.append(...arcs.toSorted((a, b) => Number(a.open) - Number(b.open)).map(({ path }) => path));

  /**
   * @param {number} at
   * @param {string} name
   * @param {string} progress
   * @param {boolean} [isVisitors]
   */
  function row(at, name, progress, isVisitors) {
    const needs = [...new Map(arcs.filter(({ to }) => to === at).map((it) => [it.fact, it])).values()];
    const fact = (/** @type {Link} */ { fact, open, holds }) =>
      h("span", !open ? "dim" : holds ? "good" : "bad", bare(fact) + (open && !holds ? " ✕" : ""));
    const tags = [progress === "current" && "now", isVisitors && "a visitor’s"].filter(Boolean);
    const title = h("div", "", h("b", "", bare(name)), ...tags.map((it) => h("span", "tag", `${it}`)));
    const step = h("div", `step ${progress}`, title, h("small", "", ...needs.map(fact)));
    step.title = needs.length ? `Needs ${needs.map((it) => it.fact).join(", ")}` : "";
    if (progress === "current") step.ariaCurrent = "step";
    const light = (/** @type {boolean} */ isOn) => () => {
      for (const { from, to, path } of arcs) path.classList.toggle("lit", isOn && [from, to].includes(at));
    };
    [step.onpointerenter, step.onpointerleave] = [light(true), light(false)];
    return step;
  }

  return [
    svg,
    ...past.map((name, at) => row(at, name, "done")),
    row(start, past.length ? "The plan was repaired here" : "The start", "done"),
    ...steps.map((step, at) => row(start + 1 + at, step.name, step.progress, step.visitor)),
    row(end, "The ending", phase === "ended" ? "done" : "later"),
  ];
}

/** @param {import("./feed.js").Feed} feed */
export function plot(feed) {
  let followed = "";
  return {
    wants: () => ({ plot: "" }),

    /** @param {import("./feed.js").Frame} frame */
    draw({ state: { plot: outline } }) {
      const none = "This show has no <story>. With one, its plan is drawn here as it is played.";
      write($("no-plot"), feed.programme.story ? "The story has not begun." : none);
      [$("no-plot").hidden, $("plot-body").hidden] = [Boolean(outline), !outline];
      if (!outline) return;
      const { past, steps, links, phase, counts, prepared } = outline;
      fill($("graph"), [past, steps, links, phase], () => graph(outline));
      const now = $("graph").querySelector(".current");
      if (now && now.textContent !== followed) now.scrollIntoView({ block: "center" });
      followed = now?.textContent ?? "";

      const [decisions, [words, tone]] = [latest(feed, "mediator"), PHASES[phase]];
      const response = (/** @type {[string, boolean]} */ [act, hasPlan]) => [
        h("span", "", sentence(bare(act))),
        h("span", `tag ${hasPlan ? "good" : "warn"}`, hasPlan ? "plan ready" : "no plan"),
      ];
      fill($("mediator"), [phase, counts, prepared, decisions], () => [
        card(
          "Mediator",
          h("p", `pill ${tone}`, words),
          figures([
            ["passed", counts.passed],
            ["made to fail", counts.intervened],
            ["planned round", counts.accommodated],
          ]),
        ),
        card("Decisions", list("None yet.", dated(feed, decisions))),
        card("If a visitor does this", list("Nothing is prepared.", prepared.map(response))),
      ]);
    },
  };
}
