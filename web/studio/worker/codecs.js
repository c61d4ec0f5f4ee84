// Exact pixels from files and back. A canvas would damage what lies under a low alpha.
/// <reference path="../../../node_modules/@jsquash/jpeg/emscripten-types.d.ts" />
import createJpegDecoder from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import jpegModule from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm";
import { decode, decode_rgba16, encode, initSync } from "@jsquash/png/codec/pkg/squoosh_png.js";
// @ts-expect-error The package describes the module's exports, but the bundler gives its bytes.
import pngModule from "@jsquash/png/codec/pkg/squoosh_png_bg.wasm";

export async function loadCodecs() {
  initSync(pngModule);
  /** @type {string[]} */
  let complaints = [];
  const options = {
    wasmBinary: jpegModule, locateFile: String, printErr: (/** @type {string} */ line) => complaints.push(line),
    quit: (/** @type {number} */ _, /** @type {unknown} */ error) => { throw error; },
  };
  const jpeg = await createJpegDecoder(options);
  return {
    /** @param {Uint8Array} bytes */
    decodePng: (bytes) => decode(bytes).data,
    /**
     * Each channel's high byte comes first.
     * @param {Uint8Array} bytes
     */
    decodeDeepPng(bytes) {
      const image = decode_rgba16(bytes);
      const channels = image.data;
      const out = new DataView(new ArrayBuffer(2 * channels.length));
      channels.forEach((value, i) => out.setUint16(2 * i, value));
      image.free();
      return new Uint8ClampedArray(out.buffer);
    },
    /** @param {Uint8Array<ArrayBuffer>} bytes */
    decodeJpeg(bytes) {
      complaints = [];
      const image = jpeg.decode(bytes, false);
      // The library would fill the rest of a truncated file with grey.
      return complaints.some((line) => line.startsWith("Premature end")) ? undefined : image?.data;
    },
    /** @param {Pixels} image */
    encodePng: ({ data, width, height }) => encode(data, width, height, 8),
  };
}
