// The floor plan: it moves smoothly between frames, and its agents can be chosen and dragged.

import { get, reason } from "../common/api.js";
import { $, fill, h, toast } from "../common/dom.js";
import { FloorMap } from "./map.js";

const [LEAST_SCALE, MOST_SCALE] = [1e-9, 5];
/** How far Shift and an arrow key move an agent, in mm. */
const NUDGE = 250;
/** Frames that are further apart than this are not blended. */
const LONGEST_GLIDE_MS = 1500;
/** @type {Record<string, number[] | undefined>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {import("./feed.js").Feed} feed
 * @param {(agent: string, samples: number[][]) => void} takePath Gets seconds, x and z.
 */
export function floor(feed, takePath) {
  const [canvas, cut, trace] = [$("map", HTMLCanvasElement), $("cut", HTMLInputElement), $("trace")];
  const map = new FloorMap(canvas);
  let [version, wallsOf, ticks, isFitted, isDue, isSending] = ["", "", -1, false, false, false];
  let glide = { from: map.places, to: map.places, began: 0, ms: 0 };
  /** @type {{agent: string, point: number[]} | undefined} The agent that is being dragged. */
  let held;
  /** @type {typeof held} Where it is to be put, once the last order has been answered. */
  let unsent;

  /** The camera as `fit` left it. Until the user moves it, it keeps all in view. */
  let fitted = "";

  const chosen = () => map.cast.names.indexOf(feed.agent ?? "");
  const isRecording = () => trace.ariaPressed === "true";

  function paint() {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      const { from, to, began, ms } = glide;
      const part = ms ? Math.min(1, (performance.now() - began) / ms) : 1;
      map.places = to.map((n, at) => (at % 3 === 2 ? n : from[at] + (n - from[at]) * part));
      if (held && chosen() >= 0) map.places.splice(3 * chosen(), 2, ...held.point);
      map.draw(chosen());
      if (part < 1 && !$("floor").hidden) paint();
    });
  }

  function fit() {
    map.fit();
    fitted = JSON.stringify(map.camera);
    paint();
  }

  /**
   * @param {string} agent
   * @param {number[]} point
   */
  async function place(agent, point) {
    if (isRecording()) map.trail.push([performance.now() / 1000, ...point]);
    unsent = { agent, point };
    if (isSending) return;
    isSending = true;
    while (unsent) {
      const [{ agent }, [x, z]] = [unsent, unsent.point];
      unsent = undefined;
      await feed.send({ place: { agent, x, z } });
    }
    isSending = false;
  }

  function endRecording() {
    const samples = map.trail;
    [map.trail, trace.ariaPressed] = [[], "false"];
    if (feed.agent && samples.length > 1) takePath(feed.agent, samples);
  }

  /**
   * @param {number} factor
   * @param {number[]} point It stays where it is on the screen.
   */
  function zoom(factor, [x, z]) {
    const was = map.camera;
    const scale = Math.max(LEAST_SCALE, Math.min(was.scale * factor, MOST_SCALE));
    const shrink = was.scale / scale;
    map.camera = { x: x + (was.x - x) * shrink, z: z + (was.z - z) * shrink, scale };
    paint();
  }

  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 500), map.under(event));
  };
  canvas.onpointerdown = (down) => {
    const grip = map.under(down);
    const found = map.pick(grip, chosen());
    const agent = map.cast.names[found];
    // An agent has to be chosen first, so that moving the map never moves one by mistake.
    const mayDrag = found >= 0 && feed.mayEdit && (found === chosen() || isRecording());
    let hasMoved = false;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      hasMoved ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > 3;
      if (!hasMoved) return;
      const point = map.under(move);
      if (mayDrag) {
        if (!held && isRecording()) map.trail = [[performance.now() / 1000 - 0.02, ...grip]];
        [held, feed.agent] = [{ agent, point }, agent];
        place(agent, point);
      } else {
        map.camera.x += grip[0] - point[0];
        map.camera.z += grip[1] - point[1];
      }
      paint();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      if (!hasMoved) feed.choose(agent);
      if (held && isRecording()) endRecording();
      held = undefined;
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
    };
  };
  canvas.onkeydown = (event) => {
    const [way, at] = [WAYS[event.key], 3 * chosen()];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (factor) zoom(factor, [map.camera.x, map.camera.z]);
    if (!way) return;
    event.preventDefault();
    if (!event.shiftKey) {
      map.camera.x += (way[0] * 60) / map.camera.scale;
      map.camera.z += (way[1] * 60) / map.camera.scale;
    } else if (feed.agent && feed.mayEdit && at >= 0) {
      const from = map.trail.at(-1)?.slice(1) ?? glide.to.slice(at, at + 2);
      place(feed.agent, [from[0] + way[0] * NUDGE, from[1] + way[1] * NUDGE]);
    }
    paint();
  };
  trace.onclick = () => {
    if (isRecording()) return endRecording();
    trace.ariaPressed = "true";
    toast("Drag an agent along its path, at the pace that it should keep.", "good");
  };
  $("fit").onclick = fit;
  cut.onchange = () => loadWalls().catch(reason);
  new ResizeObserver(() => (fitted === JSON.stringify(map.camera) ? fit() : paint())).observe(canvas);

  async function loadWalls() {
    const { lines, height } = await get("/v1/console/walls", { height: cut.value || undefined });
    [map.walls, cut.value, $("cut-label").hidden] = [lines, height ?? "", height === undefined];
    paint();
  }

  return {
    wants: () => ({ floor: version }),

    /** @param {import("./feed.js").Frame} frame */
    draw({ state, status, past }) {
      const { cast, places } = state.floor;
      version = state.floor.version;
      if (cast) map.recast(cast);
      if (cast || state.ticks !== ticks) {
        const [now, isMoving] = [performance.now(), status.phase === "running" && !past && !cast];
        const ms = isMoving && now - glide.began < LONGEST_GLIDE_MS ? now - glide.began : 0;
        if (!ms) map.places = places;
        [glide, ticks] = [{ from: map.places, to: places, began: now, ms }, state.ticks];
      }
      if (wallsOf !== status.show) {
        wallsOf = status.show;
        const isFirst = !isFitted;
        loadWalls().then(
          () => isFirst && fit(),
          () => (wallsOf = ""),
        );
      }
      if (!isFitted) fit();
      isFitted = true;
      trace.hidden = !feed.mayEdit;
      const groups = map.troupes.filter(({ members }) => members.length > 1).slice(0, 20);
      const keys = groups.map(({ name, members, colour }) => [name, members.length, colour]);
      fill($("legend"), keys, () =>
        groups.map(({ name, members, colour }) => {
          const key = h("li", "pill", name, h("span", "dim", members.length.toLocaleString()));
          key.style.color = colour;
          return key;
        }),
      );
      paint();
    },
  };
}
