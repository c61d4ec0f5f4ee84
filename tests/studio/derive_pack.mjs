// What `lumat derive` does, in the studio's engine: node derive_pack.mjs PACK RULES OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createEngine, treeOf } from "./engine.mjs";

const [pack, rules, output] = process.argv.slice(2);
const engine = await createEngine();
engine.useSources([treeOf(engine, pack)]);
const { failure } = engine.useRules(readFileSync(rules, "utf8")).failure ? { failure: "the rules are wrong" }
  : engine.deriveAll((name, bytes) => writeFileSync(path.join(output, name), bytes));
if (failure) throw new Error(failure);
