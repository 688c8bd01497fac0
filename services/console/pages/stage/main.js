// The page: it joins the show, obeys its commands, and draws it, for as long as it is open.

import { connect, DramaturgError, RefusedError } from "/client/dramaturg.js";
import { Rack } from "./devices.js";
import { element, part, sleep } from "./dom.js";
import { Renderer } from "./draw/renderer.js";
import { Interrupted } from "./hud.js";
import { Input } from "./input.js";
import { clamp } from "./math.js";
import { animate } from "./screen.js";
import { Stage } from "./stage.js";
import { reason } from "./text.js";
import { obey } from "./vocabulary.js";

/** @typedef {import("/client/dramaturg.js").Client} Client */

const MAX_PROBLEMS = 20;

const query = new URLSearchParams(location.search);
const name = query.get("name") || `stage-${Math.random().toString(36).slice(2, 8)}`;
const groups = query.get("group")?.split(",").filter(Boolean) ?? [];
const canvas = /** @type {HTMLCanvasElement} */ (part("view"));
const audio = new AudioContext();

/** @type {{client?: Client, poses?: import("/client/dramaturg.js").Poses, stage?: Stage}} */
const live = {};
let rack = new Rack([]);
/** What to say while no poses come. */
let absence = "Waiting for the show…";
let isViewer = false;

/** @param {unknown} error */
function complain(error) {
  const [text, list] = [reason(error).slice(0, 500), part("problem-list")];
  if ([...list.children].some((row) => row.textContent === text)) return;
  console.warn(`stage: ${text}`);
  list.append(element("li", "", text));
  if (list.children.length > MAX_PROBLEMS) list.firstChild?.remove();
  part("problem-count").textContent =
    `${list.children.length} problem${list.children.length > 1 ? "s" : ""}`;
}

/** @type {import("./stage.js").House["send"]} */
function send(to, signal, ...args) {
  // What is done while the show is away would all happen at once when it came back. A release
  // is sent anyway, or its key would stay down.
  const isRelease = signal.endsWith("_UP") || args.slice(-2).every((arg) => arg === 0);
  if (isViewer || !(live.poses?.get("SYSTEM") || (isRelease && args.length))) return;
  try {
    live.client
      ?.send(to, signal, ...args)
      .catch((error) => error instanceof RefusedError && complain(error));
  } catch (error) {
    if (!(error instanceof DramaturgError)) throw error;
  }
}

/**
 * Asks until there is an answer.
 * @param {string} route
 */
async function ask(route) {
  for (; ; await sleep(1)) {
    const response = await fetch(route, { signal: AbortSignal.timeout(30_000) }).catch(
      () => undefined,
    );
    const answer = response?.ok && (await response.json().catch(() => undefined));
    if (answer) return answer;
    if (response?.status === 401) absence = "Open this page again with the show's token.";
  }
}

/** @param {Renderer} renderer */
async function reset(renderer) {
  const show = await ask("show.json");
  live.stage?.close();
  renderer.clear();
  part("problem-list").replaceChildren();
  document.title = show.name || "Stage";
  live.stage = new Stage(show, { query, audio, send, complain });
  await live.stage.load();
}

/**
 * Commands for devices go only to their bridge, so the stage looks on as an observer.
 * @param {Client} observer
 */
async function watchDevices(observer) {
  for await (const { kind, to, words } of observer) {
    if (kind === "sfx" && !to && words.length)
      rack.find(words[0])?.obey(words.slice(1), performance.now() / 1000);
  }
}

/**
 * Takes part until the show's process ends.
 * @param {Renderer} renderer
 */
async function attend(renderer) {
  const [show, { role }] = await Promise.all([ask("show.json"), ask("../v1/show.json")]);
  // A show with a <sound> has speakers of its own.
  const hasSound = (query.get("sound") ?? (show.rooms.length ? "off" : "on")) !== "off";
  const kinds = hasSound ? ["gfx", "aud"] : ["gfx"];
  isViewer = role === "viewer";
  rack = new Rack(show.devices);
  const client = await connect(name, {
    kinds,
    groups,
    timeoutMs: Infinity,
    onReset: () => reset(renderer),
  });
  Object.assign(live, { client, poses: client.watchPoses() });
  const options = { observer: true, timeoutMs: Infinity, onReset: () => rack.reset() };
  const observer = rack.isEmpty ? undefined : connect(`${name.slice(0, 60)} devices`, options);
  observer?.then(watchDevices).catch(() => {});
  try {
    for (let command; (command = await client.receive()); ) {
      const { kind, to, text, finish, fail } = command;
      // A viewer is sent every command, whoever it is for.
      const isOthers = isViewer && (to ? ![name, ...groups].includes(to) : !kinds.includes(kind));
      if (!live.stage || isOthers) {
        finish();
      } else if (kind === "aud" && !hasSound) {
        fail("this stage's sound is off");
      } else {
        obey(live.stage, command).then(finish, (error) => {
          fail(reason(error));
          if (!(error instanceof Interrupted)) complain(`${text.slice(0, 120)} — ${reason(error)}`);
        });
      }
    }
  } finally {
    live.poses = undefined;
    live.stage?.sound.close();
    observer?.then((it) => it.close(0)).catch(() => {});
  }
}

/** @type {(id: string, text: string) => void} */
function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * Why there may be nothing to see.
 * @param {Stage} stage
 */
function notice({ assets, isBare }) {
  if (assets.loading) return "Loading…";
  const hasHud = document.querySelector("#hud > :not(aside) :is(p, h1, li, td, dd, img, video)");
  return isBare && !hasHud ? "The show has put nothing on the stage yet." : "";
}

async function main() {
  const renderer = new Renderer(canvas);
  // Some browsers list their voices only a while after they are first asked.
  globalThis.speechSynthesis?.getVoices();
  for (const event of ["pointerup", "keydown"]) addEventListener(event, () => audio.resume());
  addEventListener("pagehide", ({ persisted }) => persisted || live.client?.close(0));
  document.body.classList.toggle("bare", query.has("bare"));
  // A page with a camera of its own is not where the visitor aims from.
  document.body.classList.toggle("monitor", query.has("camera"));
  part("hud").hidden = query.get("hud") === "off";
  new Input(canvas, {
    signal: (signal, ...args) => live.stage?.signal(signal, ...args),
    click: (x, y) => live.stage?.click(x, y),
    nudge: (...by) => live.stage?.camera.isOrbiting && live.stage.camera.nudge(...by),
  });
  const [fps, resolution] = ["fps", "resolution"].map((key) =>
    Math.max(Number(query.get(key)) || 0, 0),
  );
  animate(canvas, { fps, resolution: clamp(resolution, 0, 2) }, (moment) => {
    // Every show has a SYSTEM, so its pose is the sign of life.
    const poses = live.poses?.get("SYSTEM") && live.poses;
    if (poses) absence = "Reconnecting…";
    say("status", poses && live.stage ? "" : absence);
    say("notice", poses && live.stage ? notice(live.stage) : "");
    say("muzzle", live.stage?.sound.isMuzzled ? "Click or press a key for sound" : "");
    rack.draw(moment.time);
    if (live.stage) renderer.draw(live.stage.frame(poses, rack, moment));
  });

  for (; ; await sleep(1)) {
    try {
      await attend(renderer);
    } catch (error) {
      // Two pages with one name would take it from each other for ever.
      const hasEnded = reason(error) === "the show has ended";
      absence = hasEnded
        ? "The show has ended. Waiting for the next…"
        : `This stage has stopped: ${reason(error)}`;
      if (!hasEnded) return;
    }
  }
}

main().catch((error) => say("status", reason(error)));
