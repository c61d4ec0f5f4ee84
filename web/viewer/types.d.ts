// What the viewer shows. src/preview/page_entry.c writes subjects, and page.c the settings.

type Vector = number[];

/** RGBA8 with straight alpha, top row first. */
interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

interface Layer {
  /** The keys of its albedo, _n and _s; empty for an absent one. */
  images: string[];
  /** The width and height of one frame of each. */
  cells: Vector[];
  /** Columns and rows of frames. */
  grid: Vector;
  frameMs: number;
  tint: Vector;
  /** A lumat_preview_alpha. */
  alpha: number;
  /** Of height 0 when depth is limited, in thousandths of a tile. */
  depth: number;
  /** Whether anything shows through its texels, other than through holes. */
  sheer: number | boolean;
  /** Whether its maps were made smaller than their files. */
  reduced?: number;
}

/** A base and an overlay. */
type Layers = (Layer | null)[];

/** A vertex is a position, a normal, the directions of U and V, and a UV, in Luanti's axes. */
interface Geometry {
  vertices: Float32Array;
  indices: Uint32Array;
}

interface Surface {
  geometry: Geometry;
  layers: Layers;
  /** What a reading calls it. */
  name: string;
  doubleSided: number | boolean;
  clamp?: Vector;
}

interface Model {
  surfaces: Surface[];
  /** The centre's x, y and z, then half of the width and depth, and how far it fades. */
  shadow: Vector;
  /** What its triangles were enlarged by. */
  scale: number;
  /** The nodes across the front's image, which is more than 1 if it is aligned to the world. */
  span: number;
  /** The side that it is best seen from, if that is not the cube's. */
  turn?: Vector;
}

interface Named {
  label: string;
  detail: string;
}

/** A subject with all that drawing it needs. With no layer at all, it is an empty card. */
interface Subject extends Named {
  /** Six, in the order of Luanti's tiles. */
  faces: Layers[];
  images: Map<string, Pixels | ImageBitmap>;
  sprite: number | boolean;
  /** It takes the place of the cube. */
  model?: Model;
  error?: string;
  lacksAlbedo?: number | boolean;
}

interface Settings {
  title: string;
  shape: number;
  wall: number;
  environment: number;
  keyLight: number;
  parallax: number;
  flatSprites: number;
  limitDepth: number;
  frame: number;
  light: Vector;
  turn: Vector;
  /** Whether `turn` was asked for. */
  turned: number;
  centre: Vector;
  rim: Vector;
  metals: string[];
  /** For each of the cube's faces, the directions of U and V and the normal, end to end. */
  faces: Vector[];
}

interface Viewpoint {
  shape: number;
  turn: Vector;
  zoom: number;
  /** In halves of the picture's shorter side, right and up. */
  pan: Vector;
}

interface Scene extends Viewpoint {
  subject: Subject;
  surfaces: Surface[];
  /** Into its animations, in milliseconds. */
  time: number;
  /** Whether each of the three planes is used. */
  planes: boolean[];
  /** The share of the picture, from the left, that is drawn without companions. */
  plainShare: number;
  light: Vector;
  channel: number;
  environment: number;
  parallax: boolean;
  /** Edges may be jagged, to keep up with a drag. */
  hurried: boolean;
}

interface Reading {
  surface: Surface;
  layer: Layer;
  /** For each plane, four bytes, and the texel's place in the whole image. */
  bytes: Vector[];
  places: Vector[];
}
