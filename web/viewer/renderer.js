// Draws a scene's triangles with WebGL 2, and reads the texel under a point.
import { scaled } from "./basics.js";
import { Camera } from "./camera.js";
import { Program, Target, Uploads } from "./gpu.js";
import { CUBE, shadowOf } from "./shapes.js";

const MAPS = ["base_albedo", "base_n", "base_s", "overlay_albedo", "overlay_n", "overlay_s"];
// Where the CPU renderer samples a pixel too, in eighths of it.
const SAMPLE_GRID = [[-1, 3], [3, 1], [1, -3], [-3, -1]];
// A larger canvas has pixels fine enough to need one sample each.
const MOST_SAMPLED_PIXELS = 2.2e6;
const THUMBNAIL_SIZE = 128;
const READING_PARTS = 7;
const FULL_DEPTH = 0.25;

/** @param {Layer | null | undefined} layer */
export const frameCount = (layer) => (layer ? layer.grid[0] * layer.grid[1] : 1);

/** @param {Subject} subject */
export const layersOf = ({ faces, model }) =>
  [...faces, ...model?.surfaces.map(({ layers }) => layers) ?? []].flat().filter((layer) => layer !== null);

/** @type {(layer: Layer, plane: number, time: number) => Vector} */
function frameCorner(layer, plane, time) {
  const frame = Math.floor(time / layer.frameMs) % frameCount(layer);
  const [width, height] = layer.cells[plane];
  return [frame % layer.grid[0] * width, Math.floor(frame / layer.grid[0]) * height];
}

