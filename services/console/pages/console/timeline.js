// The clock, and the slider that goes back through the journal.

import { get, reason } from "../common/api.js";
import { $, write } from "../common/dom.js";
import { blank } from "./widgets.js";

const ASK_EARLIEST_MS = 20_000;
/** Seconds between the labels of the track. */
const STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 86_400];
const BAR_PX = 3;

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  const [hours, minutes] = [Math.floor(tenths / 36_000), Math.floor(tenths / 600) % 60];
  const start = hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${start}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {number} seconds */
function ago(seconds) {
  if (seconds % 3600 === 0) return `−${seconds / 3600} h`;
  return seconds % 60 === 0 ? `−${seconds / 60} min` : `−${seconds} s`;
}

/** @param {import("./feed.js").Feed} feed */
export function timeline(feed) {
  const [slider, field] = [$("scrub", HTMLInputElement), $("tick", HTMLInputElement)];
  const span = $("span", HTMLSelectElement);
  let [earliest, last, askedAt, isHeld] = [0, 0, -Infinity, false];

  /** @param {number} tick */
  const go = (tick) => feed.seek(Math.max(earliest, Math.min(Math.round(tick), last)));

  slider.oninput = () => go(slider.valueAsNumber);
  slider.onpointerdown = () => (isHeld = true);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isHeld = false));
  slider.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (event.key === "End" || event.key === "Escape") feed.seek(undefined);
    else if (way) go((feed.tick ?? last) + way * (event.shiftKey ? feed.about.rate : 1));
    else return;
    event.preventDefault();
  };
  field.onchange = () => (field.value ? go(field.valueAsNumber) : feed.seek(undefined));
  span.onchange = () => feed.refresh();
  $("live").onclick = () => feed.seek(undefined);

  /** Shows where the user has asked to be, before the frame for it has come. */
  function follow() {
    const isPast = feed.tick !== undefined;
    document.body.classList.toggle("in-past", isPast);
    write($("live"), isPast ? "Back to live" : "Live");
    if (isPast) write($("when"), "Replaying…");
    // The ends stay still under a finger.
    if (!isHeld) {
      const first = Math.max(earliest, Math.ceil(last - Number(span.value) * feed.about.rate));
      [slider.min, slider.max] = [String(Math.min(first, feed.tick ?? first)), String(last)];
      slider.value = String(feed.tick ?? last);
    }
    slider.ariaValueText = isPast ? `tick ${feed.tick}` : "live";
    if (document.activeElement !== field) field.value = String(feed.tick ?? last);
  }

  function drawTrack() {
    const { pen, width, height } = blank($("marks", HTMLCanvasElement));
    const [first, end, rate] = [Number(slider.min), Number(slider.max), feed.about.rate];
    const x = (/** @type {number} */ tick) => 4 + ((tick - first) / (end - first || 1)) * (width - 8);
    const step = STEPS.find((it) => x(first + it * rate) > 90) ?? STEPS[STEPS.length - 1];
    for (let back = step; x(end - back * rate) > 0; back += step) {
      pen.fillStyle = "#2a3443";
      pen.fillRect(Math.round(x(end - back * rate)), 0, 1, height);
      pen.fillStyle = "#9ba8ba";
      pen.fillText(ago(back), Math.round(x(end - back * rate)) + 5, 14);
    }
    /** @type {Map<number, {count: number, colour: string}>} */
    const bars = new Map();
    for (const { tick, kind, agent } of feed.lines) {
      if (tick < first || !agent) continue;
      const at = Math.floor(x(tick) / BAR_PX);
      const bar = bars.get(at) ?? { count: 0, colour: "#5c7aa3" };
      if (kind === "error") bar.colour = "#ff8f85";
      bars.set(at, { ...bar, count: bar.count + 1 });
    }
    for (const [at, { count, colour }] of bars) {
      const tall = Math.min(24, 6 + 4 * Math.log2(count));
      pen.fillStyle = colour;
      pen.fillRect(at * BAR_PX, height - tall - 1, BAR_PX - 1, tall);
    }
  }

  return {
    follow,

    /** @param {import("./feed.js").Frame} frame */
    draw({ status, state, past }) {
      last = Math.max(0, status.ticks - 1);
      if (performance.now() > askedAt + ASK_EARLIEST_MS) {
        askedAt = performance.now();
        get("/v1/console/earliest").then(({ tick }) => (earliest = tick ?? 0), reason);
      }
      follow();
      drawTrack();
      write($("seconds"), clock(state.seconds));
      $("timeline").dataset.shows = String(state.ticks - 1);
      if (feed.tick === undefined) write($("when"), "since the start");
      if (feed.tick === undefined || past?.tick !== feed.tick) return;
      const isToday = new Date(past.time).toDateString() === new Date().toDateString();
      const dateStyle = isToday ? undefined : "short";
      const time = new Date(past.time).toLocaleString([], { dateStyle, timeStyle: "medium" });
      write($("when"), state.ticks - 1 === feed.tick ? time : `nearest: tick ${state.ticks - 1}`);
    },
  };
}
