// Feeds the studio's decoders seeded damage to each image of a folder. None may trap or spoil the next.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";
import { createEngine } from "./engine.mjs";

const [folder, rounds] = process.argv.slice(2);
const engine = await createEngine();
let seed = 1;
const random = (below) => (seed = seed * 48271 % 2147483647) % below;

function faultOf(bytes) {
  const block = engine.store(bytes);
  const fault = engine.faultOfImage(block);
  engine.free(block);
  return fault;
}

/** So that the damage gets past the checksums, to the decoder. */
function mendChecksums(png) {
  for (let at = 8, length; at + 12 <= png.length && at + 12 + (length = png.readUInt32BE(at)) <= png.length; at += length + 12) {
    png.writeUInt32BE(crc32(png.subarray(at + 4, at + 8 + length)), at + 8 + length);
  }
}

let refused = 0;
for (const name of readdirSync(folder)) {
  const sound = readFileSync(path.join(folder, name));
  assert.ok(faultOf(sound.subarray(0, sound.length >> 1)), `half of ${name} was taken`);
  for (let round = 0; round < Number(rounds); round++) {
    const bytes = Buffer.from(sound);
    for (let i = random(3); i >= 0; i--) bytes[random(Math.min(bytes.length, round % 2 ? 200 : Infinity))] = random(256);
    if (sound[1] === "P".charCodeAt(0) && random(4)) mendChecksums(bytes);
    refused += Boolean(faultOf(bytes));
  }
  assert.equal(faultOf(sound), undefined, name);
}
assert.ok(refused > 0);
