// What lives on the graphics card: programs, buffers and textures, each made when first needed.

import { TABLE_WIDTH } from "./shaders.js";

/** @typedef {import("../model/model.js").Geometry} Geometry */
/** @typedef {{vertex: string, fragment: string}} Shader */
/** @typedef {(name: string) => WebGLUniformLocation | null} Uniforms */

/** Each sampler has the texture unit of its place here. */
export const SAMPLERS = "table targets baseMap metalMap normalMap glowMap shadowMap".split(" ");
const ATTRIBUTES = /** @type {const} */ ([
  "position",
  "normal",
  "uv",
  "colour",
  "joints",
  "weights",
]);
/** An instance is three rows of a matrix, a tint and a moment, of four numbers each. */
export const INSTANCE_NUMBERS = 20;
export const SPRITE_NUMBERS = 8;

export class Gpu {
  /** @type {Map<Shader, Map<string, {program: WebGLProgram, uniforms: Uniforms}>>} */
  #programs = new Map();
  /** @type {Map<object, any>} By what each was made from. */
  #made = new Map();
  /** @type {(() => void)[]} */
  #disposals = [];
  #instances;
  #frame;
  /** @type {{side: number, target: WebGLFramebuffer, map: WebGLTexture} | undefined} */
  #shadows;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.#instances = gl.createBuffer();
    this.#frame = gl.createBuffer();
    // For meshes that lack them.
    gl.vertexAttrib4f(ATTRIBUTES.indexOf("normal"), 0, 1, 0, 0);
    gl.vertexAttrib4f(ATTRIBUTES.indexOf("colour"), 1, 1, 1, 1);
  }

  /** Frees the meshes and the textures. */
  clear() {
    for (const dispose of this.#disposals.splice(0)) dispose();
    this.#made.clear();
  }

  /** @param {number[]} numbers The shaders' Frame block. */
  setFrame(numbers) {
    const { gl } = this;
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, this.#frame);
    gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array(numbers), gl.STREAM_DRAW);
  }

  /** @param {Float32Array} numbers */
  setInstances(numbers) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STREAM_DRAW);
  }

  /**
   * @param {Shader} shader
   * @param {Record<string, unknown>} features
   */
  use(shader, features = {}) {
    const defines = Object.keys(features).reduce(
      (all, name) => (features[name] ? `${all}#define ${name}\n` : all),
      "",
    );
    const variants = this.#programs.get(shader) ?? new Map();
    const variant = variants.get(defines) ?? this.#compile(shader, defines);
    this.#programs.set(shader, variants.set(defines, variant));
    this.gl.useProgram(variant.program);
    return /** @type {Uniforms} */ (variant.uniforms);
  }

  /** @param {Geometry} geometry */
  bindGeometry(geometry) {
    const { gl } = this;
    this.#bindArray(geometry, () => {
      ATTRIBUTES.forEach((name, at) => {
        const numbers = geometry[name];
        if (!numbers?.length) return;
        this.#fill(gl.ARRAY_BUFFER, numbers);
        gl.enableVertexAttribArray(at);
        gl.vertexAttribPointer(
          at,
          Math.min((3 * numbers.length) / geometry.position.length, 4),
          gl.FLOAT,
          false,
          0,
          0,
        );
      });
      if (geometry.indices) this.#fill(gl.ELEMENT_ARRAY_BUFFER, geometry.indices);
      this.#pointAtInstances(ATTRIBUTES.length, INSTANCE_NUMBERS);
    });
    const { targets, position } = geometry;
    if (!targets?.length) return;
    this.#bindTexture("targets", targets, () => {
      const texels = new Float32Array((position.length / 3) * targets.length * 8);
      targets.forEach((target, nth) =>
        [target.position, target.normal].forEach((moves, half) =>
          moves?.subarray(0, position.length).forEach((n, at) => {
            texels[8 * (Math.floor(at / 3) * targets.length + nth) + 4 * half + (at % 3)] = n;
          }),
        ),
      );
      this.#uploadTable(texels);
    });
  }

  /**
   * Sends the draws that follow to the shadow map.
   * @param {number} side In texels.
   */
  bindShadowTarget(side) {
    const { gl } = this;
    if (this.#shadows?.side === side)
      return gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadows.target);
    gl.deleteFramebuffer(this.#shadows?.target ?? null);
    gl.deleteTexture(this.#shadows?.map ?? null);
    const [target, map] = [gl.createFramebuffer(), gl.createTexture()];
    this.#shadows = { side, target, map };
    gl.activeTexture(gl.TEXTURE0 + SAMPLERS.indexOf("shadowMap"));
    gl.bindTexture(gl.TEXTURE_2D, map);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, map, 0);
  }

  bindSprites() {
    this.#bindArray(this, () => this.#pointAtInstances(0, SPRITE_NUMBERS));
  }

  /** @param {Float32Array} table */
  bindTable(table) {
    this.#bindTexture("table", table, () => this.#uploadTable(table));
  }

  /**
   * @param {string} sampler
   * @param {import("../model/model.js").Texture} texture
   */
  bindImage(sampler, texture) {
    const { gl } = this;
    this.#bindTexture(sampler, texture, () => {
      const format = sampler === "baseMap" || sampler === "glowMap" ? gl.SRGB8_ALPHA8 : gl.RGBA8;
      gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, gl.UNSIGNED_BYTE, texture.image);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, texture.magFilter ?? gl.LINEAR);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, texture.wrapS ?? gl.REPEAT);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, texture.wrapT ?? gl.REPEAT);
    });
  }

  /** @type {(key: object, describe: () => void) => void} */
  #bindArray(key, describe) {
    const { gl } = this;
    if (this.#made.has(key)) return gl.bindVertexArray(this.#made.get(key));
    const array = gl.createVertexArray();
    this.#made.set(key, array);
    this.#disposals.push(() => gl.deleteVertexArray(array));
    gl.bindVertexArray(array);
    describe();
  }

  /** @type {(sampler: string, key: object, upload: () => void) => void} */
  #bindTexture(sampler, key, upload) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + SAMPLERS.indexOf(sampler));
    if (this.#made.has(key)) return gl.bindTexture(gl.TEXTURE_2D, this.#made.get(key));
    const texture = gl.createTexture();
    this.#made.set(key, texture);
    this.#disposals.push(() => gl.deleteTexture(texture));
    gl.bindTexture(gl.TEXTURE_2D, texture);
    upload();
  }

  /** @type {(target: number, numbers: Float32Array | Uint32Array) => void} */
  #fill(target, numbers) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    this.#disposals.push(() => gl.deleteBuffer(buffer));
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, numbers, gl.STATIC_DRAW);
  }

  /** @type {(first: number, numbers: number) => void} */
  #pointAtInstances(first, numbers) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
    for (let at = 0; at < numbers / 4; at++) {
      gl.enableVertexAttribArray(first + at);
      gl.vertexAttribPointer(first + at, 4, gl.FLOAT, false, 4 * numbers, 16 * at);
      gl.vertexAttribDivisor(first + at, 1);
    }
  }

  /** @param {Float32Array} texels */
  #uploadTable(texels) {
    const { gl } = this;
    const height = Math.ceil(texels.length / 4 / TABLE_WIDTH);
    const whole = new Float32Array(4 * TABLE_WIDTH * height);
    whole.set(texels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TABLE_WIDTH, height, 0, gl.RGBA, gl.FLOAT, whole);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  /**
   * @param {Shader} shader
   * @param {string} defines
   */
  #compile({ vertex, fragment }, defines) {
    const { gl } = this;
    const program = gl.createProgram();
    const logs = [vertex, fragment].map((source, at) => {
      const shader = gl.createShader(at ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
      if (!shader) return () => "";
      const precision = ["float", "int", "sampler2D"]
        .map((type) => `precision highp ${type};`)
        .join("");
      gl.shaderSource(shader, `#version 300 es\n${defines}${precision}${source}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return () => gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(
        `a shader did not compile: ${logs.map((log) => log()).join("")}${gl.getProgramInfoLog(program)}`,
      );
    }
    gl.useProgram(program);
    const places = new Map();
    /** @type {Uniforms} */
    const uniforms = (name) =>
      (places.has(name) ? places : places.set(name, gl.getUniformLocation(program, name))).get(
        name,
      );
    SAMPLERS.forEach((name, unit) => gl.uniform1i(uniforms(name), unit));
    return { program, uniforms };
  }
}
