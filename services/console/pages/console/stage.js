// The stage, in a frame. It is a client like any other, and stays one while other tabs are open.

import { $, h, write } from "../common/dom.js";

/** @param {import("./feed.js").Feed} feed */
export function stage(feed) {
  const box = $("stage-box");
  let hasLeft = false;

  function draw() {
    const joined = feed.mayEdit ? "Click the stage to play." : "The stage shows the present.";
    write($("stage-note"), hasLeft ? "This page is not one of the show’s clients." : joined);
    write($("stage-toggle"), hasLeft ? "Join the show" : "Leave the show");
  }

  /** @param {boolean} takesFocus */
  function open(takesFocus) {
    if (!hasLeft && !box.firstChild) {
      const allow = "autoplay; camera; fullscreen; gamepad";
      const src = `/stage/${location.search}`;
      const frame = box.appendChild(h("iframe", { src, title: "The stage", allow }));
      frame.onload = () => takesFocus && frame.focus();
    } else if (takesFocus) {
      box.querySelector("iframe")?.focus();
    }
    draw();
  }

  $("stage-toggle").onclick = () => {
    hasLeft = !hasLeft;
    box.replaceChildren();
    open(true);
  };
  return { draw, open };
}
