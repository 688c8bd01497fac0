// The pointer, the keys and gamepads, as signals.

import { clamp } from "./math.js";

/** @typedef {import("/client/dramaturg.js").Value} Value */
/**
 * @typedef {object} Listener
 * @property {(signal: string, ...args: Value[]) => void} signal
 * @property {(x: number, y: number) => void} click From 0 0 at the top left to 1 1.
 * @property {(yaw: number, pitch: number, zoom: number) => void} nudge For a camera that orbits.
 */

/** Every input is journaled, so what changes all the time is sent only this often. */
const BEAT_MS = 50;
/** A press that moves fewer pixels than this is a click. */
const SLOP = 5;
const [DEAD_ZONE, STICK_STEP] = [0.15, 0.05];
/** By place on the keyboard, so that they lie together in any layout. */
const STEERING = new Map(
  Object.entries({
    ArrowLeft: [-1, 0],
    KeyA: [-1, 0],
    ArrowRight: [1, 0],
    KeyD: [1, 0],
    ArrowUp: [0, 1],
    KeyW: [0, 1],
    ArrowDown: [0, -1],
    KeyS: [0, -1],
  }),
);
const BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right home".split(" ");

export class Input {
  /** @type {Map<string, string>} The name that each key went down with, by its place. */
  #keys = new Map();
  /** @type {Set<string>} */
  #buttons = new Set();
  /** @type {Map<string, number[]>} What was last sent of each stick, and of the steering. */
  #axes = new Map();
  #dragged = [0, 0];
  /** @type {{id: number, x: number, y: number, isDrag: boolean} | undefined} */
  #press;
  #listener;

  /**
   * @param {HTMLElement} surface
   * @param {Listener} listener
   */
  constructor(surface, listener) {
    this.#listener = listener;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", ({ code }) => this.#keyUp(code));
    // A key that is let go in another window would otherwise stay down for ever.
    for (const event of ["blur", "pagehide"])
      addEventListener(event, () => [...this.#keys.keys()].forEach((code) => this.#keyUp(code)));

    surface.onpointerdown = ({ pointerId: id, clientX: x, clientY: y, button }) => {
      if (button !== 0 || this.#press) return;
      this.#press = { id, x, y, isDrag: false };
      surface.setPointerCapture(id);
    };
    surface.onpointermove = (event) => this.#move(event);
    surface.onpointerup = surface.onpointercancel = ({ pointerId, type, clientX, clientY }) => {
      if (pointerId !== this.#press?.id) return;
      if (!this.#press.isDrag && type === "pointerup")
        listener.click(clientX / innerWidth, clientY / innerHeight);
      this.#press = undefined;
    };
    surface.addEventListener(
      "wheel",
      ({ deltaY }) => listener.nudge(0, 0, 1.1 ** Math.sign(deltaY)),
      { passive: true },
    );
    setInterval(() => this.#beat(), BEAT_MS);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { key, code, ctrlKey, metaKey, altKey, target } = event;
    const pressesButton =
      target instanceof HTMLElement &&
      target.matches("button, summary") &&
      [" ", "Enter"].includes(key);
    if (ctrlKey || metaKey || altKey || pressesButton || /^(Tab|F\d+)$/.test(key)) return;
    event.preventDefault();
    if (key === "+" || key === "-") this.#listener.nudge(0, 0, key === "+" ? 0.9 : 1.1);
    if (this.#keys.has(code)) return;
    const name = key === " " ? "Space" : [...key].length === 1 ? key.toLowerCase() : key;
    this.#keys.set(code, name);
    this.#listener.signal("KEY_DOWN", name);
    this.#steer();
  }

  /** @param {string} code */
  #keyUp(code) {
    const name = this.#keys.get(code);
    if (name === undefined) return;
    this.#keys.delete(code);
    this.#listener.signal("KEY_UP", name);
    this.#steer();
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX: x, clientY: y }) {
    const press = this.#press;
    if (pointerId !== press?.id || (!press.isDrag && Math.hypot(x - press.x, y - press.y) < SLOP))
      return;
    const [dx, dy] = [x - press.x, y - press.y].map((pixels) => (100 * pixels) / innerHeight);
    Object.assign(press, { x, y, isDrag: true });
    this.#dragged = [this.#dragged[0] + dx, this.#dragged[1] + dy];
    this.#listener.nudge(2 * dx, 2 * dy, 1);
  }

  #beat() {
    if (this.#dragged.some(Boolean))
      this.#listener.signal("DRAG", ...this.#dragged.map((n) => Math.round(n * 100) / 100));
    this.#dragged = [0, 0];

    const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad !== null);
    const down = new Set(
      pads.flatMap((pad) =>
        pad.buttons.flatMap(({ pressed }, at) => (pressed ? (BUTTONS[at] ?? String(at)) : [])),
      ),
    );
    for (const name of down)
      if (!this.#buttons.has(name)) this.#listener.signal("BUTTON_DOWN", name);
    for (const name of this.#buttons) if (!down.has(name)) this.#listener.signal("BUTTON_UP", name);
    this.#buttons = down;
    ["left", "right"].forEach((stick, at) => {
      const tilt = (/** @type {number} */ axis) =>
        pads.map((pad) => pad.axes[axis]).find((n) => Math.abs(n) > DEAD_ZONE) ?? 0;
      const axes = [tilt(2 * at), -tilt(2 * at + 1)].map(
        (n) => Math.round(n / STICK_STEP) / (1 / STICK_STEP) + 0,
      );
      if (this.#changes(stick, axes)) this.#listener.signal("STICK", stick, ...axes);
    });
    const [x, y] = this.#steer();
    if (x || y) this.#listener.nudge(-4 * x, 3 * y, 1);
  }

  #steer() {
    const pushes = [
      this.#axes.get("left"),
      ...[...this.#keys.keys()].map((code) => STEERING.get(code)),
    ];
    const axes = [0, 1].map((axis) =>
      clamp(
        pushes.reduce((sum, push) => sum + (push?.[axis] ?? 0), 0),
        -1,
        1,
      ),
    );
    if (this.#changes("steering", axes)) this.#listener.signal("STEER", ...axes);
    return axes;
  }

  /** @type {(name: string, axes: number[]) => boolean} */
  #changes(name, axes) {
    const last = this.#axes.get(name) ?? [0, 0];
    this.#axes.set(name, axes);
    return axes.some((n, at) => n !== last[at]);
  }
}
