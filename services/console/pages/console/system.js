// Clients, devices and services, with their health and load. It is always of the present.

import { get, reason } from "../common/api.js";
import { $, fill, h } from "../common/dom.js";
import { card, figures, table } from "./widgets.js";

const SURVEY_MS = 2000;

/**
 * @typedef {object} Endpoint
 * @property {string} name
 * @property {number} requests
 * @property {number} errors
 * @property {number} mean_seconds
 * @property {Record<string, number>} gauges
 */
/** @typedef {{name: string, id: string, endpoints: Endpoint[]}} Replica */

/**
 * @param {string} words
 * @param {string} tone
 */
const health = (words, tone) => h("span", `pill ${tone}`, words);

/**
 * @param {Replica} replica
 * @param {(endpoint: Endpoint) => number} part
 */
const total = ({ endpoints }, part) => endpoints.reduce((sum, it) => sum + part(it), 0);

/** @param {import("./feed.js").Feed} feed */
export function system(feed) {
  let [surveyedAt, load, tickSeconds] = [-Infinity, [0, 0], 0];
  /** @type {Map<string, {replica: Replica, at: number}>} */
  const known = new Map();

  async function survey() {
    /** @type {Replica[]} */
    const replicas = await get("/v1/console/services");
    const at = performance.now();
    const rows = replicas.map((replica) => {
      const [calls, errors] = [total(replica, (it) => it.requests), total(replica, (it) => it.errors)];
      const was = known.get(replica.id);
      known.set(replica.id, { replica, at });
      const rate = was && ((calls - total(was.replica, (it) => it.requests)) * 1000) / (at - was.at);
      const isFailing = was && errors > total(was.replica, (it) => it.errors);
      const mean = total(replica, (it) => it.mean_seconds * it.requests) / (calls || 1);
      return [
        h("span", { title: replica.id }, `${replica.name} `, h("small", "dim", replica.id.slice(0, 4))),
        isFailing ? health("Refusing", "warn") : health("Up", "good"),
        rate?.toFixed(1) ?? "…",
        `${(mean * 1000).toFixed(1)} ms`,
        String(total(replica, (it) => it.gauges.outstanding ?? 0)),
        `${errors.toLocaleString()} of ${calls.toLocaleString()}`,
      ];
    });
    // One that has gone is listed for a minute.
    for (const [id, { replica, at: seen }] of known) {
      if (seen < at - 60_000) known.delete(id);
      else if (seen < at) rows.push([replica.name, health("Gone", "bad"), "", "", "", ""]);
    }
    const headings = ["Service", "Health", "Calls a second", "Mean time", "In hand", "Refused"];
    $("services").replaceChildren(card("Services", table(headings, rows)));
  }

  return {
    /** @param {import("./feed.js").Frame} frame */
    draw({ status, state }) {
      if (performance.now() > surveyedAt + SURVEY_MS) {
        surveyedAt = performance.now();
        const [ticks, seconds] = status.load.map((now, at) => now - load[at]);
        if (ticks > 0) tickSeconds = seconds / ticks;
        load = status.load;
        survey().catch(reason);
      }
      const busy = tickSeconds * feed.about.rate;
      /** @type {Parameters<typeof figures>[0]} */
      const gauges = [
        ["a tick", `${(tickSeconds * 1000).toFixed(2)} ms`],
        ["load", `${(busy * 100).toFixed(1)}%`, busy > 0.7 ? "warn" : ""],
        ["ticks slipped", status.slippedTicks, status.slippedTicks ? "warn" : ""],
        ["agents", state.living],
        ["journal", status.journalAlarm ? "Failing" : "Well", status.journalAlarm ? "bad" : "good"],
      ];
      fill($("gauges"), gauges, () => [card("Engine", figures(gauges))]);

      const { clients, devices } = feed.programme;
      const names = new Set([...clients, ...status.clients].map(({ name }) => name));
      const client = (/** @type {string} */ name) => {
        const [link, declared] = [status.clients, clients].map((all) => all.findIndex((it) => it.name === name));
        const { held, observer } = status.clients[link] ?? {};
        const { required, kinds = [] } = clients[declared] ?? {};
        const there = held ? health("Held until a restart", "warn") : health("Connected", "good");
        const notes = [...kinds, required && "required", observer && "observer"].filter(Boolean);
        return [name, link < 0 ? health("Away", required ? "bad" : "dim") : there, notes.join(", ")];
      };
      fill($("clients"), [clients, status.clients], () => [
        card("Clients", table(["Client", "Health", "Takes"], [...names].map(client))),
      ]);

      const device = (/** @type {(typeof devices)[0]} */ { name, protocol, bridge }) => [
        name,
        status.devices.includes(name) ? health("Online", "good") : health("Offline", "bad"),
        `${protocol}, through ${bridge}`,
      ];
      fill($("devices"), [devices, status.devices], () => [
        card("Devices", table(["Device", "Health", "Protocol"], devices.map(device))),
      ]);
    },
  };
}
