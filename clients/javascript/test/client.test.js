// The client against the real binary.

import assert from "node:assert/strict";
import { test } from "node:test";

import { connect, DisconnectedError, RefusedError } from "../src/dramaturg.js";
import { PATIENCE_MS, until, venue } from "./rig.js";

/** Does the next commands. */
async function texts(client, count) {
  const done = [];
  while (done.length < count) {
    const command = await client.receive(PATIENCE_MS);
    command.finish();
    done.push(command.text);
  }
  return done;
}

test("a signal comes back as a command", async (t) => {
  const client = await (await venue(t)).join();
  assert.equal(await client.send("Echo", "SAY", 'Dr. "No" 🐟'), true);
  const { agent, kind, hold, words } = await client.receive(PATIENCE_MS);
  assert.deepEqual([agent, kind, hold, words], ["Echo", "gfx", false, ["say", 'Dr. "No" 🐟']]);
});

test("values keep their types", async (t) => {
  const client = await (await venue(t)).join();
  client.send("Echo", "JSON", [1.5, "0451", true, [2]]);
  assert.deepEqual(JSON.parse(await texts(client, 1)), [1.5, "0451", true, [2]]);
  client.send("Echo", "SAY", { x: 1, y: 2, z: 3 });
  client.set("Echo", "level", 7);
  client.send("Echo", "LEVEL");
  assert.deepEqual(await texts(client, 2), ["say 1 2 3", "level 7"]);
});

test("a refused input does not stop the next", async (t) => {
  t.mock.method(console, "warn", () => {});
  const client = await (await venue(t)).join();
  const [refused, taken] = [client.send("Nobody", "SAY", 1), client.send("Echo", "SAY", 2)];
  assert.equal(await taken, true);
  await assert.rejects(refused, { name: "RefusedError", message: /Nobody/ });
  assert.deepEqual(await texts(client, 1), ["say 2"]);
});

test("commands go by kind and group", async (t) => {
  const { join } = await venue(t);
  const speaker = await join("speaker", { kinds: ["aud"] });
  const screen = await join("screen", { kinds: ["gfx"], groups: ["screens"] });
  const desk = await join("desk", { observer: true });
  await Promise.all([speaker.send("Echo", "CALL"), speaker.send("Echo", "CALL")]);
  assert.deepEqual(await texts(speaker, 2), ["for aud", "for aud"]);
  assert.deepEqual(await texts(screen, 2), ["for screens", "for screens"]);
  assert.deepEqual(await texts(desk, 2), ["for aud", "for screens"]);
});

test("a hold keeps back only its own agent, and the script hears how it ended", async (t) => {
  const client = await (await venue(t)).join();
  await client.send("Narrator", "NARRATE");
  client.send("Echo", "SAY", "meanwhile");
  const narration = await client.receive(PATIENCE_MS);
  assert.deepEqual([narration.text, await texts(client, 1)], ["narrate", ["say meanwhile"]]);
  assert.equal(await client.receive(0), undefined);
  narration.fail(new Error("no such file"));
  narration.finish();
  assert.deepEqual(await texts(client, 2), ["bow", "narrated failed"]);

  client.send("Narrator", "HURRY");
  assert.equal((await client.receive(PATIENCE_MS)).text, "hurry");
  assert.deepEqual(await texts(client, 1), ["narrated timeout"]);
});

test("a loop finishes each command, and ends with the show", async (t) => {
  const client = await (await venue(t)).join();
  client.send("Narrator", "NARRATE");
  const seen = [];
  for await (const command of client) {
    seen.push(command.text);
    if (command.words[0] === "narrated") client.send("Echo", "END");
  }
  assert.deepEqual(seen, ["narrate", "bow", "narrated ok", "curtain"]);
  assert.throws(() => client.send("Echo", "SAY", 1), DisconnectedError);
});

test("a restart resets the client before its commands", async (t) => {
  const seen = [];
  const client = await (await venue(t)).join("dome", { onReset: () => seen.push("reset") });
  seen.length = 0;
  client.send("Echo", "RESTART");
  while (!seen.includes("make Echo")) seen.push(...(await texts(client, 1)));
  assert.deepEqual(seen.slice(-2), ["reset", "make Echo"]);
});

for (const fault of ["cut", "restart"]) {
  test(`nothing is lost or doubled by a ${fault}`, async (t) => {
    const place = await venue(t);
    const client = await place.join();
    const receipts = [];
    for (let round = 0; round < 3; round++) {
      for (let n = 0; n < 1500; n++) receipts.push(client.send("Echo", "SAY", receipts.length));
      await receipts.at(-1400);
      await place[fault]();
    }
    client.send("Echo", "SAY", "last");
    const expected = [...receipts.keys(), "last"].map((what) => `say ${what}`);
    assert.deepEqual(await texts(client, expected.length), expected);
    assert.ok((await Promise.all(receipts)).every(Boolean));
  });
}

test("poses come and go on their own stream", async (t) => {
  const { join, cut } = await venue(t);
  const client = await join();
  const poses = client.watchPoses();
  const first = await until(() => poses.get("Fish"));
  assert.deepEqual(first.linearVelocity, { x: 1000, y: 0, z: 0 });
  cut();
  await until(() => poses.get("Fish")?.location.x > first.location.x + 1000);
  await until(() => {
    client.setPose("Head", { location: { x: 1, y: 1700, z: 3 } });
    return poses.get("Head")?.location.y === 1700;
  });
  assert.throws(() => client.setPose("Head", { position: { x: 0, y: 0, z: 0 } }), TypeError);
});

test("a watcher of some agents is sent no others", async (t) => {
  const client = await (await venue(t)).join();
  const [all, fish] = [client.watchPoses(), client.watchPoses("Fish")];
  await until(() => all.get("Head") && fish.get("Fish"));
  assert.deepEqual([...fish].length, 1);
});

test("a client is replaced by one of the same name, or refused over a limit", async (t) => {
  const { join } = await venue(t);
  const [first] = [await join(), await join()];
  await assert.rejects(first[Symbol.asyncIterator]().next(), DisconnectedError);
  await assert.rejects(join("x".repeat(257)), RefusedError);
});

test("a show with a token needs it", async (t) => {
  const token = "open+sesame/0123456789=";
  const { address, join } = await venue(t, "--token", token);
  const poses = (await join("dome", { token })).watchPoses();
  await until(() => poses.get("Fish"));
  const turnedAway = connect("other", { address, token: "wrong", timeoutMs: 1000 });
  await assert.rejects(turnedAway, { name: "DisconnectedError", message: /token/ });
});
