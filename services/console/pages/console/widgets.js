// Small things that several views draw.

import { h, sentence } from "../common/dom.js";

/** @typedef {import("../common/dom.js").Child} Child */

/**
 * @param {string} title
 * @param {...Child} body
 */
export function card(title, ...body) {
  return h("div", "card", h("h3", "", title), ...body);
}

/**
 * @param {string} nothing What to say if there are no rows.
 * @param {Child[][]} rows
 */
export function list(nothing, rows) {
  if (!rows.length) return h("p", "dim", nothing);
  return h("ul", "", ...rows.map((cells) => h("li", "", ...cells)));
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  if (!rows.length) return h("p", "dim", "None.");
  const head = h("tr", "", ...headings.map((heading) => h("th", "", heading)));
  const body = rows.map((cells) => h("tr", "", ...cells.map((cell) => h("td", "", cell))));
  return h("table", "", h("thead", "", head), h("tbody", "", ...body));
}

/** @param {[label: string, value: string | number, tone?: string][]} all */
export function figures(all) {
  const figure = (/** @type {(typeof all)[0]} */ [label, value, tone]) =>
    h("p", "", h("b", tone, value.toLocaleString()), h("span", "dim", label));
  return h("div", "figures", ...all.map(figure));
}

/**
 * A button that goes back to a tick.
 * @param {import("./feed.js").Feed} feed
 * @param {number} tick
 */
export function tickButton(feed, tick) {
  const title = "See the show as this tick left it";
  return h("button", { className: "tick", title, onclick: () => feed.seek(tick) }, `tick ${tick}`);
}

/**
 * The latest lines of a kind, newest first.
 * @param {import("./feed.js").Feed} feed
 * @param {string} kind
 */
export function latest(feed, kind) {
  const lines = feed.linesSoFar.filter((line) => line.kind === kind && line.index === null);
  return lines.slice(-100).reverse();
}

/**
 * @param {import("./feed.js").Feed} feed
 * @param {import("./feed.js").Line[]} lines
 */
export function dated(feed, lines) {
  return lines.map(({ text, tick }) => [h("span", "", sentence(text)), tickButton(feed, tick)]);
}

/**
 * Numbered lines of a show's source, less the indent that they share.
 * @param {import("./feed.js").Source} source
 */
export function sourceLines({ file, line, lines, calledFrom }) {
  const indents = lines.map(([, text]) => text.search(/\S/)).filter((indent) => indent >= 0);
  const cells = lines.flatMap(([number, text], at) => {
    const [mark, isAfterGap] = [number === line ? "this" : "", at && lines[at - 1][0] + 1 < number];
    const gap = isAfterGap ? [h("span", "", "⋮"), h("span")] : [];
    const code = text.slice(Math.min(...indents));
    return [...gap, h("span", mark, String(number)), h("span", mark, code)];
  });
  const place = `${file}:${line}${calledFrom ? `, called from ${calledFrom}` : ""}`;
  return h("figure", "source", h("figcaption", "", place), h("pre", "", ...cells));
}

/**
 * Gives a canvas a pixel for each of the screen's, and clears it.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "11px Inter, system-ui, sans-serif";
  return { pen, width, height };
}
