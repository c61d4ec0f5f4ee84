// Bakes conformance vectors. Standard input is {root, instead, vectors: [{sources, tint, expression}]};
// the output has each one's status and three digests, as vectors.tsv writes them.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { createEngine, treeOf } from "./engine.mjs";

const KINDS = ["pack", "media", "base"];
const { root, instead, vectors } = JSON.parse(readFileSync(0, "utf8"));
const engine = await createEngine();
const digestOf = (image) =>
  (image ? `${image.width}x${image.height}:${createHash("sha256").update(image.data).digest("hex")}` : "-");

let inUse;
const results = vectors.map(({ sources, tint, expression }) => {
  if (sources !== inUse) {
    const pairs = (inUse = sources).split(" ").map((word) => word.split("="));
    const { companions = "matched", prefer } = Object.fromEntries(pairs);
    const trees = pairs.filter(([key]) => KINDS.includes(key))
      .map(([key, folder]) => treeOf(engine, path.join(root, folder), KINDS.indexOf(key), instead));
    engine.useSources(trees, ["matched", "same", "any"].indexOf(companions), prefer === "server");
  }
  const [colour, param2] = tint === "-" ? [] : tint.split("@");
  const { diagnostics = [], albedo, normal, specular } = engine.bake(expression, colour, Number(param2 ?? 0));
  const worst = Math.max(0, ...diagnostics.map(({ severity }) => severity));
  return [["ok", "warn", "error"][worst], ...[albedo, normal, specular].map(digestOf)];
});
console.log(JSON.stringify({ kernels: engine.vocabulary().kernels, results }));
