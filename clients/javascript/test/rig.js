// The real binary, running the rehearsal on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect as dial, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { connect } from "../src/dramaturg.js";

/** Only something that would hang takes this long. */
export const PATIENCE_MS = 60_000;

const root = fileURLToPath(new URL("../../..", import.meta.url));
const target = process.env.CARGO_TARGET_DIR ?? "target";
const binary = process.env.BINARY ?? resolve(root, target, "debug/dramaturg");

for (const name of Object.keys(process.env)) {
  if (name.startsWith("DRAMATURG_")) delete process.env[name];
}

export async function until(condition) {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const result = await condition();
    if (result) return result;
    await sleep(10);
  }
  throw new Error(`gave up waiting for ${condition}`);
}

/** Starts the show, behind a network that can be cut and that keeps its address across restarts. */
export async function venue(t, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "dramaturg-"));
  const script = join(root, "clients/rehearsal.xml");
  const args = ["run", script, "--listen", "127.0.0.1:0", "--journal", join(folder, "journal")];
  const [sockets, clients] = [new Set(), []];
  let show, port;

  async function start() {
    const env = { ...process.env, HOME: folder, XDG_STATE_HOME: folder };
    show = spawn(binary, [...args, ...flags], { env, stdio: ["ignore", "ignore", "pipe"] });
    let said = "";
    show.stderr.on("data", (data) => (said += data));
    port = await until(() => {
      if (show.exitCode !== null) throw new Error(`the show has ended:\n${said}`);
      return /127\.0\.0\.1:(\d+)\D/.exec(said)?.[1];
    });
  }

  async function kill() {
    port = undefined;
    if (show.kill("SIGKILL")) await once(show, "exit");
  }

  const cut = () => sockets.forEach((socket) => socket.destroy());
  const network = createServer((near) => {
    if (!port) return near.destroy();
    const far = dial(Number(port), "127.0.0.1");
    sockets.add(near);
    near.pipe(far).pipe(near);
    near.on("error", () => {}).on("close", () => (far.destroy(), sockets.delete(near)));
    far.on("error", () => near.destroy());
  });
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close(0)));
    cut();
    network.close();
    await kill();
    rmSync(folder, { recursive: true });
  });
  await Promise.all([start(), once(network.listen(0, "127.0.0.1"), "listening")]);
  const address = `127.0.0.1:${network.address().port}`;

  return {
    address,
    cut,
    restart: () => kill().then(start),
    /** A client that has had the show's one `<init>` command, if that is for it. */
    async join(name = "dome", options = {}) {
      const client = await connect(name, { address, timeoutMs: PATIENCE_MS, ...options });
      clients.push(client);
      if (options.kinds?.includes("gfx") ?? true) (await client.receive(PATIENCE_MS)).finish();
      return client;
    },
  };
}
