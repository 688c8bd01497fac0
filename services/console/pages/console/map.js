// Draws the floor from above: x to the right and z down, in mm.

import { blank } from "./widgets.js";

export const COLOURS = "#f2b84b #7fd0f5 #62d49a #c9a7ff #ffb584 #ff9ec7 #c3dd6b #8fb8ff".split(" ");

/** Agents of a kind that has more than so many are a crowd, and have no labels. */
const FEW = 12;
/** With more than so many, a crowd's agents are dots. */
const MANY = 2000;
/** Agents that are nearer than this share a label. */
const TOGETHER_PX = 6;

/** @typedef {{name: string, points?: number[][], center?: number[], radius?: number}} Region */
/** @typedef {{names: string[], kinds: number[], templates: string[], regions: Region[]}} Cast */
/** @typedef {{name: string, colour: string, members: number[]}} Troupe */

/** @param {Region} region */
function corners({ points, center = [0, 0], radius = 0 }) {
  return points ?? [-radius, radius].map((out) => center.map((n) => n + out));
}

export class FloorMap {
  /** @type {Cast} */
  cast = { names: [], kinds: [], templates: [], regions: [] };
  /** @type {Troupe[]} */
  troupes = [];
  /** @type {number[]} Each agent's x, z and yaw. */
  places = [];
  /** @type {number[]} The two ends of each line. */
  walls = [];
  /** @type {number[][]} A path that is being recorded, as time, x and z. */
  trail = [];
  /** The point in the middle, and pixels to a mm. */
  camera = { x: 0, z: 0, scale: 0.05 };

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {Cast} cast */
  recast(cast) {
    this.cast = cast;
    /** @type {Troupe[]} */
    const troupes = cast.templates.map((name) => ({ name, colour: "#dfe6ef", members: [] }));
    cast.kinds.forEach((kind, agent) => troupes[kind].members.push(agent));
    // Crowds go underneath, and are told apart by colour. Others have labels.
    this.troupes = troupes.filter(({ members }) => members.length);
    this.troupes.sort((a, b) => b.members.length - a.members.length);
    const groups = this.troupes.filter(({ members }) => members.length > 1);
    groups.forEach((troupe, at) => (troupe.colour = COLOURS[1 + (at % (COLOURS.length - 1))]));
  }

  fit() {
    let [left, top, right, bottom] = [-500, -500, 500, 500];
    const take = (/** @type {number[]} */ numbers, /** @type {number} */ stride) => {
      for (let at = 0; at < numbers.length; at += stride) {
        [left, right] = [Math.min(left, numbers[at]), Math.max(right, numbers[at])];
        [top, bottom] = [Math.min(top, numbers[at + 1]), Math.max(bottom, numbers[at + 1])];
      }
    };
    take(this.places, 3);
    take(this.walls, 2);
    take(this.cast.regions.flatMap(corners).flat(), 2);
    const { clientWidth, clientHeight } = this.canvas;
    const scale = 0.86 * Math.min(clientWidth / (right - left), clientHeight / (bottom - top));
    if (scale > 0) this.camera = { x: (left + right) / 2, z: (top + bottom) / 2, scale };
  }

  /** @param {{offsetX: number, offsetY: number}} pointer */
  under({ offsetX, offsetY }) {
    const [{ x, z, scale }, { clientWidth, clientHeight }] = [this.camera, this.canvas];
    return [x + (offsetX - clientWidth / 2) / scale, z + (offsetY - clientHeight / 2) / scale];
  }

  /**
   * The agent within reach of a point, or -1. Of several in one place, `favourite` wins.
   * @param {number[]} point
   * @param {number} favourite
   */
  pick([x, z], favourite) {
    let [best, least] = [-1, 14 / this.camera.scale];
    for (let agent = 0; agent < this.places.length / 3; agent++) {
      const far = Math.hypot(this.places[3 * agent] - x, this.places[3 * agent + 1] - z);
      if (far < least || (far === least && agent === favourite)) [best, least] = [agent, far];
    }
    return best;
  }

