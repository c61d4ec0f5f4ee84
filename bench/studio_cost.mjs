// Prints the least processor time, in seconds, that the studio's engine takes over a pack.
//   node studio_cost.mjs PASSES derive PACK     from its files to the PNGs of its companions
//   node studio_cost.mjs PASSES bake PACK LIST  from decoded sources to materials
import { readFileSync } from "node:fs";
import { createEngine, treeOf } from "../tests/studio/engine.mjs";

const [passes, work, pack, list] = process.argv.slice(2);
const engine = await createEngine();
const tree = treeOf(engine, pack);

function demand({ failure }) {
  if (failure) throw new Error(failure);
}

/** Each does what is not to be timed, and returns what is. */
const works = {
  derive() {
    demand(engine.useRules(""));
    return () => demand(engine.deriveAll(() => {}));
  },
  bake() {
    const expressions = readFileSync(list, "utf8").trimEnd().split("\n");
    engine.albedos().forEach((name) => demand(engine.bakeUnseen(name)));
    return () => expressions.forEach((expression) => demand(engine.bakeUnseen(expression)));
  },
};

const seconds = Array.from({ length: Number(passes) }, () => {
  engine.useSources([tree]);
  const run = works[work]();
  const start = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
});
console.log(Math.min(...seconds));
