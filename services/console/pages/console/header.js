// The show's name and phase, and the buttons that run it.

import { post } from "../common/api.js";
import { $, ask, h, sentence, write } from "../common/dom.js";

const TONES = { running: "good", paused: "warn", waiting: "warn", stopped: "dim" };
const ICONS = { play: "M4 2l10 6-10 6z", pause: "M3 2h3.5v12H3zM9.5 2H13v12H9.5z" };

/** @param {import("./feed.js").Feed} feed */
export function header(feed) {
  const [play, step, restart, stop] = ["play", "step", "restart", "stop"].map((id) =>
    $(id, HTMLButtonElement),
  );
  let isRunning = false;

  /** @param {string} action */
  async function control(action) {
    await post("/v1/console/control", action);
    feed.refresh();
  }

  /**
   * @param {string} action
   * @param {string} warning
   */
  async function afterAsking(action, warning) {
    const verb = sentence(action);
    if (await ask(`${verb} the show?`, verb, h("p", "dim", warning))) await control(action);
  }

  play.onclick = () => control(isRunning ? "pause" : "start");
  step.onclick = () => control("step");
  restart.onclick = () => afterAsking("restart", "Every agent and client begins again.");
  stop.onclick = () =>
    afterAsking("stop", "If it was started with “dramaturg run”, that ends, and this page with it.");

  /**
   * @param {string} phase
   * @param {string} tone
   * @param {string} alarm
   */
  function tell(phase, tone, alarm) {
    write($("phase"), phase);
    $("phase").className = `pill ${tone}`;
    write($("alarm"), alarm);
    $("alarm").hidden = !alarm;
  }

  return {
    /** @param {import("./feed.js").Frame} frame */
    draw({ status: { phase, waitingFor, journalAlarm }, past }) {
      const { name, role, operator, pages } = feed.about;
      write($("name"), name);
      document.title = `${name} · Dramaturg`;
      $("to-operator").hidden = !operator;
      $("to-pages").hidden = !pages;
      $("role").hidden = role === "author";
      write($("role"), `${sentence(role)}: read only`);
      document.body.classList.remove("lost");

      const diverged = past?.diverged ?? undefined;
      const alarms = [
        journalAlarm && `The journal is failing (${journalAlarm}). The show plays on.`,
        diverged !== undefined && `Tick ${diverged} has not replayed as it was recorded.`,
      ];
      const words = waitingFor.length ? `Waiting for ${waitingFor.join(", ")}` : sentence(phase);
      tell(words, TONES[phase], alarms.filter(Boolean).join(" "));

      isRunning = phase === "running";
      write($("play-label"), isRunning ? "Pause" : phase === "paused" ? "Resume" : "Start");
      $("play-icon", SVGPathElement).setAttribute("d", isRunning ? ICONS.pause : ICONS.play);
      play.disabled = role !== "author";
      play.classList.toggle("primary", !isRunning);
      for (const button of [step, restart, stop]) {
        button.disabled = play.disabled || phase === "stopped";
      }
    },

    /** @param {string} why */
    lose(why) {
      document.body.classList.add("lost");
      tell("Reconnecting", "bad", `${sentence(why)}. This page keeps trying.`);
      for (const button of [play, step, restart, stop]) button.disabled = true;
    },
  };
}
