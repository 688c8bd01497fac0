// glTF 2.0 and GLB: meshes, materials, skins, morph targets and animations.

import { IDENTITY } from "../math.js";
import { Container } from "./container.js";

/** @typedef {import("./model.js").Node} Node */
/** @typedef {import("./model.js").Geometry} Geometry */
/** @typedef {import("./model.js").Material} Material */
/** @typedef {import("./model.js").Texture} Texture */

/** Those that are read, and those without which a model only looks plainer. */
const TOLERATED =
  /^(KHR_(materials_|lights_|texture_transform|mesh_quantization)|EXT_(texture_webp|mesh_gpu_instancing))/;
const MAX_NODES = 100_000;
const PATHS = ["translation", "rotation", "scale", "weights"];

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {import("./container.js").Read} read
 * @returns {Promise<import("./model.js").Source>}
 */
export async function readGltf(bytes, read) {
  const file = new Container(bytes, read);
  const { json } = file;
  const unread = json.extensionsRequired?.find(
    (/** @type {string} */ name) => !TOLERATED.test(name),
  );
  if (unread) throw new Error(`the extension ${unread} is not read; export without it`);
  await file.loadBuffers();

  const { nodes, places, placed } = walk(file);
  const place = (/** @type {number} */ index) => {
    const found = places.get(index);
    if (found === undefined) throw new Error(`nodes[${index}] is a joint, and is not in the scene`);
    return found;
  };
  const skin = once((/** @type {number} */ index) => {
    const { joints, inverseBindMatrices: matrices } = file.item("skins", index);
    const numbers = matrices === undefined ? undefined : file.floats(matrices);
    return /** @type {number[]} */ (joints).map((joint, at) => ({
      node: place(joint),
      unbind: numbers ? [...numbers.subarray(16 * at, 16 * at + 16)] : IDENTITY,
    }));
  });
  const texture = once((/** @type {number} */ index) => readTexture(file, index));
  const look = once((/** @type {any} */ primitive) => readLook(file, primitive.material, texture));
  const shape = once((/** @type {any} */ primitive) => readGeometry(file, primitive));

  const pieces = placed.flatMap(({ name, node, written }) =>
    /** @type {any[]} */ (file.item("meshes", written.mesh).primitives)
      .filter(({ attributes }) => attributes.POSITION !== undefined)
      .map(async (primitive) => {
        const geometry = shape(primitive);
        const isSkinned = written.skin !== undefined && geometry.joints && geometry.weights;
        const joints = isSkinned ? skin(written.skin) : undefined;
        return { name, node, geometry, skin: joints, material: await look(primitive) };
      }),
  );
  return { nodes, pieces: await Promise.all(pieces), animations: readAnimations(file, places) };
}

/**
 * The scene's nodes, parents first. An object has the name that the engine gives it.
 * @param {Container} file
 */
function walk(file) {
  const { scenes, scene = 0 } = file.json;
  /** @type {number[]} */
  const roots = scenes?.length ? (file.item("scenes", scene).nodes ?? []) : parentless(file.json);
  /** @type {Node[]} */
  const nodes = [];
  /** @type {Map<number, number>} */
  const places = new Map();
  /** @type {{name: string, node: number, written: any}[]} */
  const placed = [];
  /** @type {{index: number, parent?: number, ancestor?: string}[]} */
  const open = roots.map((index) => ({ index }));
  for (const { index, parent, ancestor } of open) {
    if (places.has(index)) throw new Error(`nodes[${index}] is in the scene twice`);
    const written = file.item("nodes", index);
    const { matrix, translation, rotation, scale, children = [] } = written;
    const mesh = written.mesh === undefined ? undefined : file.item("meshes", written.mesh);
    const weights = written.weights ?? mesh?.weights;
    const node = nodes.push({ parent, matrix, translation, rotation, scale, weights }) - 1;
    places.set(index, node);
    if (mesh) {
      const name = written.name || mesh.name || ancestor || `node ${index}`;
      const copies = instances(file, written)?.map(
        (copy) => nodes.push({ ...copy, parent: node }) - 1,
      );
      for (const node of copies ?? [nodes.length - 1]) placed.push({ name, node, written });
    }
    if (nodes.length > MAX_NODES) throw new Error(`it has over ${MAX_NODES} nodes`);
    for (const index of children)
      open.push({ index, parent: node, ancestor: written.name || ancestor });
  }
  return { nodes, places, placed };
}

/**
 * What stands for the scene in a file that has none, as it does for the engine.
 * @param {{nodes?: {children?: number[]}[]}} json
 */
