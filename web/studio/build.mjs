// Bundles the studio into one file: node build.mjs FOLDER OUTPUT. targets.mk has put lumat.wasm,
// the sample pack and a preview page in FOLDER. It also gets engine.mjs, for tests and benchmarks.
import { build } from "esbuild";
import { zipSync } from "fflate";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";

const MOST_BYTES = 1.5e6;
const LIBRARIES = ["@jsquash/jpeg", "@jsquash/png", "fflate", "idb-keyval"];
const [folder, output] = process.argv.slice(2).map((given) => path.resolve(given));

/** @param {string[]} names */
const read = (...names) => names.map((name) => readFileSync(name, "utf8")).join("");

/** @type {(entry: string, format: "iife" | "esm") => Promise<string>} */
async function bundle(entry, format) {
  const { outputFiles } = await build({
    entryPoints: [`web/studio/${entry}`], format, bundle: true, minify: true, write: false, target: "es2022",
    loader: { ".wasm": "binary", ".zip": "binary" }, logLevel: "error", legalComments: "none",
    alias: Object.fromEntries(["lumat.wasm", "sample.zip"].map((name) => [name, path.join(folder, name)])),
  });
  // esbuild escapes a closing tag, but not this, which would hide the real one from the browser.
  return outputFiles[0].text.replaceAll("<!--", "\\x3c!--");
}

/** @param {string} library */
function licenceOf(library) {
  const root = `node_modules/${library}`;
  const files = readdirSync(root, { recursive: true }).map(String).filter((name) => /(^|\/)LICENSE[^/]*$/.test(name)).sort();
  return `${library}\n\n${read(...files.map((name) => `${root}/${name}`))}`;
}

// The sample pack has painted maps, so pixel art with none joins it, to be adjusted.
const art = ["web/studio/sample", path.join(folder, "sample")].flatMap((source) =>
  readdirSync(source).sort().map((name) => [name, readFileSync(path.join(source, name))]));
writeFileSync(path.join(folder, "sample.zip"), zipSync(Object.fromEntries(art), { level: 0, mtime: "2020-01-01" }));
writeFileSync(path.join(folder, "engine.mjs"), await bundle("worker/engine.js", "esm"));

/** @type {Record<string, string>} */
const parts = {
  style: read("web/viewer/viewer.css", "web/studio/studio.css"),
  stage: read("web/viewer/stage.html"),
  controls: read("web/viewer/controls.html"),
  // The cube, the light and the backdrop are the command's own.
  settings: read(path.join(folder, "page.html")).match(/<script [^>]*id="settings">.*?<\/script>/)?.[0] ?? "",
  shader: read("shaders/lumat.glsl", "web/viewer/viewer.glsl"),
  worker: await bundle("worker/main.js", "iife"),
  script: await bundle("main.js", "esm"),
  licences: [`lumat\n\n${read("LICENSE")}`, ...LIBRARIES.map(licenceOf)].join("\n\n").replace(/--+/g, "-"),
};
const page = read("web/studio/studio.html").replace(/@(\w+)@/g, (_, name) => parts[name]);
const size = Buffer.byteLength(page);
if (size >= MOST_BYTES) throw new Error(`The studio has grown to ${size} bytes; it must stay under ${MOST_BYTES}.`);
writeFileSync(output, page);
console.log(`Wrote ${path.relative(".", output)}, ${Math.round(size / 1000)} kB. Open it in a browser.`);
