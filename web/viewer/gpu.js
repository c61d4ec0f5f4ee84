// The WebGL objects that the renderer draws with.
import { VERTEX_FLOATS } from "./shapes.js";

const SHADER_START = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #places = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} source
   * @param {string} name The part of the source to compile.
   */
  constructor(gl, source, name) {
    this.gl = gl;
    this.handle = gl.createProgram();
    for (const [kind, stage] of /** @type {const} */ ([[gl.VERTEX_SHADER, "VERTEX"], [gl.FRAGMENT_SHADER, "FRAGMENT"]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, `${SHADER_START}#define ${name}_${stage}\n${source}`);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? "");
      gl.attachShader(this.handle, shader);
    }
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.handle) ?? "");
  }

  /** @param {string} name A uniform's. */
  at(name) {
    if (!this.#places.has(name)) this.#places.set(name, this.gl.getUniformLocation(this.handle, name));
    return this.#places.get(name) ?? null;
  }
}

/** @param {WebGL2RenderingContext} gl */
export function bindNewTexture(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  return texture;
}

/** Colour and depth to draw into. */
export class Target {
  #size = "";

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} format
   */
  constructor(gl, format) {
    this.gl = gl;
    this.format = format;
    this.texture = bindNewTexture(gl);
    this.depth = gl.createRenderbuffer();
    this.framebuffer = gl.createFramebuffer();
  }

  /** @type {(width: number, height: number) => void} */
  begin(width, height) {
    const gl = this.gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    if (this.#size !== `${width}x${height}`) {
      this.#size = `${width}x${height}`;
      gl.bindTexture(gl.TEXTURE_2D, this.texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, this.format, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.texture, 0);
      gl.bindRenderbuffer(gl.RENDERBUFFER, this.depth);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, this.depth);
    }
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** @type {(width: number, height: number) => Uint8Array} */
  read(width, height) {
    const bytes = new Uint8Array(4 * width * height);
    this.gl.readPixels(0, 0, width, height, this.gl.RGBA, this.gl.UNSIGNED_BYTE, bytes);
    return bytes;
  }
}

/** The frames and triangles of one subject, each sent to the GPU once. */
export class Uploads {
  /** @type {Map<string, {texture: WebGLTexture, from: string}>} */
  #frames = new Map();
  /** @type {Map<Geometry, {array: WebGLVertexArrayObject, buffers: WebGLBuffer[]}>} */
  #geometries = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.limit = Number(gl.getParameter(gl.MAX_TEXTURE_SIZE));
  }

  /**
   * Only a frame is sent, so a strip may be taller than any texture.
   * @type {(key: string, image: Pixels | ImageBitmap, from: Vector, size: Vector) => void}
   */
  bindFrame(key, image, from, [width, height]) {
    const gl = this.gl;
    if (Math.max(width, height) > this.limit) {
      throw new Error(`This image is ${width}×${height}, and this browser draws none over ${this.limit} pixels across.`);
    }
    const name = `${key} ${width} ${height}`;
    const frame = this.#frames.get(name) ?? { texture: bindNewTexture(gl), from: "" };
    this.#frames.set(name, frame);
    gl.bindTexture(gl.TEXTURE_2D, frame.texture);
    if (frame.from === String(from)) return;
    frame.from = String(from);
    /** @type {(left: number, top: number, row: number) => void} */
    const skip = (left, top, row) => {
      gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, left);
      gl.pixelStorei(gl.UNPACK_SKIP_ROWS, top);
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, row);
    };
    const layout = /** @type {const} */ ([gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE]);
    skip(from[0], from[1], "data" in image ? image.width : 0);
    if ("data" in image) gl.texImage2D(...layout, image.data);
    else gl.texImage2D(...layout, image);
    skip(0, 0, 0);
  }

  /** @param {Geometry} geometry */
  bindGeometry(geometry) {
    const gl = this.gl;
    const known = this.#geometries.get(geometry);
    const array = known?.array ?? gl.createVertexArray();
    gl.bindVertexArray(array);
    if (known) return;
    const buffers = [geometry.vertices, geometry.indices].map((values, i) => {
      const [buffer, kind] = [gl.createBuffer(), i ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER];
      gl.bindBuffer(kind, buffer);
      gl.bufferData(kind, values, gl.STATIC_DRAW);
      return buffer;
    });
    [3, 3, 3, 3, 2].forEach((floats, i) => {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, floats, gl.FLOAT, false, 4 * VERTEX_FLOATS, 12 * i);
    });
    this.#geometries.set(geometry, { array, buffers });
  }

  free() {
    this.#frames.forEach(({ texture }) => this.gl.deleteTexture(texture));
    for (const { array, buffers } of this.#geometries.values()) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
  }
}
