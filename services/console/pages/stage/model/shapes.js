// The models that need no file: four solids a metre across, and a person.

import { fromAngles, normalize } from "../math.js";
import { assemble } from "./model.js";

/** @typedef {import("./model.js").Geometry} Geometry */
/** @typedef {import("./model.js").Source} Source */
/** @typedef {import("./model.js").Channel} Channel */

const SIDES = 20;
const WHITE = { colour: [1, 1, 1, 1], roughness: 0.6 };
const SKIN = { colour: [0.5, 0.3, 0.2, 1], roughness: 0.7, isUntinted: true };

/**
 * Turns an outline about Y.
 * @param {number[][]} outline From the bottom up: a radius, a height, and the normal's two parts.
 * @returns {Geometry}
 */
function lathe(outline, sides = SIDES) {
  const [position, normal, indices] = /** @type {number[][]} */ ([[], [], []]);
  outline.forEach(([radius, y, out, up], ring) => {
    for (let side = 0; side < sides; side++) {
      const [x, z] = [Math.sin, Math.cos].map((wave) => wave((2 * Math.PI * side) / sides));
      position.push(x * radius, y, z * radius);
      normal.push(...normalize([x * out, up, z * out]));
      const [a, b] = [side, (side + 1) % sides].map((at) => ring * sides + at);
      if (ring) indices.push(a - sides, b - sides, b, a - sides, b, a);
    }
  });
  return {
    mode: 4,
    position: new Float32Array(position),
    normal: new Float32Array(normal),
    indices: new Uint32Array(indices),
  };
}

/** @type {(radius: number, height: number) => Geometry} */
function capsule(radius, height) {
  const half = (/** @type {number} */ end) =>
    Array.from({ length: 7 }, (_, step) => {
      const angle = (Math.PI / 2) * (step / 6 + Math.min(end, 0));
      const [out, up] = [Math.cos(angle), Math.sin(angle)];
      return [radius * out, radius * up + end * (height / 2 - radius), out, up];
    });
  return lathe([...half(-1), ...half(1)]);
}

/** @returns {Geometry} */
function box() {
  const position = Array.from({ length: 24 }, (_, at) => (((at / 3) >> (at % 3)) & 1) - 0.5);
  const faces = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
  ];
  const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return { mode: 4, position: new Float32Array(position), indices: new Uint32Array(indices) };
}

/** @type {(geometry: Geometry) => Source} */
const solid = (geometry) => ({
  nodes: [{}],
  pieces: [{ name: "", node: 0, geometry, material: WHITE }],
});

/** @returns {Source} */
function person() {
  /** @type {Source} */
  const { nodes, pieces } = { nodes: [{}], pieces: [] };
  /** @type {(parent: number, translation: number[]) => number} */
  const joint = (parent, translation) => nodes.push({ parent, translation }) - 1;
  /** @type {(parent: number, y: number, radius: number, height: number, shade: number | "skin", scale?: number[], z?: number) => void} */
  const limb = (parent, y, radius, height, shade, scale, z = 0) => {
    const node = nodes.push({ parent, translation: [0, y, z], scale }) - 1;
    const material = shade === "skin" ? SKIN : { colour: [shade, shade, shade, 1], roughness: 0.8 };
    pieces.push({ name: "", node, geometry: capsule(radius, height), material });
  };
  const hips = joint(0, [0, 0.93, 0]);
  limb(hips, 0.27, 0.15, 0.64, 1, [1.12, 1, 0.74]);
  limb(hips, 0.49, 0.09, 0.18, 1, [2.7, 1, 0.85]);
  limb(hips, 0.02, 0.16, 0.32, 0.2, [1.14, 0.85, 0.8]);
  limb(hips, 0.6, 0.048, 0.18, "skin");
  limb(hips, 0.735, 0.092, 0.235, "skin", [0.9, 1, 1.04]);
  limb(hips, 0.72, 0.014, 0.045, "skin", undefined, 0.094);
  // A cap with a peak, and glasses.
  limb(hips, 0.82, 0.1, 0.2, 0.5, [0.92, 0.6, 1.06], -0.004);
  limb(hips, 0.8, 0.08, 0.16, 0.5, [1, 0.12, 1.15], 0.07);
  limb(hips, 0.752, 0.035, 0.07, 0.01, [2.15, 0.6, 1.3], 0.058);
  const sides = [1, -1].map((side) => {
    const [leg, arm] = [joint(hips, [0.095 * side, 0, 0]), joint(hips, [0.215 * side, 0.49, 0])];
    const [knee, elbow] = [joint(leg, [0, -0.44, 0]), joint(arm, [0, -0.29, 0])];
    limb(leg, -0.21, 0.083, 0.56, 0.2);
    limb(knee, -0.22, 0.064, 0.52, 0.2);
    limb(knee, -0.45, 0.04, 0.08, 0.05, [1.4, 1, 3.2], 0.05);
    limb(arm, -0.13, 0.055, 0.4, 1);
    limb(elbow, -0.11, 0.046, 0.31, 1);
    limb(elbow, -0.3, 0.04, 0.14, "skin", [0.65, 1, 1]);
    return { side, leg, arm, knee, elbow };
  });

  /** @type {(node: number, seconds: number, pitch: (share: number) => number) => Channel} */
  const swing = (node, seconds, pitch) => {
    const shares = Array.from({ length: 17 }, (_, step) => step / 16);
    const values = shares.flatMap((share) => fromAngles([0, pitch(share), 0]));
    return { node, path: "rotation", times: shares.map((share) => share * seconds), values };
  };
  const wave = (/** @type {number} */ share) => Math.sin(2 * Math.PI * share);
  const idle = sides.map(({ elbow }) => swing(elbow, 4, (t) => -12 - 3 * wave(t)));
  const walk = sides.flatMap(({ side, leg, arm, knee, elbow }) => [
    swing(leg, 1, (t) => -26 * side * wave(t) - 5),
    swing(knee, 1, (t) => 6 + 45 * Math.max(side * wave(t + 0.3), 0)),
    swing(arm, 1, (t) => 22 * side * wave(t)),
    swing(elbow, 1, (t) => -24 + 10 * side * wave(t)),
  ]);
  /** @type {Channel[]} */
  const fall = [
    swing(0, 0.7, (t) => -88 * t * t),
    { node: 0, path: "translation", times: [0, 0.7], values: [0, 0, 0, 0, 0.1, 0.5] },
    ...sides.map(({ side, arm }) => swing(arm, 0.7, (t) => -(90 + 70 * side) * t)),
  ];
  const animations = Object.entries({ idle, walk, fall }).map(([name, channels]) => ({
    name,
    channels,
  }));
  return { nodes, pieces, animations };
}

/** @type {Record<string, () => Source>} */
const SHAPES = {
  box: () => solid(box()),
  sphere: () => solid(capsule(0.5, 1)),
  capsule: () => solid(capsule(0.25, 1)),
  cylinder: () =>
    solid(
      lathe([
        [0, -0.5, 0, -1],
        [0.5, -0.5, 0, -1],
        [0.5, -0.5, 1, 0],
        [0.5, 0.5, 1, 0],
        [0.5, 0.5, 0, 1],
        [0, 0.5, 0, 1],
      ]),
    ),
  person,
};

/** @type {Map<string, import("./model.js").Model>} */
const made = new Map();

/** @param {string} name */
export function isShape(name) {
  return Object.hasOwn(SHAPES, name);
}

/** @param {string} name */
export function shape(name) {
  const model = made.get(name) ?? assemble(SHAPES[name]());
  made.set(name, model);
  return model;
}