function parentless({ nodes = [] }) {
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

/**
 * @param {Container} file
 * @param {any} node
 * @returns {Node[] | undefined}
 */
function instances(file, node) {
  const attributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes;
  if (!attributes) return undefined;
  const { count } = file.item("accessors", Object.values(attributes)[0]);
  if (count > MAX_NODES) throw new Error(`it has over ${MAX_NODES} nodes`);
  const [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map((name) =>
    name in attributes ? file.floats(attributes[name]) : undefined,
  );
  return Array.from({ length: count }, (_, at) => {
    /** @type {(all: Float32Array | undefined, width: number) => number[] | undefined} */
    const nth = (all, width) => all && [...all.subarray(at * width, (at + 1) * width)];
    return {
      translation: nth(translations, 3),
      rotation: nth(rotations, 4),
      scale: nth(scales, 3),
    };
  });
}

/**
 * @param {Container} file
 * @param {any} primitive
 * @returns {Geometry}
 */
function readGeometry(file, { attributes, indices, material, mode = 4, targets }) {
  const { count } = file.item("accessors", attributes.POSITION);
  const floats = (/** @type {number | undefined} */ index) => {
    if (index === undefined) return undefined;
    if (file.item("accessors", index).count >= count) return file.floats(index);
    throw new Error(`accessors[${index}] has too few values for its mesh`);
  };
  const { texCoord = 0 } = material === undefined ? {} : mapping(file.item("materials", material));
  const order = indices === undefined ? undefined : file.integers(indices);
  if (order?.some((index) => index >= count)) throw new Error("a mesh uses a vertex that it lacks");
  return {
    mode,
    indices: order,
    position: file.floats(attributes.POSITION),
    normal: floats(attributes.NORMAL),
    uv: floats(attributes[`TEXCOORD_${texCoord}`]),
    colour: floats(attributes.COLOR_0),
    joints: floats(attributes.JOINTS_0),
    weights: floats(attributes.WEIGHTS_0),
    targets: /** @type {any[] | undefined} */ (targets)?.map(({ POSITION, NORMAL }) => ({
      position: floats(POSITION),
      normal: floats(NORMAL),
    })),
  };
}

/** @param {any} material */
function maps({ pbrMetallicRoughness: pbr, normalTexture, emissiveTexture, extensions }) {
  const older = extensions?.KHR_materials_pbrSpecularGlossiness;
  const base = pbr?.baseColorTexture ?? older?.diffuseTexture;
  return [base, pbr?.metallicRoughnessTexture, normalTexture, emissiveTexture];
}

/**
 * The coordinates that a material's first map has, and how they are moved. The others share them.
 * @param {any} material
 * @returns {{texCoord?: number, offset?: number[], rotation?: number, scale?: number[]}}
 */
function mapping(material) {
  const first = maps(material).find(Boolean);
  return { texCoord: first?.texCoord, ...first?.extensions?.KHR_texture_transform };
}

/**
 * @param {Container} file
 * @param {number | undefined} index
 * @param {(index: number) => Promise<Texture>} texture
 * @returns {Promise<Material>}
 */
async function readLook(file, index, texture) {
  if (index === undefined) return { colour: [0.8, 0.8, 0.8, 1], isRuled: true };
  const written = file.item("materials", index);
  const { pbrMetallicRoughness: pbr = {}, extensions = {}, alphaMode } = written;
  const older = extensions.KHR_materials_pbrSpecularGlossiness;
  const [base, metal, normal, glow] = await Promise.all(
    maps(written).map((map) => map && texture(map.index)),
  );
  const strength = extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = mapping(written);
  const [sine, cosine] = [Math.sin(rotation), Math.cos(rotation)];
  return {
    colour: pbr.baseColorFactor ?? older?.diffuseFactor ?? [1, 1, 1, 1],
    metallic: older ? 0 : (pbr.metallicFactor ?? 1),
    roughness: older ? 1 - (older.glossinessFactor ?? 1) : (pbr.roughnessFactor ?? 1),
    emissive: written.emissiveFactor?.map((/** @type {number} */ n) => n * strength),
    maps: { base, metal, normal, glow },
    uvTransform: [
      scale[0] * cosine,
      -scale[0] * sine,
      0,
      scale[1] * sine,
      scale[1] * cosine,
      0,
      ...offset,
      1,
    ],
    cutoff: alphaMode === "MASK" ? (written.alphaCutoff ?? 0.5) : undefined,
    isBlended: alphaMode === "BLEND",
    isDoubleSided: Boolean(written.doubleSided),
    isUnlit: Boolean(extensions.KHR_materials_unlit),
  };
}

/**
 * @param {Container} file
 * @param {number} index
 * @returns {Promise<Texture>}
 */
async function readTexture(file, index) {
  const { source, sampler, extensions } = file.item("textures", index);
  const { uri, bufferView } = file.item("images", source ?? extensions?.EXT_texture_webp?.source);
  const image = await decodeImage(
    uri ? await file.file(uri) : file.bytes(bufferView),
    `textures[${index}]`,
  );
  return { ...(sampler === undefined ? {} : file.item("samplers", sampler)), image };
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} name
 */
export async function decodeImage(bytes, name) {
  try {
    return await createImageBitmap(new Blob([bytes]), {
      premultiplyAlpha: "none",
      colorSpaceConversion: "none",
    });
  } catch (cause) {
    throw new Error(`${name} is not an image that this browser reads`, { cause });
  }
}

/**
 * @param {Container} file
 * @param {Map<number, number>} places
 */
function readAnimations(file, places) {
  return /** @type {any[]} */ (file.json.animations ?? []).map(
    ({ name, channels, samplers }, at) => ({
      name: name || String(at),
      channels: /** @type {any[]} */ (channels).flatMap(
        ({ sampler, target: { node: index, path } }) => {
          const [node, { input, output, interpolation }] = [places.get(index), samplers[sampler]];
          if (node === undefined || !PATHS.includes(path)) return [];
          return {
            node,
            path,
            interpolation,
            times: file.floats(input),
            values: file.floats(output),
          };
        },
      ),
    }),
  );
}

/**
 * @template K, V
 * @param {(key: K) => V} make
 * @returns {(key: K) => V}
 */
function once(make) {
  const made = new Map();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}
