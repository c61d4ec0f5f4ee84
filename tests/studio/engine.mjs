// The studio's engine in Node, with folders from the disk as its sources.
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

export const BUILD = path.resolve(process.env.BUILD ?? "build");

export async function createEngine() {
  const { Engine } = await import(pathToFileURL(path.join(BUILD, "wasm", "engine.mjs")));
  return Engine.create();
}

/** `instead` gives the file to read in the place of one of that name. */
export function treeOf(engine, folder, kind = 0, instead = {}) {
  const paths = readdirSync(folder, { recursive: true }).filter((name) => statSync(path.join(folder, name)).isFile());
  return { name: folder, kind,
    files: new Map(paths.map((name) => [name, engine.store(readFileSync(instead[name] ?? path.join(folder, name)))])) };
}
