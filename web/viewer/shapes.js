// The cube, plane, wall and sphere as triangles, so that they are drawn as any model is.
import { plus, scaled } from "./basics.js";

export const [CUBE, PLANE, SPHERE, WALL] = [0, 1, 2, 3];
export const VERTEX_FLOATS = 14;
const FRONT = 5;
const FACE_NAMES = ["top", "bottom", "+X side", "−X side", "back", "front"];
const SPHERE_RADIUS = 0.8;
const SPHERE_SIDES = [5, 2, 4, 3];
const DEFAULT_WALL = 3;
// Keeps a rounding at a tile's edge from wrapping round to its other side.
const INSET = 1e-5;

/** @typedef {{face: number, geometry: Geometry}} Piece Of a shape, and the face that it shows. */

/** @type {(columns: number, rows: number, vertex: (column: number, row: number) => Vector) => Geometry} */
function lattice(columns, rows, vertex) {
  const vertices = [];
  const indices = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      vertices.push(...vertex(column, row));
      const [here, below] = [row, row + 1].map((line) => line * (columns + 1) + column);
      if (row < rows && column < columns) indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}

/**
 * Part of a tile is its bottom left.
 * @type {(face: Vector, distance: number, tiles: number) => Geometry}
 */
function square(face, distance, tiles) {
  const [u, v, normal] = [0, 3, 6].map((i) => face.slice(i, i + 3));
  const ends = [INSET, tiles - INSET];
  return lattice(1, 1, (x, y) => [...plus(plus(scaled(normal, distance), u, x - 0.5), v, y - 0.5),
    ...normal, ...u, ...v, ends[x], Math.ceil(tiles) - tiles + ends[y]]);
}

/**
 * Mercator's projection keeps texels square, so a normal map means what it does on a face.
 * @param {number} quarter
 */
function sphereSide(quarter) {
  const [columns, rows] = [20, 72];
  return lattice(columns, rows, (column, row) => {
    const even = (2 * row - rows) / rows;
    const down = 1.5 * even + 5 * even ** 15;
    const turn = (quarter + column / columns - 0.5) * Math.PI / 2;
    const [y, across] = [-Math.tanh(down * Math.PI / 2), 1 / Math.cosh(down * Math.PI / 2)];
    const [x, z] = [Math.sin(turn), -Math.cos(turn)];
    const normal = [x * across, y, z * across];
    return [...scaled(normal, SPHERE_RADIUS), ...normal, -z, 0, x, x * y, -across, z * y,
      INSET + column / columns * (1 - 2 * INSET), 0.5 + down];
  });
}

export class Shapes {
  /** @type {Map<string, Piece[]>} */
  #made = new Map();

  /** @param {Settings} settings */
  constructor(settings) {
    this.settings = settings;
  }

  /** @type {(subject: Subject, shape: number) => Surface[]} */
  surfaces(subject, shape) {
    if (shape === CUBE && subject.model) return subject.model.surfaces;
    const span = subject.model?.span ?? 1;
    const pieces = this.#made.get(`${shape} ${span}`) ?? this.#piecesOf(shape, span);
    this.#made.set(`${shape} ${span}`, pieces);
    return pieces.filter(({ face }) => subject.faces[face].some(Boolean)).map(({ face, geometry }) =>
      ({ geometry, layers: subject.faces[face], name: FACE_NAMES[face], doubleSided: true }));
  }

  /** @type {(shape: number, span: number) => Piece[]} */
  #piecesOf(shape, span) {
    const { faces, wall } = this.settings;
    if (shape === CUBE) return faces.map((frame, face) => ({ face, geometry: square(frame, 0.5, 1) }));
    if (shape === SPHERE) return SPHERE_SIDES.map((face, quarter) => ({ face, geometry: sphereSide(quarter) }));
    const nodes = shape === WALL ? wall || DEFAULT_WALL : 1;
    return [{ face: FRONT, geometry: square(faces[FRONT], 0, nodes / span) }];
  }
}

/**
 * A model's shadow, or the shape's: a round one has no width.
 * @param {Scene} scene
 */
export function shadowOf({ shape, subject, surfaces }) {
  if (!surfaces.length || shape === PLANE || shape === WALL) return [0, 0, 0, 0, 0, 0];
  if (shape === SPHERE) return [0, -SPHERE_RADIUS, 0, 0, 0, SPHERE_RADIUS];
  return subject.model?.shadow ?? [0, -0.5, 0, 0.45, 0.45, 0.3];
}
