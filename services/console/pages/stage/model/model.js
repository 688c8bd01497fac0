// A model as the renderer takes it, whatever file it came from. Lengths are in metres.
//
// Every clip is worked out beforehand, as rows of matrices in one table. An instance then needs
// only the numbers of two rows, so a flock is one draw in which each member has its own stroke.

import {
  IDENTITY,
  UNTURNED,
  compose,
  determinant,
  enclose,
  extend,
  lerp,
  multiply,
  noBounds,
  normalize,
  slerp,
  transform,
} from "../math.js";

/** @typedef {import("../math.js").Vec} Vec */
/** @typedef {import("../math.js").Mat} Mat */

/**
 * @typedef {object} Geometry
 * @property {number} mode As in glTF and WebGL: 4 is triangles.
 * @property {Float32Array} position
 * @property {Uint32Array} [indices]
 * @property {Float32Array} [normal] With none, its faces are flat.
 * @property {Float32Array} [uv]
 * @property {Float32Array} [colour] Three or four numbers for each vertex.
 * @property {Float32Array} [joints]
 * @property {Float32Array} [weights]
 * @property {{position?: Float32Array, normal?: Float32Array}[]} [targets]
 */
/** @typedef {{image: ImageBitmap, wrapS?: number, wrapT?: number, magFilter?: number}} Texture */
/**
 * @typedef {object} Material
 * @property {Vec} colour Linear, with its alpha.
 * @property {number} [metallic]
 * @property {number} [roughness]
 * @property {Vec} [emissive]
 * @property {{base?: Texture, metal?: Texture, normal?: Texture, glow?: Texture}} [maps]
 * @property {number[]} [uvTransform] 3 by 3.
 * @property {number} [cutoff] Fragments with less alpha are left out.
 * @property {boolean} [isBlended]
 * @property {boolean} [isDoubleSided]
 * @property {boolean} [isUnlit]
 * @property {boolean} [isUntinted] A peer's colour leaves it alone.
 * @property {boolean} [isRuled] It has a line every metre, in place of looks of its own.
 */
/**
 * @typedef {object} Node Each comes after its parent.
 * @property {number} [parent]
 * @property {Mat} [matrix]
 * @property {Vec} [translation]
 * @property {Vec} [rotation]
 * @property {Vec} [scale]
 * @property {Vec} [weights]
 */
/** @typedef {{node: number, unbind: Mat}[]} Skin */
/** @typedef {{name: string, node: number, geometry: Geometry, material: Material, skin?: Skin}} Piece */
/**
 * @typedef {object} Channel
 * @property {number} node
 * @property {"translation" | "rotation" | "scale" | "weights"} path
 * @property {ArrayLike<number>} times
 * @property {ArrayLike<number>} values
 * @property {string} [interpolation]
 */
/** @typedef {{nodes: Node[], pieces: Piece[], animations?: {name: string, channels: Channel[]}[]}} Source */
/** @typedef {Piece & {at: number, weightsAt: number, rest: Mat, isMirrored: boolean, bounds: Bounds}} Part */
/** @typedef {import("../math.js").Bounds} Bounds */
/** @typedef {{row: number, steps: number, seconds: number}} Clip It has one more row than steps. */
/**
 * @typedef {object} Model
 * @property {Part[]} parts
 * @property {Map<string, Clip>} clips
 * @property {Float32Array} table Four numbers a texel, and three texels a matrix. Row 0 is at rest.
 * @property {number} stride The texels of a row.
 * @property {Bounds} bounds
 */

const STEPS_A_SECOND = 30;
/** 32 MiB. Clips that would need more are sampled less often. */
const MAX_TEXELS = 1 << 21;

/**
 * @param {Source} source
 * @returns {Model}
 */