export class Renderer {
  /** @type {{subject: Subject, uploads: Uploads} | undefined} */
  #shown;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {string} source
   * @param {Settings} settings
   */
  constructor(canvas, source, settings) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This page needs WebGL 2, which this browser does not offer.");
    this.gl = gl;
    this.settings = settings;
    this.surface = new Program(gl, source, "SURFACE");
    this.finish = new Program(gl, source, "FINISH");
    // An sRGB target blends in linear light.
    this.samples = new Target(gl, gl.SRGB8_ALPHA8);
    this.thumbnailSamples = new Target(gl, gl.SRGB8_ALPHA8);
    this.small = new Target(gl, gl.RGBA8);
    gl.disable(gl.DITHER);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.useProgram(this.surface.handle);
    MAPS.forEach((name, unit) => gl.uniform1i(this.surface.at(name), unit));
  }

  /** @param {Scene} scene */
  draw(scene) {
    const size = [this.gl.drawingBufferWidth, this.gl.drawingBufferHeight];
    this.#picture(scene, this.#uploadsOf(scene.subject), size, this.samples,
      () => this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, null));
  }

  /** @type {(scene: Scene, canvas: HTMLCanvasElement) => void} */
  thumbnail(scene, canvas) {
    const side = THUMBNAIL_SIZE;
    const uploads = new Uploads(this.gl);
    try {
      this.#picture(scene, uploads, [side, side], this.thumbnailSamples, () => this.small.begin(side, side));
    } finally {
      uploads.free();
    }
    const bytes = this.small.read(side, side);
    const upright = new ImageData(side, side);
    for (let y = 0; y < side; y++) upright.data.set(bytes.subarray(4 * side * y, 4 * side * (y + 1)), 4 * side * (side - 1 - y));
    canvas.width = canvas.height = side;
    canvas.getContext("2d")?.putImageData(upright, 0, 0);
  }

  /** @type {(scene: Scene, point: Vector) => Reading | null} */
  probe(scene, [across, down]) {
    const gl = this.gl;
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const camera = new Camera(scene, size);
    const at = [2 * across - 1, 1 - 2 * down];
    this.small.begin(THUMBNAIL_SIZE, THUMBNAIL_SIZE);
    this.#prepare(scene, camera);
    // The one pixel at that point becomes the whole picture.
    gl.uniform4fv(this.surface.at("lens"), [...size.map((side, i) => side * camera.lens[i]),
      ...size.map((side, i) => side * (camera.shift[i] - at[i]))]);
    gl.uniform1f(this.surface.at("plain_until"), 0);
    scene.surfaces.forEach((surface, index) => {
      this.#bind(scene, surface, this.#uploadsOf(scene.subject));
      gl.uniform1i(this.surface.at("surface"), index);
      for (let part = 0; part < READING_PARTS; part++) {
        gl.uniform1i(this.surface.at("probe"), part + 1);
        gl.viewport(part, 0, 1, 1);
        this.#triangles(surface, gl.BACK);
        this.#triangles(surface, gl.FRONT);
      }
    });
    const bytes = [...this.small.read(READING_PARTS, 1)];
    const parts = Array.from({ length: READING_PARTS }, (_, i) => bytes.slice(4 * i, 4 * i + 4));
    const [which, high, low, found] = parts[READING_PARTS - 1];
    const surface = scene.surfaces[256 * high + low];
    const layer = found ? surface.layers[which] : null;
    return layer && { surface, layer, bytes: parts.slice(0, 3), places: parts.slice(3, 6).map((place, plane) =>
      frameCorner(layer, plane, scene.time).map((corner, i) => corner + 256 * place[i] + place[i + 2])) };
  }

  /** @param {Subject} subject */
  #uploadsOf(subject) {
    if (this.#shown?.subject !== subject) {
      this.#shown?.uploads.free();
      this.#shown = { subject, uploads: new Uploads(this.gl) };
    }
    return this.#shown.uploads;
  }

  /** @type {(program: Program, camera: Camera) => void} */
  #use(program, camera) {
    this.gl.useProgram(program.handle);
    this.gl.uniformMatrix3fv(program.at("camera"), false, camera.axes.flat());
    this.gl.uniform3fv(program.at("eye"), camera.eye);
    this.gl.uniform4fv(program.at("lens"), [...camera.lens, ...camera.shift]);
  }

  /** @type {(scene: Scene, camera: Camera) => void} */
  #prepare(scene, camera) {
    const { gl, surface: program } = this;
    const depths = this.settings.limitDepth ? layersOf(scene.subject).map((layer) => layer.depth / 1000) : [];
    this.#use(program, camera);
    gl.uniform1f(program.at("depth"), scene.parallax ? Math.min(FULL_DEPTH, ...depths) : 0);
    gl.uniform1f(program.at("model_scale"), scene.shape === CUBE ? scene.subject.model?.scale ?? 0 : 0);
    gl.uniform1i(program.at("environment"), scene.environment);
    gl.uniform1i(program.at("channel"), scene.channel);
    gl.uniform1i(program.at("probe"), 0);
    gl.uniform3fv(program.at("to_light"), scene.light);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    // Of two faces in one place, as in a node box, the later is seen.
    gl.depthFunc(gl.LEQUAL);
  }

  /** @type {(scene: Scene, surface: Surface, uploads: Uploads) => void} */
  #bind(scene, { layers, geometry, clamp = [0, 0] }, uploads) {
    const { gl, surface: program } = this;
    const areas = MAPS.flatMap((_, unit) => {
      const [layer, plane] = [layers[Math.floor(unit / 3)], unit % 3];
      const image = layer && scene.planes[plane] && scene.subject.images.get(layer.images[plane]);
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, null);
      if (!image) return [0, 0, 0, 0];
      uploads.bindFrame(layer.images[plane], image, frameCorner(layer, plane, scene.time), layer.cells[plane]);
      return [0, 0, ...layer.cells[plane]];
    });
    gl.uniform4iv(program.at("areas"), areas);
    gl.uniform4fv(program.at("looks"), layers.flatMap((layer) =>
      (layer ? [...scaled(layer.tint, 1 / 255), layer.alpha] : [0, 0, 0, 0])));
    gl.uniform2iv(program.at("clamped"), clamp);
    uploads.bindGeometry(geometry);
  }

  /** @type {(surface: Surface, culled: number) => void} */
  #triangles({ geometry, doubleSided }, culled) {
    if (culled === this.gl.FRONT && !doubleSided) return;
    this.gl.cullFace(culled);
    this.gl.drawElements(this.gl.TRIANGLES, geometry.indices.length, this.gl.UNSIGNED_INT, 0);
  }

  /** @type {(scene: Scene, uploads: Uploads, size: Vector, samples: Target, begin: () => void) => void} */
  #picture(scene, uploads, [width, height], samples, begin) {
    const { gl, surface: program, finish } = this;
    const camera = new Camera(scene, [width, height]);
    const roomy = width * height <= MOST_SAMPLED_PIXELS && 2 * Math.max(width, height) <= uploads.limit;
    const grid = roomy && !scene.hurried ? SAMPLE_GRID : [[0, 0]];
    samples.begin(roomy ? 2 * width : width, roomy ? 2 * height : height);
    this.#prepare(scene, camera);
    // What is opaque comes first. Then what shows through: far sides, and near ones over them.
    for (const [sheer, culled] of [[0, gl.BACK], [0, gl.FRONT], [1, gl.FRONT], [1, gl.BACK]]) {
      gl.uniform1i(program.at("sheer"), sheer);
      gl.depthMask(!sheer);
      if (sheer) gl.enable(gl.BLEND);
      for (const surface of scene.surfaces.filter(({ layers }) => !sheer || layers.some((layer) => layer?.sheer))) {
        this.#bind(scene, surface, uploads);
        grid.forEach(([x, y], i) => {
          const left = i % 2 * width;
          gl.viewport(left, Math.floor(i / 2) * height, width, height);
          gl.uniform1f(program.at("plain_until"), left + scene.plainShare * width);
          gl.uniform4fv(program.at("lens"),
            [...camera.lens, camera.shift[0] - x / 4 / width, camera.shift[1] - y / 4 / height]);
          this.#triangles(surface, culled);
        });
      }
      gl.disable(gl.BLEND);
    }
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.CULL_FACE);

    begin();
    this.#use(finish, camera);
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, samples.texture);
    gl.uniform1i(finish.at("samples"), grid.length);
    gl.uniform2f(finish.at("resolution"), width, height);
    gl.uniform4fv(finish.at("backdrop"), [...this.settings.centre, ...this.settings.rim]);
    gl.uniform3fv(finish.at("shadow"), shadowOf(scene));
    gl.bindVertexArray(null);
    gl.viewport(0, 0, width, height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
