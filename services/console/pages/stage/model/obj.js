// Wavefront OBJ, with the colours and textures of its .mtl files. Objects have the engine's names.

import { cross, linear } from "../math.js";
import { decodeText } from "../text.js";
import { decodeImage } from "./gltf.js";

/** @typedef {import("./model.js").Material} Material */
/** @typedef {import("./container.js").Read} Read */

/** @type {Material} */
const PLAIN = { colour: [0.42, 0.45, 0.5, 1], isDoubleSided: true, isRuled: true };
const MAX_CORNERS = 10_000;

/**
 * @param {Uint8Array} bytes
 * @param {Read} read
 * @param {string} unnamed The name of what comes before any name.
 * @returns {Promise<import("./model.js").Source>}
 */
export async function readObj(bytes, read, unnamed) {
  /** @type {Record<string, number[][]>} */
  const lists = { v: [], vt: [], vn: [] };
  /** @type {Map<string, Material>} */
  const materials = new Map();
  /** @type {Map<string, {name: string, look: string, faces: {line: number, corners: number[][]}[]}>} */
  const runs = new Map();
  let [name, look, groups] = [unnamed, "", "objects"];
  for (const { line, keyword, rest } of statements(decodeText(bytes))) {
    const words = rest.split(/\s+/);
    if (Object.hasOwn(lists, keyword)) {
      const numbers = words.slice(0, 3).map(Number);
      if (!numbers.every(Number.isFinite))
        throw new Error(`line ${line}: a coordinate is not a number`);
      lists[keyword].push(numbers);
    } else if (keyword === "f") {
      if (words.length > MAX_CORNERS)
        throw new Error(`line ${line}: a face has over ${MAX_CORNERS} corners`);
      const counts = [lists.v.length, lists.vt.length, lists.vn.length];
      const corners = words.map((word) =>
        word
          .split("/")
          .map((n, list) => (Number(n) < 0 ? counts[list] + Number(n) : Number(n) - 1)),
      );
      const run = runs.get(`${name}\n${look}`) ?? { name, look, faces: [] };
      runs.set(`${name}\n${look}`, run);
      run.faces.push({ line, corners });
      if (groups === "undecided") groups = "objects";
    } else if (keyword === "o" || (keyword === "g" && groups === "objects")) {
      [name, groups] = [rest || unnamed, keyword === "o" ? "undecided" : groups];
    } else if (keyword === "g") {
      groups = "parts";
    } else if (keyword === "usemtl") {
      look = rest;
    } else if (keyword === "mtllib") {
      // Models often travel without their materials, and the engine does not need them.
      await readMaterials(rest, read, materials).catch(() => {});
    }
  }
  const pieces = [...runs.values()].map(({ name, look, faces }) => {
    const corners = faces.flatMap(({ line, corners }) => {
      const points = corners.map(([v]) => lists.v[v]);
      if (points.some((point) => !point))
        throw new Error(`line ${line}: a face uses a vertex that is not there`);
      return triangulate(points).map((at) => corners[at]);
    });
    /** @type {(list: number[][], at: number, pick?: (all: number[]) => number[]) => Float32Array | undefined} */
    const gather = (list, at, pick = ([x, y = 0, z = 0]) => [x, y, z]) =>
      corners.every((corner) => list[corner[at]])
        ? new Float32Array(corners.flatMap((corner) => pick(list[corner[at]])))
        : undefined;
    const position = gather(lists.v, 0) ?? new Float32Array();
    const [uv, normal] = [gather(lists.vt, 1, ([u, v = 0]) => [u, 1 - v]), gather(lists.vn, 2)];
    return {
      name,
      node: 0,
      geometry: { mode: 4, position, uv, normal },
      material: materials.get(look) ?? PLAIN,
    };
  });
  return { nodes: [{}], pieces };
}

/** @param {string} text */
function* statements(text) {
  let [line, held] = [0, ""];
  for (const written of text.split(/\r\n?|\n/)) {
    line++;
    held += written.replace(/(^|\s)#.*/, "").trim();
    if (held.endsWith("\\")) {
      held = `${held.slice(0, -1)} `;
      continue;
    }
    const [, keyword, rest] = held.match(/^(\S*)\s*(.*)/) ?? [];
    held = "";
    yield { line, keyword: keyword.toLowerCase(), rest };
  }
}

/**
 * @param {string} file
 * @param {Read} read
 * @param {Map<string, Material>} materials
 */
async function readMaterials(file, read, materials) {
  let material = { ...PLAIN };
  for (const { keyword, rest } of statements(decodeText(await read(file)))) {
    const words = rest.split(/\s+/);
    const [r, g = r, b = r] = words.map(Number);
    if (keyword === "newmtl")
      materials.set(rest, (material = { colour: [1, 1, 1, 1], isDoubleSided: true }));
    if (keyword === "kd") material.colour = [...linear([r, g, b]), material.colour[3]];
    if (keyword === "ke") material.emissive = linear([r, g, b]);
    if (keyword === "d")
      [material.colour, material.isBlended] = [[...material.colour.slice(0, 3), r], r < 1];
    if (keyword === "map_kd") {
      const name = file.replace(/[^/\\]*$/, "") + (rest.startsWith("-") ? words.at(-1) : rest);
      const image = await read(name)
        .then((bytes) => decodeImage(bytes, name))
        .catch(() => undefined);
      material.maps = image && { base: { image } };
    }
  }
}

/**
 * Cuts off one ear after another, since a floor's outline need not be convex.
 * @param {number[][]} points
 * @returns {number[]} Three of the points' places for each triangle.
 */
function triangulate(points) {
  if (points.length <= 3) return points.length === 3 ? [0, 1, 2] : [];
  const normal = points
    .map((point, at) => cross(point, points[(at + 1) % points.length]))
    .reduce((sum, term) => sum.map((n, i) => n + term[i]));
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const [u, v, sign] = [(axis + 1) % 3, (axis + 2) % 3, Math.sign(normal[axis])];
  /** @type {(...corners: number[]) => number} */
  const turn = (...corners) => {
    const [a, b, c] = corners.map((at) => points[at]);
    return sign * ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]));
  };
  const [left, triangles] = [[...points.keys()], /** @type {number[]} */ ([])];
  for (let [at, misses] = [0, 0]; left.length > 2; at %= left.length) {
    const [a, b, c] = [0, 1, 2].map((step) => left[(at + step) % left.length]);
    const isInside = (/** @type {number} */ p) =>
      turn(a, b, p) > 0 && turn(b, c, p) > 0 && p !== b && turn(c, a, p) >= 0;
    // An outline that crosses itself has no ears, and is cut anyhow.
    if (misses > left.length || (turn(a, b, c) > 0 && !left.some(isInside))) {
      triangles.push(a, b, c);
      left.splice((at + 1) % left.length, 1);
      if (misses <= left.length) misses = 0;
    } else {
      [at, misses] = [at + 1, misses + 1];
    }
  }
  return triangles;
}
