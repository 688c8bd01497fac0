// The parts that need no show.

import assert from "node:assert/strict";
import { test } from "node:test";

import { BacklogError, RefusedError } from "../src/errors.js";
import { Outbox } from "../src/outbox.js";
import { PoseTable } from "../src/poses.js";
import { Schedule } from "../src/schedule.js";
import { encode } from "../src/values.js";

/** Whole numbers below a bound, from a seed. */
function randomFrom(seed) {
  return (bound) => Math.floor(((seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff) * bound);
}

test("the schedule agrees with the rule for holds", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = randomFrom(seed * 7919);
    const schedule = new Schedule();
    const [unfinished, running] = [[], []];
    const holdsBack = (earlier, later) =>
      (earlier.hold && earlier.init) ||
      (earlier.agent === later.agent && (earlier.hold || !running.includes(earlier)));
    const mayStart = (command, index) =>
      !running.includes(command) && !unfinished.slice(0, index).some((c) => holdsBack(c, command));

    for (let step = 0; step < 150; step++) {
      const action = random(3);
      if (action === 0) {
        const [agent, hold, init] = ["abc"[random(3)], random(3) > 0, random(5) === 0];
        unfinished.push({ agent, hold, init, text: "", timeout: 1 });
        schedule.add(unfinished.at(-1));
      } else if (action === 1) {
        const expected = unfinished.find(mayStart);
        assert.equal(schedule.start(0), expected, `seed ${seed}, step ${step}`);
        if (expected) running.push(expected);
      } else if (running.length) {
        const [command] = running.splice(random(running.length), 1);
        unfinished.splice(unfinished.indexOf(command), 1);
        assert.deepEqual([schedule.end(command), schedule.end(command)], [true, false]);
      }
    }
  }
});

test("the outbox sends again what has no acknowledgement", async (t) => {
  t.mock.method(console, "warn", () => {});
  const outbox = new Outbox();
  const numbers = () => [...outbox.take()].map((json) => JSON.parse(json).input.number);
  const receipts = [outbox.add({}), outbox.add({}), outbox.add({})];
  assert.deepEqual([numbers(), numbers()], [[1, 2, 3], []]);
  outbox.refuse({ number: "2", reason: "no such agent" });
  outbox.refuse({ number: "0", reason: "no such agent" });
  assert.equal(console.warn.mock.callCount(), 1);
  outbox.acknowledge({ number: "1", unjournaled: false });
  outbox.acknowledge({ number: "0", unjournaled: false });
  outbox.rewind();
  assert.deepEqual(numbers(), [2, 3]);
  outbox.acknowledge({ number: "3", unjournaled: true });
  assert.equal(await receipts[0], true);
  await assert.rejects(receipts[1], new RefusedError("no such agent"));
  assert.equal(await receipts[2], false);
});

test("the outbox is bounded, and a refusal uses up no number", () => {
  const outbox = new Outbox();
  assert.throws(() => outbox.add({ text: "é".repeat(1 << 19) }), RangeError);
  for (let count = 0; count < 16384; count++) outbox.add({});
  assert.throws(() => outbox.add({}), BacklogError);
  outbox.add({ finish: {} });
  assert.equal([...outbox.take()].length, 1024);
  outbox.acknowledge({ number: "16384", unjournaled: false });
  assert.deepEqual([...outbox.take()], ['{"input":{"number":16385,"finish":{}}}']);
});

test("poses are extrapolated for half a second, and forgotten after five", () => {
  let now = 0;
  const poses = new PoseTable(() => now);
  const frame = (epoch, number, x, more) => {
    const pose = { agent: "Fish", location: [x, 0, 0], linearVelocity: [100, 0, 0] };
    const moving = { ...pose, linearAcceleration: [0, 8, 0], orientation: [0, 0, 0] };
    poses.take({ epoch, number, paused: false, poses: [moving], moved: [], departed: [], ...more });
  };
  const at = (time) => ((now = time), poses.get("Fish")?.location);

  frame("1", "10", 0);
  frame("1", "9", 777);
  assert.deepEqual(at(250), { x: 25, y: 0.25, z: 0 });
  assert.deepEqual(at(4000), { x: 50, y: 1, z: 0 });
  frame("2", "1", 7, { paused: true });
  assert.deepEqual(at(4400), { x: 7, y: 0, z: 0 });
  assert.deepEqual([at(9001), [...poses]], [undefined, []]);
  frame("1", "1", 3);
  assert.deepEqual([...new Map(poses).keys()], ["Fish"]);
  frame("1", "2", 3, { poses: [], departed: ["Fish"] });
  assert.equal(poses.get("Fish"), undefined);
});

test("a value that a script cannot take is refused", () => {
  const nested = (depth) => (depth ? [nested(depth - 1)] : 0);
  assert.ok(encode(nested(32)).list);
  for (const value of [NaN, { x: 1, y: 2 }, nested(33)]) {
    assert.throws(() => encode(value), RangeError);
  }
  for (const value of [null, undefined, 1n, {}, "\ud83d", new Array(1)]) {
    assert.throws(() => encode(value), TypeError);
  }
});

test("a move is read under its key, which does not outlast the epoch", () => {
  const poses = new PoseTable(() => 0);
  const take = (epoch, number, more) =>
    poses.take({ epoch, number, paused: false, poses: [], moved: [], departed: [], ...more });
  const whole = (agent, key) => ({ agent, key, angularVelocity: [9, 0, 0] });
  take("1", "1", { poses: [whole("A", 5), whole("B", 3)] });
  const parts = [1, 2, 3, 4, 5, 6, 3600, 0, -1];
  take("1", "2", { moved: [10, ...parts, -3, ...parts, 100, ...parts] });
  const [a, b] = [poses.get("A"), poses.get("B")];
  assert.deepEqual(b.location, { x: 1, y: 2, z: 3 });
  assert.deepEqual(b.linearVelocity, { x: 4, y: 5, z: 6 });
  assert.deepEqual(a.orientation, { x: 90, y: 0, z: -0.025 });
  assert.deepEqual([a.angularVelocity.x, b.angularVelocity.x], [9, 0]);
  take("2", "1", { moved: [10, ...parts.map(() => 0)] });
  assert.equal(poses.get("A").location.x, 1);
});
