// The kiosk's screen. It keeps no state of its own: it draws what the show commands, and tells the
// show of each touch.

import { connect } from "/client/dramaturg.js";

const [prompt, subtitle, topics, languages, shell] = [
  "#prompt",
  "#subtitle",
  "#topics",
  "#languages",
  "#shell path",
].map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));

/** @type {import("/client/dramaturg.js").Client | undefined} */
let client;

/**
 * @param {string} signal
 * @param {...string} args
 */
function tell(signal, ...args) {
  client?.send("Guide", signal, ...args).catch(console.warn);
}

/**
 * A command's words go into textContent, and so are never taken for markup.
 * @type {Record<string, (...words: string[]) => void>}
 */
const COMMANDS = {
  "hud text": (text = "") => (prompt.textContent = text),
  "hud subtitle": (text, ...rest) => (subtitle.textContent = rest.length ? text : ""),
  "kiosk state": (state) => (document.body.dataset.state = state),
  "kiosk language"(tag) {
    document.documentElement.lang = tag;
    for (const it of languages.querySelectorAll("button")) it.ariaPressed = String(it.lang === tag);
  },
  "kiosk topic"(topic, label) {
    const known = [...topics.querySelectorAll("button")].find(({ value }) => value === topic);
    const button = known ?? topics.appendChild(document.createElement("button"));
    Object.assign(button, { value: topic, textContent: label });
    button.onclick = () => tell("CHOOSE", topic);
  },
};

function clear() {
  for (const element of [prompt, subtitle, topics]) element.replaceChildren();
  document.body.dataset.state = "asleep";
}

/** An ammonite: a logarithmic spiral, with a rib across each chamber. */
function drawShell() {
  const point = (/** @type {number} */ turns, /** @type {number} */ out = 1) => {
    const [radius, angle] = [95 * out * 2 ** -turns, 2 * Math.PI * turns];
    return `${radius * Math.cos(angle)} ${radius * Math.sin(angle)}`;
  };
  const spiral = Array.from({ length: 721 }, (_, step) => point(step / 120));
  const rib = (/** @type {unknown} */ _, /** @type {number} */ step) =>
    `M${point(step / 36)}Q${point(step / 36 - 0.025, 0.75)} ${point(step / 36, 0.5)}`;
  shell.setAttribute("d", `M${spiral.join("L")}${Array.from({ length: 150 }, rib).join("")}`);
}

drawShell();
addEventListener("pointerup", () => tell("TOUCH"));
addEventListener("keydown", () => tell("TOUCH"));
for (const it of languages.querySelectorAll("button")) it.onclick = () => tell("LANGUAGE", it.lang);

// The client mends a broken link by itself. Its commands end only when the show is stopped, and a
// kiosk then waits for the next.
for (;;) {
  client = await connect("screen", { onReset: clear, timeoutMs: Infinity });
  for await (const { words } of client) COMMANDS[words.slice(0, 2).join(" ")]?.(...words.slice(2));
  client = undefined;
  clear();
}