export function assemble({ nodes, pieces, animations = [] }) {
  let stride = 0;
  /** @type {Map<Skin | number, number>} */
  const places = new Map();
  const take = (/** @type {number} */ texels) => (stride += texels) - texels;
  const rest = worlds(nodes);
  const bounds = noBounds();
  const parts = pieces.map((piece) => {
    const { skin, node, geometry } = piece;
    if (!places.has(skin ?? node)) places.set(skin ?? node, take(3 * (skin?.length ?? 1)));
    const own = measure(piece, rest);
    enclose(bounds, own, IDENTITY);
    const [at, weightsAt] = [places.get(skin ?? node) ?? 0, take(geometry.targets?.length ?? 0)];
    return {
      ...piece,
      at,
      weightsAt,
      rest: rest[node],
      isMirrored: determinant(rest[node]) < 0,
      bounds: own,
    };
  });

  const lengths = animations.map(({ channels }) =>
    channels.reduce((most, { times }) => Math.max(most, times[times.length - 1] || 0), 0),
  );
  const spareRows = MAX_TEXELS / stride - 1 - 2 * lengths.length;
  if (spareRows < 0) throw new Error("it has too many nodes and animations");
  const rate = Math.min(STEPS_A_SECOND, spareRows / lengths.reduce((a, b) => a + b, 0));
  const steps = lengths.map((seconds) => Math.max(Math.ceil(seconds * rate), 1));
  const table = new Float32Array(4 * stride * steps.reduce((rows, n) => rows + n + 1, 1));

  let row = 0;
  const writeRow = (/** @type {Node[]} */ posed) => {
    const [start, matrices] = [row++ * stride, worlds(posed)];
    for (const [owner, at] of places) {
      const all =
        typeof owner === "number"
          ? [matrices[owner]]
          : owner.map(({ node, unbind }) => multiply(matrices[node], unbind));
      all.forEach((m, joint) => {
        for (let i = 0; i < 12; i++)
          table[4 * (start + at + 3 * joint) + i] = m[(i >> 2) + 4 * (i & 3)];
      });
    }
    for (const { node, geometry, weightsAt } of parts) {
      geometry.targets?.forEach(
        (_, i) => (table[4 * (start + weightsAt + i)] = posed[node].weights?.[i] ?? 0),
      );
    }
  };
  writeRow(nodes);
  const clips = new Map();
  animations.forEach(({ name, channels }, i) => {
    clips.set(name, { row, steps: steps[i], seconds: lengths[i] });
    const posed = nodes.map((node) => ({ ...node }));
    for (let step = 0; step <= steps[i]; step++) {
      const time = (lengths[i] * step) / steps[i];
      for (const channel of channels) posed[channel.node][channel.path] = sample(channel, time);
      writeRow(posed);
    }
  });
  return { parts, clips, table, stride, bounds };
}

/**
 * A model of some of another's parts.
 * @param {Model} model
 * @param {(part: Part) => boolean} isKept
 * @returns {Model}
 */
export function excerpt(model, isKept) {
  const [parts, bounds] = [model.parts.filter(isKept), noBounds()];
  for (const part of parts) enclose(bounds, part.bounds, IDENTITY);
  return { ...model, parts, bounds };
}

/** @param {Node[]} nodes */
function worlds(nodes) {
  /** @type {Mat[]} */
  const all = [];
  for (const { parent, matrix, translation = [0, 0, 0], rotation = UNTURNED, scale } of nodes) {
    const own = matrix ?? compose(translation, normalize(rotation), scale);
    all.push(parent === undefined ? own : multiply(all[parent], own));
  }
  return all;
}

/** @type {WeakMap<Geometry, Bounds>} A mesh may be placed many times. */
const boxes = new WeakMap();

/**
 * @param {Piece} piece
 * @param {Mat[]} rest
 */
function measure({ node, skin, geometry }, rest) {
  const { position, joints } = geometry;
  const bound = skin?.map(({ node, unbind }) => multiply(rest[node], unbind));
  const known = bound ? undefined : boxes.get(geometry);
  const box = known ?? noBounds();
  for (let at = 0; !known && at < position.length; at += 3) {
    const point = [position[at], position[at + 1], position[at + 2]];
    extend(
      box,
      bound && joints ? transform(bound[joints[(at / 3) * 4]] ?? IDENTITY, point) : point,
    );
  }
  if (bound) return box;
  boxes.set(geometry, box);
  const placed = noBounds();
  enclose(placed, box, rest[node]);
  return placed;
}

/**
 * @param {Channel} channel
 * @param {number} time
 * @returns {Vec}
 */
function sample({ path, times, values, interpolation }, time) {
  const isCubic = interpolation === "CUBICSPLINE";
  const width = values.length / times.length / (isCubic ? 3 : 1);
  // A cubic key is a tangent in, a value and a tangent out.
  const key = (/** @type {number} */ at, part = 1) =>
    Array.from({ length: width }, (_, i) => values[(isCubic ? 3 * at + part : at) * width + i]);
  let [at, next] = [0, times.length];
  while (next - at > 1) {
    const middle = (at + next) >> 1;
    if (times[middle] <= time) at = middle;
    else next = middle;
  }
  if (next === times.length || time <= times[at] || interpolation === "STEP") return key(at);
  const span = times[next] - times[at];
  const t = (time - times[at]) / span;
  if (!isCubic) return (path === "rotation" ? slerp : lerp)(key(at), key(next), t);
  const [leaving, arriving] = [key(at, 2), key(next, 0)];
  return lerp(key(at), key(next), t * t * (3 - 2 * t)).map(
    (n, i) => n + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]),
  );
}
