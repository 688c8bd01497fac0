// Draws a frame: the sun's shadows, the sky, occlusion models, solid things, sheer things, and sprites.

import { distance, lerp, times, transform } from "../math.js";
import { Gpu, INSTANCE_NUMBERS, SPRITE_NUMBERS } from "./gpu.js";
import { MAX_LIGHTS, MODEL, SKY, SPRITE } from "./shaders.js";
import { sunView } from "./sun.js";

/** @typedef {import("../math.js").Vec} Vec */
/** @typedef {import("../model/model.js").Model} Model */
/**
 * @typedef {object} Instance
 * @property {Model} model
 * @property {number[]} matrix
 * @property {Vec} [tint] Linear.
 * @property {number} [opacity]
 * @property {number} [glow] At 1 it has its own colour, whatever the light.
 * @property {Vec} [moment] Two rows of the model's table, and the share of the second.
 * @property {boolean} [isOccluder] It hides what is behind it, and the background shows instead.
 * @property {boolean} [isCutAway] The backs of its faces are not drawn, so a room can be seen into.
 */
/** @typedef {{location: Vec, range: number, colour: Vec}} Light */
/**
 * @typedef {object} Air Its colours are linear.
 * @property {Vec} above
 * @property {Vec} below
 * @property {{colour: Vec, distance: number}} [fog]
 * @property {number} ambient
 * @property {number} sun
 * @property {Vec} toSun Its length is 1.
 * @property {boolean} hasShadows
 * @property {boolean} isWater
 * @property {boolean} hasBackdrop There is a picture behind the canvas.
 */
/**
 * @typedef {object} Frame
 * @property {import("../view.js").View} view
 * @property {number} time In seconds.
 * @property {Air} air
 * @property {Instance[]} instances
 * @property {Light[]} lights
 * @property {number[]} sprites Each is a middle, a radius and a premultiplied colour.
 */

const [WHITE, AT_REST, UNMOVED] = [
  [1, 1, 1],
  [0, 0, 0],
  [1, 0, 0, 0, 1, 0, 0, 0, 1],
];
/** The waves repeat after this many seconds, so a float keeps its precision for months. */
const WAVE_PERIOD = 200 * Math.PI;

export class Renderer {
  #gpu;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { powerPreference: "high-performance" });
    if (!gl) throw new Error("This browser has no WebGL2, which the stage needs.");
    this.#gpu = new Gpu(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (this.#gpu = new Gpu(gl)));
  }

  /** Frees what models have taken. */
  clear() {
    this.#gpu.clear();
  }

  /** @param {Frame} frame */
  draw(frame) {
    const [gpu, { gl }] = [this.#gpu, this.#gpu];
    if (gl.isContextLost()) return;
    const sun = sunView(frame.view, frame.air.toSun, gl.drawingBufferWidth);
    gl.depthMask(true);
    if (frame.air.hasShadows) this.#castShadows(frame, sun);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gpu.setFrame(constants(frame, frame.view.matrix, sun));
    for (const test of [gl.BLEND, gl.DEPTH_TEST, gl.CULL_FACE]) gl.disable(test);
    if (!frame.air.hasBackdrop) {
      gpu.use(SKY, { WATER: frame.air.isWater });
      gl.bindVertexArray(null);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }

    const seen = frame.instances.filter((instance) => isInView(instance, frame.view));
    const visible = seen.filter(({ isOccluder }) => !isOccluder);
    const isFaded = (/** @type {Instance} */ { opacity = 1 }) => opacity < 1;
    gl.enable(gl.DEPTH_TEST);
    gl.colorMask(false, false, false, false);
    for (const batch of byModel(seen.filter(({ isOccluder }) => isOccluder)))
      this.#drawBatch(batch, "depth", frame);
    gl.colorMask(true, true, true, true);
    for (const batch of byModel(visible.filter((it) => !isFaded(it))))
      this.#drawBatch(batch, "solid", frame);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    const far = (/** @type {Instance} */ { matrix }) =>
      distance(matrix.slice(12), frame.view.location);
    const sheer = visible.filter(
      (it) => isFaded(it) || it.model.parts.some(({ material }) => material.isBlended),
    );
    sheer.sort((a, b) => far(b) - far(a));
    for (const batch of byModel(sheer.filter((it) => !isFaded(it))))
      this.#drawBatch(batch, "sheer", frame);
    for (const batch of byModel(sheer.filter(isFaded))) this.#drawBatch(batch, "faded", frame);

    if (frame.sprites.length === 0) return;
    gl.disable(gl.CULL_FACE);
    gpu.use(SPRITE);
    gpu.bindSprites();
    gpu.setInstances(new Float32Array(frame.sprites));
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, frame.sprites.length / SPRITE_NUMBERS);
  }

  /** @type {(frame: Frame, sun: ReturnType<typeof sunView>) => void} */
  #castShadows(frame, sun) {
    const [gpu, { gl }] = [this.#gpu, this.#gpu];
    gpu.bindShadowTarget(sun.side);
    gpu.setFrame(constants(frame, sun.matrix, sun));
    gl.viewport(0, 0, sun.side, sun.side);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    const casters = frame.instances.filter(({ opacity = 1, glow = 0 }) => opacity === 1 && glow < 1);
    for (const batch of byModel(casters)) this.#drawBatch(batch, "depth", frame);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /**
   * One draw for each part of a model, however many instances it has.
   * @param {Instance[]} batch
   * @param {"depth" | "solid" | "sheer" | "faded"} pass
   * @param {Frame} frame
   */
  #drawBatch(batch, pass, { air, lights }) {
    const [gpu, { gl }, { model }] = [this.#gpu, this.#gpu, batch[0]];
    gpu.setInstances(pack(batch));
    gpu.bindTable(model.table);
    for (const { geometry, material, skin, at, weightsAt, isMirrored } of model.parts) {
      if (pass === (material.isBlended ? "solid" : "sheer")) continue;
      const { mode, indices, position, normal, targets = [] } = geometry;
      const { maps = {}, metallic = 0, roughness = 0.9, cutoff } = material;
      const posing = { ANIMATED: model.clips.size, SKINNED: skin, MORPHED: targets.length };
      const shading = {
        UNLIT: material.isUnlit || (mode < gl.TRIANGLES && !normal),
        SHEER: pass !== "solid",
        BLENDED: material.isBlended,
        MASKED: cutoff !== undefined,
        RULED: material.isRuled,
        FLAT: !normal,
        BASE_MAP: maps.base,
        METAL_MAP: maps.metal,
        NORMAL_MAP: maps.normal,
        GLOW_MAP: maps.glow,
        WATER: air.isWater,
        LAMPS: lights.length,
        SHADOWS: air.hasShadows,
        UNTINTED: material.isUntinted,
      };
      const uniform = gpu.use(MODEL, {
        ...posing,
        ...(pass === "depth" ? { UNLIT: true } : shading),
      });
      gl.uniform4i(uniform("places"), model.stride, at, weightsAt, targets.length);
      gl.uniformMatrix3fv(uniform("uvTransform"), false, material.uvTransform ?? UNMOVED);
      gl.uniform4fv(uniform("baseColour"), material.colour);
      gl.uniform3fv(uniform("emissive"), material.emissive ?? AT_REST);
      gl.uniform3f(uniform("finish"), metallic, roughness, cutoff ?? 0);
      for (const [name, map] of Object.entries(maps)) if (map) gpu.bindImage(`${name}Map`, map);
      const hasBack = (material.isDoubleSided && !batch[0].isCutAway) || pass === "depth";
      gl[hasBack ? "disable" : "enable"](gl.CULL_FACE);
      gl.frontFace(isMirrored ? gl.CW : gl.CCW);
      gpu.bindGeometry(geometry);
      if (indices) gl.drawElementsInstanced(mode, indices.length, gl.UNSIGNED_INT, 0, batch.length);
      else gl.drawArraysInstanced(mode, 0, position.length / 3, batch.length);
    }
  }
}

