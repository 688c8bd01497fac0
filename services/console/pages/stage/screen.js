// Paces the frames, and draws fewer pixels on a machine that cannot keep up.

import { clamp } from "./math.js";

/** Below the first rate the picture gets coarser, and above the second finer again. */
const [SLOW_FPS, QUICK_FPS] = [24, 50];
const COARSEST = 0.4;
const JUDGE_EVERY_MS = 2000;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{fps: number, resolution: number}} fixed Either may be 0, for as much as can be had.
 * @param {(moment: {time: number, seconds: number, aspect: number}) => void} draw
 */
export function animate(canvas, { fps, resolution }, draw) {
  let [last, scale] = [performance.now(), resolution || 1];
  let judged = { time: last, frames: 0 };
  document.addEventListener(
    "visibilitychange",
    () => (judged = { time: performance.now(), frames: 0 }),
  );

  const frame = () => {
    const now = performance.now();
    if (fps) setTimeout(() => requestAnimationFrame(frame), Math.max(1000 / fps - 8, 0));
    else requestAnimationFrame(frame);
    judged.frames++;
    if (now - judged.time > JUDGE_EVERY_MS) {
      const rate = (1000 * judged.frames) / (now - judged.time);
      // Frames that never came, as in a hidden frame, say nothing about the machine.
      if (!fps && !resolution && now - last < JUDGE_EVERY_MS) {
        scale = clamp(scale * (rate < SLOW_FPS ? 0.8 : rate > QUICK_FPS ? 1.1 : 1), COARSEST, 1);
      }
      judged = { time: now, frames: 0 };
    }
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio * scale),
    );
    if (width && height) {
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      draw({
        time: now / 1000,
        seconds: (now - last) / 1000,
        aspect: canvas.clientWidth / canvas.clientHeight,
      });
    }
    last = now;
  };
  requestAnimationFrame(frame);
}
