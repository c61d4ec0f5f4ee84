// Uploads what examples/arrays.c wrote to three WebGL 2 arrays, and draws walls of some tiles.
// Reads a job from stdin, and prints the pixels of each tile in each view: red is the light that is
// emitted, green the metal's number, and alpha whether the pixel passed the alpha test.
import { readFileSync } from "node:fs";
import path from "node:path";
import { openServedPage, withBrowser } from "../support/browser.mjs";

const job = JSON.parse(readFileSync(0, "utf8"));
const lighting = readFileSync(new URL("../../shaders/lumat.glsl", import.meta.url), "utf8");

const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

const FRAGMENT = `#version 300 es
precision highp float;
${lighting}
uniform highp sampler2DArray planes[3];
uniform vec3 layers;
uniform float tile_width;
out vec4 result;
void main() {
    vec2 uv = gl_FragCoord.xy / tile_width;
    LumatTexel t = lumat_decode(texture(planes[0], vec3(uv, layers[0])),
                                texture(planes[1], vec3(uv, layers[1])),
                                texture(planes[2], vec3(uv, layers[2])), vec3(1));
    if (t.alpha < 0.5) discard;
    result = vec4(t.emission * t.albedo.g, float(t.metal) / 255.0, 0, 1);
}`;

// This runs in the page.
async function draw({ job, address, sources }) {
  const SIDE = 128;
  const gl = new OffscreenCanvas(SIDE, SIDE).getContext("webgl2", { antialias: false });
  const bytes = new Uint8Array(await (await fetch(address)).arrayBuffer());

  function makeProgram() {
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, index) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    return program;
  }

  function uploadArray(plane, cardMips) {
    const own = job.uploads.filter((upload) => upload.plane === plane);
    const [first, last] = [own[0], own.at(-1)];
    const target = gl.TEXTURE_2D_ARRAY;
    gl.activeTexture(gl.TEXTURE0 + plane);
    gl.bindTexture(target, gl.createTexture());
    gl.texStorage3D(target, last.level + 1, gl.RGBA8, first.width, first.height, last.layer + 1);
    for (const { layer, level, width, height, offset } of own)
      gl.texSubImage3D(target, level, 0, 0, layer, width, height, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes, offset);
    if (cardMips) gl.generateMipmap(target);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  const program = makeProgram();
  gl.useProgram(program);
  gl.uniform1iv(gl.getUniformLocation(program, "planes"), [0, 1, 2]);
  return job.tiles.map((layers) => job.views.map(({ tileWidth, cardMips }) => {
    [0, 1, 2].forEach((plane) => uploadArray(plane, cardMips));
    gl.uniform3fv(gl.getUniformLocation(program, "layers"), layers);
    gl.uniform1f(gl.getUniformLocation(program, "tile_width"), tileWidth);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8Array(SIDE * SIDE * 4);
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const error = gl.getError();
    if (error) throw new Error(`WebGL error ${error}`);
    return pixels.join();
  }));
}

const pictures = await withBrowser(async (browser) => {
  const page = await openServedPage(browser, { output: path.dirname(job.file) });
  const address = `/output/${path.basename(job.file)}`;
  return page.evaluate(draw, { job, address, sources: [VERTEX, FRAGMENT] });
});
console.log(`[${pictures.flat().join()}]`);
