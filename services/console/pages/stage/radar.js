// The radar: blips round the viewer, who faces up the screen.

import { element } from "./dom.js";
import { parseJson } from "./text.js";

const MAX_BLIPS = 256;

/**
 * @param {HTMLElement} radar
 * @param {string} json `[[name, right, ahead], …]`
 * @param {number} range The distance at the rim. What is further stays on it.
 */
export function drawRadar(radar, json, range = 10) {
  const blips = parseJson(json);
  const isBlip = (/** @type {any} */ blip) =>
    Array.isArray(blip) && Number.isFinite(blip[1]) && Number.isFinite(blip[2]);
  if (!Array.isArray(blips) || !blips.every(isBlip))
    throw new Error("write the blips as [[name, right, ahead], …]");
  if (blips.length > MAX_BLIPS) throw new Error(`a radar has at most ${MAX_BLIPS} blips`);
  if (!radar.firstChild) radar.append(element("div", "sweep"), element("div", "viewer"));

  // A blip that stays is moved and not made again, so that it glides.
  const old = [...radar.querySelectorAll(".blip")];
  for (const [name, right, ahead] of blips) {
    const at = old.findIndex((blip) => blip.textContent === String(name));
    const blip = /** @type {HTMLElement} */ (
      at < 0 ? element("div", "blip", element("span", "", String(name))) : old.splice(at, 1)[0]
    );
    const scale = 44 / Math.max(range, Math.hypot(right, ahead));
    Object.assign(blip.style, { left: `${50 + right * scale}%`, top: `${50 - ahead * scale}%` });
    if (at < 0) radar.append(blip);
  }
  for (const blip of old) blip.remove();
}
