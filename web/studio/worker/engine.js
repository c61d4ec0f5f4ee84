// lumat's C library, compiled to WebAssembly. native/host.h is the other side of this file.
import library from "lumat.wasm";
import { loadCodecs } from "./codecs.js";

export const [PACK, MEDIA, BASE] = [0, 1, 2];

/**
 * @typedef {{address: number, size: number}} Block Bytes in the module's memory.
 * @typedef {Record<string, any>} Result
 */

export class Engine {
  /** @type {Record<string, (...values: number[]) => number>} */
  #exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  /** @type {Result[]} The result of the call under way, and the objects open within it. */
  #open = [];
  /** @type {(path: string, bytes: Uint8Array<ArrayBuffer>) => void} */
  #takeFile = () => {};
  /** @type {(done: number, total: number) => void} */
  onProgress = () => {};

  static async create() {
    const engine = new Engine();
    const module = await WebAssembly.compile(library);
    // Of the system, only the environment is ever asked for, and it is empty.
    const system = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => {
      throw new Error(`the studio has no ${name}`);
    }]));
    const environment = (/** @type {number[]} */ ...counts) => {
      counts.forEach((address) => engine.#bytes(address, 4).fill(0));
      return 0;
    };
    const { exports } = await WebAssembly.instantiate(module, {
      host: engine.#imports(await loadCodecs()),
      env: system,
      wasi_snapshot_preview1: { ...system, environ_sizes_get: environment, environ_get: () => 0 },
    });
    engine.#exports = /** @type {any} */ (exports);
    engine.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    engine.#exports._initialize();
    return engine;
  }

  /**
   * Copies bytes in, with a NUL after them.
   * @type {(bytes: Uint8Array) => Block}
   */
  store(bytes) {
    const address = this.#exports.allocate(bytes.length + 1) >>> 0;
    if (!address) throw new Error("out of memory");
    const room = this.#bytes(address, bytes.length + 1);
    room.set(bytes);
    room[bytes.length] = 0;
    return { address, size: bytes.length };
  }

  /**
   * Valid until the next call.
   * @param {Block} block
   */
  view({ address, size }) {
    return this.#bytes(address, size);
  }

  /** @param {Block} block */
  free({ address }) {
    this.#exports.free(address);
  }

  /** @type {() => {kernels: string, classes: {name: string}[]}} */
  vocabulary() {
    return this.#call("vocabulary");
  }

  /**
   * Why it cannot be decoded, if it cannot.
   * @type {(block: Block) => string | undefined}
   */
  faultOfImage({ address, size }) {
    return this.#call("inspect_image", address, size).failure;
  }

  /**
   * Nothing is derived until `useRules`. The blocks must stay until other sources are used.
   * @param {{name: string, kind: number, files: Map<string, Block>}[]} trees
   */
  useSources(trees, companionPolicy = 0, preferServer = false) {
    this.#demand("start_sources", companionPolicy, Number(preferServer));
    for (const { name, kind, files } of trees) {
      const paths = [...files].map(([path, { address, size }]) => {
        const stored = this.store(new TextEncoder().encode(path));
        this.#demand("add_file", stored.address, address, size);
        return stored;
      });
      this.#withText(name, ({ address }) => this.#demand("add_tree", address, kind));
      paths.forEach((path) => this.free(path));
    }
  }

  /** @type {() => string[]} */
  albedos() {
    return this.#demand("list_albedos").albedos?.map((/** @type {Result} */ { name }) => name) ?? [];
  }

  /** @type {(text: string) => Outcome} */
  useRules(text) {
    return this.#withText(text, ({ address, size }) => this.#call("use_rules", address, size));
  }

  /** @type {(name: string) => Texture} */
  describeTexture(name) {
    return this.#withText(name, ({ address }) => this.#call("describe_texture", address));
  }

  /** @type {(take: (path: string, bytes: Uint8Array<ArrayBuffer>) => void) => Outcome} */
  deriveAll(take) {
    this.#takeFile = take;
    return this.#call("derive_all");
  }

  /**
   * `tint` is a colour, or a palette that `param2` chooses from.
   * @type {(expression: string, tint?: string, param2?: number) => Baked}
   */
  bake(expression, tint = "", param2 = 0) {
    return this.#withText(expression, ({ address, size }) =>
      this.#withText(tint, (stored) => this.#call("bake", address, size, stored.address, param2)));
  }

  /** @type {(expression: string) => Outcome} */
  bakeUnseen(expression) {
    return this.#withText(expression, ({ address, size }) => this.#call("bake_unseen", address, size));
  }

  /** @type {(expression: string, number: number) => Pixels | undefined} */
  pictureOfStep(expression, number) {
    return this.#withText(expression, ({ address, size }) => this.#call("picture_of_step", address, size, number)).picture;
  }

  /** @type {(expression: string) => Outcome & {steps?: Step[]}} */
  explain(expression) {
    return this.#withText(expression, ({ address, size }) => this.#call("explain", address, size));
  }

  /** @type {(address: number, size: number) => Uint8Array<ArrayBuffer>} */
  #bytes(address, size) {
    return new Uint8Array(this.#memory.buffer, address >>> 0, size >>> 0);
  }

  /** @param {number} address */
  #text(address) {
    const rest = new Uint8Array(this.#memory.buffer, address >>> 0);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @type {<T>(text: string, use: (block: Block) => T) => T} */
  #withText(text, use) {
    const block = this.store(new TextEncoder().encode(text));
    try {
      return use(block);
    } finally {
      this.free(block);
    }
  }

  /** @type {(name: string, ...values: number[]) => any} */
  #call(name, ...values) {
    this.#open = [{}];
    this.#exports[name](...values);
    return this.#open[0];
  }

  /** @type {(name: string, ...values: number[]) => Result} */
  #demand(name, ...values) {
    const result = this.#call(name, ...values);
    if (result.failure) throw new Error(result.failure);
    return result;
  }

  /** @type {(codecs: Awaited<ReturnType<typeof loadCodecs>>) => Record<string, (...values: number[]) => unknown>} */
  #imports(codecs) {
    const innermost = () => this.#open[this.#open.length - 1];
    /** @type {(key: number, value: unknown) => void} */
    const put = (key, value) => { innermost()[this.#text(key)] = value; };
    /** @type {(decode: (bytes: Uint8Array<ArrayBuffer>) => Uint8ClampedArray | undefined) => (...values: number[]) => boolean} */
    const decoder = (decode) => (data, size, rgba, rgbaSize) => {
      try {
        const pixels = decode(this.#bytes(data, size));
        if (pixels?.length !== rgbaSize) return false;
        this.#bytes(rgba, rgbaSize).set(pixels);
        return true;
      } catch {
        return false;
      }
    };
    return {
      text: (key, text) => text && put(key, this.#text(text)),
      number: put,
      image: (key, rgba, width, height) => put(key, { width, height, data: this.#bytes(rgba, 4 * width * height).slice() }),
      begin: (key) => {
        const item = {};
        (innermost()[this.#text(key)] ??= []).push(item);
        this.#open.push(item);
      },
      end: () => this.#open.pop(),
      file: (path, data, size) => this.#takeFile(this.#text(path), this.#bytes(data, size).slice()),
      progress: (done, total) => this.onProgress(done, total),
      decode_png: decoder(codecs.decodePng),
      decode_deep_png: decoder(codecs.decodeDeepPng),
      decode_jpeg: decoder(codecs.decodeJpeg),
      encode_png: (rgba, width, height, size) => {
        try {
          const block = this.store(codecs.encodePng({ width, height, data: this.#bytes(rgba, 4 * width * height) }));
          new DataView(this.#memory.buffer).setUint32(size >>> 0, block.size, true);
          return block.address;
        } catch {
          return 0;
        }
      },
    };
  }
}
