// The console: its parts, and the tabs that choose among its views.

import { $ } from "../common/dom.js";
import { agents } from "./agents.js";
import { errors } from "./errors.js";
import { Feed } from "./feed.js";
import { floor } from "./floor.js";
import { header } from "./header.js";
import { inspector } from "./inspector.js";
import { laws } from "./laws.js";
import { plot } from "./plot.js";
import { record } from "./record.js";
import { sender } from "./send.js";
import { stage } from "./stage.js";
import { stream } from "./stream.js";
import { system } from "./system.js";
import { timeline } from "./timeline.js";

const feed = new Feed();
const [top, form, time, recorder] = [header(feed), sender(feed), timeline(feed), record(feed)];
const [chosen, faults, theatre] = [inspector(feed, form.prepare), errors(feed), stage(feed)];
const always = [top, form, time, stream(feed), faults.badge];

/** @type {Record<string, import("./feed.js").Part[]>} */
const views = {
  stage: [theatre],
  agents: [agents(feed), chosen],
  floor: [floor(feed, recorder.takePath), chosen],
  plot: [plot(feed)],
  laws: [laws(feed)],
  system: [system(feed)],
  errors: [faults.list],
  record: [recorder],
};
const names = Object.keys(views);
const tabs = [...$("tabs").querySelectorAll("button")];

/** Opening the stage joins the show, so that is never done unasked. */
function current() {
  return names.find((name) => `#${name}` === location.hash) ?? "agents";
}

function turn() {
  const view = current();
  names.forEach((name, at) => {
    $(name).hidden = name !== view;
    tabs[at].ariaSelected = String(name === view);
    tabs[at].tabIndex = name === view ? 0 : -1;
  });
  $("inspector").hidden = true;
  if (view === "stage") theatre.open(!$("tabs").matches(":has(:focus-visible)"));
  feed.refresh();
}

/**
 * Setting the hash would take the focus away from the tab or the timeline.
 * @param {string} view
 */
function go(view) {
  if (view !== current()) history.pushState(null, "", `#${view}`);
  turn();
}

tabs.forEach((tab, at) => {
  tab.onclick = () => go(names[at]);
  tab.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    tabs[(at + step + tabs.length) % tabs.length].focus();
  };
});
addEventListener("hashchange", turn);
addEventListener("visibilitychange", () => feed.refresh());

feed.onSeek = () => {
  time.follow();
  // The stage is a client, and has only the present.
  if (feed.tick !== undefined && current() === "stage") go("floor");
};

// A frame that was asked for under one tab may arrive under another.
const fitInspector = {
  draw() {
    // It would move the map under an agent that is being dragged.
    if ($("map").matches(":active")) return;
    $("inspector").hidden = !feed.agent || !views[current()].includes(chosen);
  },
};

turn();
feed.run(() => [...always, ...views[current()], fitInspector], top.lose);