  /** @param {number} chosen The agent that is ringed, or -1. */
  draw(chosen) {
    const { pen, width, height } = blank(this.canvas);
    const { scale } = this.camera;
    const x = (/** @type {number} */ mm) => width / 2 + (mm - this.camera.x) * scale;
    const y = (/** @type {number} */ mm) => height / 2 + (mm - this.camera.z) * scale;
    const stroke = (/** @type {string} */ colour, /** @type {number} */ thickness) => {
      [pen.strokeStyle, pen.lineWidth] = [colour, thickness];
      pen.stroke();
      pen.beginPath();
    };

    const square = 10 ** Math.ceil(Math.log10(24 / scale));
    const gap = square * scale;
    pen.beginPath();
    for (let at = x(0) % gap; at < width; at += gap) pen.rect(Math.round(at), 0, 1, height);
    for (let at = y(0) % gap; at < height; at += gap) pen.rect(0, Math.round(at), width, 1);
    pen.fillStyle = "#171e29";
    pen.fill();
    pen.beginPath();

    for (const region of this.cast.regions) {
      const { points, center = [0, 0], radius = 0 } = region;
      if (points) points.forEach(([across, down]) => pen.lineTo(x(across), y(down)));
      else pen.arc(x(center[0]), y(center[1]), radius * scale, 0, 2 * Math.PI);
      pen.closePath();
      pen.fillStyle = "#8fb8ff0f";
      pen.fill();
      stroke("#48648f", 1);
      const [xs, zs] = [0, 1].map((axis) => corners(region).map((corner) => corner[axis]));
      [pen.fillStyle, pen.textAlign] = ["#8fb8ff", "center"];
      pen.fillText(region.name, x((Math.min(...xs) + Math.max(...xs)) / 2), y(Math.min(...zs)) + 16);
    }
    pen.textAlign = "left";
    for (let at = 0; at < this.walls.length; at += 4) {
      pen.moveTo(x(this.walls[at]), y(this.walls[at + 1]));
      pen.lineTo(x(this.walls[at + 2]), y(this.walls[at + 3]));
    }
    stroke("#8593a6", 1.5);
    this.trail.forEach(([, across, down]) => pen.lineTo(x(across), y(down)));
    stroke("#ff8f85", 2);

    const spot = (/** @type {number} */ it) => [x(this.places[3 * it]), y(this.places[3 * it + 1])];
    for (const { members, colour } of this.troupes) {
      const size = members.length > FEW ? 4.5 : 8;
      pen.fillStyle = colour;
      for (const agent of members) {
        const [left, top] = spot(agent);
        if (members.length > MANY) pen.fillRect(left - 1, top - 1, 2, 2);
        else dart(pen, left, top, this.places[3 * agent + 2], size);
      }
      pen.fill();
      pen.beginPath();
    }
    if (chosen >= 0) {
      const [left, top] = spot(chosen);
      pen.arc(left, top, 13, 0, 2 * Math.PI);
      stroke(COLOURS[0], 2);
    }

    const few = this.troupes.flatMap(({ members }) => (members.length > FEW ? [] : members));
    const named = [...new Set(chosen < 0 ? few : [chosen, ...few])].slice(0, 100);
    label(pen, named.map((agent) => ({ name: this.cast.names[agent], at: spot(agent) })));
    pen.fillStyle = "#9ba8ba";
    const side = square < 1000 ? `${square} mm` : `${square / 1000} m`;
    pen.fillText(`A square is ${side}.   x →   z ↓`, 14, height - 12);
  }
}

/**
 * An agent faces +z at a yaw of 0, and +x at 90.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} yaw
 * @param {number} size
 */
function dart(pen, x, y, yaw, size) {
  const [dx, dy] = [Math.sin, Math.cos].map((part) => size * part((yaw * Math.PI) / 180));
  pen.moveTo(x + dx, y + dy);
  pen.lineTo(x - 0.8 * dx + 0.65 * dy, y - 0.8 * dy - 0.65 * dx);
  pen.lineTo(x - 0.35 * dx, y - 0.35 * dy);
  pen.lineTo(x - 0.8 * dx - 0.65 * dy, y - 0.8 * dy + 0.65 * dx);
}

/**
 * A label takes the first free side of its agent. With none free, or where agents stand together,
 * it is counted in the nearest label instead.
 * @param {CanvasRenderingContext2D} pen
 * @param {{name: string, at: number[]}[]} wanted
 */
function label(pen, wanted) {
  pen.font = "500 12px Inter, system-ui, sans-serif";
  /** @type {{name: string, at: number[], box: number[], more: number}[]} */
  const placed = [];
  const taken = wanted.map(({ at: [x, y] }) => [x - 6, y - 6, x + 6, y + 6]);
  const isFree = (/** @type {number[]} */ a) =>
    !taken.some((b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]);
  for (const { name, at } of wanted) {
    const far = (/** @type {{at: number[]}} */ it) => Math.hypot(it.at[0] - at[0], it.at[1] - at[1]);
    const [nearest] = placed.toSorted((a, b) => far(a) - far(b));
    const isShared = wanted.some((it) => it.at !== at && far(it) < TOGETHER_PX);
    const width = pen.measureText(isShared ? `${name} +9` : name).width;
    const sides = [[16, 0], [-width / 2, 21], [-width / 2, -21], [-16 - width, 0]];
    const boxes = sides.map(([x, y]) => [at[0] + x, at[1] + y - 7, at[0] + x + width, at[1] + y + 7]);
    const box = boxes.find(isFree);
    if (nearest && (!box || far(nearest) < TOGETHER_PX)) {
      nearest.more++;
    } else {
      placed.push({ name, at, box: box ?? boxes[0], more: 0 });
      taken.push(box ?? boxes[0]);
    }
  }
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = ["#e8edf4", "#0d1117", 4, "round"];
  for (const { name, box, more } of placed) {
    const text = more ? `${name} +${more}` : name;
    pen.strokeText(text, box[0], box[1] + 11);
    pen.fillText(text, box[0], box[1] + 11);
  }
}
