// Names over the figures that have one.

import { element, part } from "./dom.js";
import { distance, enclose, noBounds } from "./math.js";

/** Only so many are shown, the nearest first: a flock with no model would bury the view. */
const MAX_LABELS = 24;

/**
 * @param {import("./cast.js").Figure[]} figures
 * @param {import("./view.js").View} view
 */
export function drawLabels(figures, view) {
  const far = (/** @type {import("./cast.js").Figure} */ { matrix }) =>
    distance(matrix.slice(12), view.location);
  const named = figures.filter(({ label, matrix }) => label && view.sees(matrix.slice(12, 15), 1));
  const labels = named
    .sort((a, b) => far(a) - far(b))
    .slice(0, MAX_LABELS)
    .map(({ label = "", model, matrix }) => {
      const { min, max } = noBounds();
      enclose({ min, max }, model.bounds, matrix);
      return { label, top: [(min[0] + max[0]) / 2, max[1], (min[2] + max[2]) / 2] };
    })
    .filter(({ top }) => view.sees(top, 0));

  const layer = part("labels");
  while (layer.children.length > labels.length) layer.lastChild?.remove();
  labels.forEach(({ label, top }, at) => {
    const tag = /** @type {HTMLElement} */ (
      layer.children[at] ?? layer.appendChild(element("span", ""))
    );
    const [x, y] = view.project(top);
    if (tag.textContent !== label) tag.textContent = label;
    tag.style.translate = `${100 * x}vw ${100 * y}vh`;
  });
}
