// Where the viewer stands, as in src/preview/shapes.c, and what lies under a point of the picture.
// Such a point is two shares of the picture's size, from its top left.
import { dot, minus, plus, scaled } from "./basics.js";
import { CUBE, SPHERE, VERTEX_FLOATS } from "./shapes.js";

const EYE_DISTANCE = 4;

export class Camera {
  /**
   * @param {Viewpoint} viewpoint
   * @param {Vector} size
   */
  constructor({ shape, turn, zoom, pan }, size) {
    const [[sy, cy], [sp, cp]] = turn.map((degrees) =>
      [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)]);
    /** Right, up and back. */
    this.axes = [[cy, 0, sy], [-sy * sp, cp, cy * sp], [sy * cp, sp, -cy * cp]];
    this.eye = plus(scaled(this.axes[2], EYE_DISTANCE), this.axes[1], shape === CUBE ? -0.2 * sp * cp : 0);
    const turned = Math.min((Math.abs(turn[0]) + Math.abs(turn[1])) / 40, 1);
    const extent = shape === CUBE ? 0.93 : shape === SPHERE ? 1 : 0.5 + 0.2 * turned;
    const aspect = size.map((side) => Math.min(...size) / side);
    /** A ray's slope times `lens`, plus `shift`, runs from -1 to 1 across the picture. */
    this.lens = scaled(aspect, zoom * EYE_DISTANCE / extent);
    this.shift = aspect.map((share, i) => share * pan[i]);
  }

  /** @param {Vector} position */
  project(position) {
    const [x, y, z] = this.axes.map((axis) => dot(axis, minus(position, this.eye)));
    const [right, up] = [x, y].map((value, i) => value / -z * this.lens[i] + this.shift[i]);
    return [(1 + right) / 2, (1 - up) / 2];
  }

  /**
   * The nearest triangle at a point: its surface, the UV there, and where any UV lies in its plane.
   * @param {Surface[]} surfaces
   * @param {Vector} point
   */
  pick(surfaces, point) {
    let best = null;
    for (const surface of surfaces) {
      const { vertices, indices } = surface.geometry;
      /** @type {(index: number, from: number, count: number) => Vector} */
      const read = (index, from, count) =>
        Array.from(vertices.subarray(index * VERTEX_FLOATS + from, index * VERTEX_FLOATS + from + count));
      const seen = Array.from({ length: vertices.length / VERTEX_FLOATS }, (_, i) => this.project(read(i, 0, 3)));
      for (let i = 0; i < indices.length; i += 3) {
        const corners = [indices[i], indices[i + 1], indices[i + 2]];
        const flat = weightsOf(point, corners.map((corner) => seen[corner]));
        if (!flat.every((weight) => weight > -1e-9)) continue;
        const positions = corners.map((corner) => read(corner, 0, 3));
        const near = flat.map((weight, k) => weight / dot(this.axes[2], minus(this.eye, positions[k])));
        const nearness = near[0] + near[1] + near[2];
        if (best && best.nearness >= nearness) continue;
        const uvs = corners.map((corner) => read(corner, VERTEX_FLOATS - 2, 2));
        best = { surface, nearness, uv: blend(uvs, scaled(near, 1 / nearness)),
          pointOf: (/** @type {Vector} */ uv) => this.project(blend(positions, weightsOf(uv, uvs))) };
      }
    }
    return best;
  }
}

/** @type {(point: Vector, corners: Vector[]) => Vector} */
function weightsOf([x, y], [a, b, c]) {
  const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const second = ((x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0])) / area;
  const third = ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / area;
  return [1 - second - third, second, third];
}

/** @type {(corners: Vector[], weights: Vector) => Vector} */
const blend = ([a, b, c], weights) => plus(plus(scaled(a, weights[0]), b, weights[1]), c, weights[2]);

/**
 * The middle of the next texel of a plane, going one way across the picture; of this one, for no way.
 * @type {(camera: Camera, surfaces: Surface[], plane: number, from: Vector, way: Vector) => Vector}
 */
export function stepTexel(camera, surfaces, plane, from, way) {
  const hit = camera.pick(surfaces, from);
  const cells = hit?.surface.layers.find(Boolean)?.cells;
  const blindStep = plus(from, way, 0.01);
  if (!hit || !cells) return blindStep;
  const size = cells[plane][0] ? cells[plane] : cells[0];
  /** @param {Vector} step */
  const middle = (step) => hit.pointOf(hit.uv.map((at, i) => (Math.floor(at * size[i]) + step[i] + 0.5) / size[i]));
  const here = middle([0, 0]);
  // A triangle whose UVs have no area shows a single texel.
  if (!here.every(Number.isFinite)) return blindStep;
  /** @param {Vector} point */
  const heading = (point) => dot(minus(point, here), way) / Math.hypot(...minus(point, here));
  const next = dot(way, way) === 0 ? here
    : [[1, 0], [-1, 0], [0, 1], [0, -1]].map(middle).reduce((a, b) => (heading(b) > heading(a) ? b : a));
  return camera.pick(surfaces, next) ? next : from;
}