/** @type {(frame: Frame, camera: number[], sun: ReturnType<typeof sunView>) => number[]} */
function constants({ view, time, air, lights }, camera, sun) {
  const reach = (/** @type {Light} */ light) =>
    distance(light.location, view.location) - light.range;
  const nearest = [...lights].sort((a, b) => reach(a) - reach(b));
  const slots = Array.from(
    { length: MAX_LIGHTS },
    (_, at) => nearest[at] ?? { location: AT_REST, range: 0, colour: AT_REST },
  );
  return [
    camera,
    sun.matrix,
    [...air.toSun, sun.texel],
    [...view.location, time % WAVE_PERIOD],
    ...[view.ahead, times(view.right, view.halfWidth), times(view.up, view.halfHeight)].map(
      (way) => [...way, 0],
    ),
    [...air.above, air.ambient],
    // At the fog's distance, a twentieth of a thing's own light is left.
    [
      ...(air.fog?.colour ?? lerp(air.above, air.below, 0.5)),
      air.fog ? 2.08 / air.fog.distance : 0,
    ],
    [...air.below, air.sun],
    ...slots.map(({ location, range }) => [...location, range]),
    ...slots.map(({ colour }) => [...colour, 0]),
  ].flat();
}

/**
 * @param {Instance} instance
 * @param {import("../view.js").View} view
 */
function isInView({ model: { bounds, clips }, matrix: m }, view) {
  const scale = Math.max(
    Math.hypot(m[0], m[1], m[2]),
    Math.hypot(m[4], m[5], m[6]),
    Math.hypot(m[8], m[9], m[10]),
  );
  // An animation may reach out of the box that the model has at rest.
  const radius = distance(bounds.min, bounds.max) * scale * (clips.size ? 2 : 0.5);
  return view.sees(transform(m, lerp(bounds.min, bounds.max, 0.5)), radius);
}

/** @param {Instance[]} instances */
function byModel(instances) {
  /** @type {Map<Model, Instance[]>} */
  const batches = new Map();
  for (const instance of instances) {
    if (!batches.get(instance.model)?.push(instance)) batches.set(instance.model, [instance]);
  }
  return batches.values();
}

/** @param {Instance[]} batch */
function pack(batch) {
  const numbers = new Float32Array(batch.length * INSTANCE_NUMBERS);
  batch.forEach(({ matrix, tint = WHITE, opacity = 1, moment = AT_REST, glow = 0 }, nth) => {
    const start = nth * INSTANCE_NUMBERS;
    for (let i = 0; i < 12; i++) numbers[start + i] = matrix[(i >> 2) + 4 * (i & 3)];
    for (let i = 0; i < 3; i++)
      [numbers[start + 12 + i], numbers[start + 16 + i]] = [tint[i], moment[i]];
    [numbers[start + 15], numbers[start + 19]] = [opacity, glow];
  });
  return numbers;
}
