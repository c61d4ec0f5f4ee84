// The artist's files and rules, and all that the page may ask to have done with them.
import { unzipSync, zipSync } from "fflate";
import sample from "sample.zip";
import { messageOf } from "../../viewer/basics.js";
import { PACK } from "./engine.js";
import { IMAGE, isCompanion, nameOf, ownerOf, remarksOnUnseen, stemOf } from "./names.js";
import { MOST_BYTES, MOST_FILES, TOO_MUCH, readAhead, unpack } from "./unpack.js";
/** @import { Block, Engine } from "./engine.js" */
/** @import { Incoming } from "./unpack.js" */

const RULES_FILE = "rules.txt";
const MOST_STEP_PICTURES = 32;
const STEP_PICTURES_MS = 150;
const LARGEST_DEFLATED = 64 * 1024;
const LOOSE_RULES = /rules.*\.txt$|\.rules$/i;
const FOREIGN_IMAGE = /\.(bmp|gif|webp|tiff?|psd|xcf|kra|ase|aseprite|dds|exr|svg)$/i;

/** @param {Diagnostic} diagnostic */
const remarkOf = ({ file, message }) => (file && !message.includes(file) ? `${nameOf(file)}: ${message}` : message);

export class Workshop {
  /** @type {Map<string, Block>} */
  #files = new Map();
  #title = "";
  #isSample = false;
  /** @type {Edits} The last that were right. */
  #edits = { rules: "", aside: [] };
  /** @type {string[]} */
  #textures = [];

  /**
   * @param {Engine} engine
   * @param {Progress} progress
   */
  constructor(engine, progress) {
    this.engine = engine;
    this.progress = progress;
  }

  classes() {
    return this.engine.vocabulary().classes.map(({ name }) => name);
  }

  /**
   * With no snapshot, the sample pack.
   * @param {Snapshot | undefined} snapshot
   */
  async open(snapshot) {
    const bytes = new Uint8Array(await snapshot?.bytes.arrayBuffer() ?? []);
    let at = 0;
    const entries = snapshot?.sizes.map(([path, size]) => /** @type {const} */ ([path, bytes.subarray(at, at += size)]));
    this.#files.forEach((block) => this.engine.free(block));
    this.#files = new Map((entries ?? Object.entries(unzipSync(sample))).map(([path, data]) => [path, this.engine.store(data)]));
    [this.#title, this.#isSample] = [snapshot?.title ?? "sample", !snapshot];
    return this.#relist();
  }

  /** @type {() => Snapshot} */
  snapshot() {
    return { title: this.#title, sizes: [...this.#files].map(([path, { size }]) => [path, size]),
      bytes: new Blob([...this.#files.values()].map((block) => this.engine.view(block))) };
  }

  /**
   * The first art takes the sample's place, and later art joins it.
   * @type {(dropped: Dropped[]) => Promise<Intake & Contents>}
   */
  async add(dropped) {
    /** @type {Intake} */
    const intake = { images: [], replaced: 0, remarks: [], rules: "" };
    this.progress("Opening");
    const { title, files } = await unpack(dropped, intake.remarks);
    const kept = new Map(this.#isSample ? [] : this.#files);
    const pathOfName = new Map([...kept.keys()].map((path) => [nameOf(path), path]));
    let held = [...kept.values()].reduce((sum, { size }) => sum + size, 0);
    const blocks = [...this.#files.values()];
    for (const [i, file] of files.entries()) {
      this.progress("Reading your art", i, files.length);
      readAhead(files, i);
      try {
        if (held + file.size > MOST_BYTES || kept.size >= MOST_FILES) throw new Error(TOO_MUCH);
        const block = await this.#take(file, intake);
        if (!block) continue;
        // A lone file is a new version of its namesake, wherever in the pack that is.
        const path = (file.loose && pathOfName.get(file.path)) || file.path;
        intake.replaced += Number(kept.has(path));
        held += block.size - (kept.get(path)?.size ?? 0);
        kept.set(path, block);
        blocks.push(block);
      } catch (error) {
        intake.remarks.push(`${file.path} was left out: ${messageOf(error)}.`);
      }
    }
    if (!this.#isSample || intake.images.length) {
      if (this.#isSample) this.#title = title || "my_pack";
      [this.#files, this.#isSample] = [kept, false];
    }
    if (intake.rules && intake.images.length) this.#forgetDerived(intake.rules);
    const inUse = new Set(this.#files.values());
    blocks.filter((block) => !inUse.has(block)).forEach((block) => this.engine.free(block));
    const contents = this.#relist();
    const taken = files.map(({ path }) => path).filter((path) => kept.has(path));
    intake.remarks.push(...remarksOnUnseen(taken, contents.textures));
    return { ...intake, ...contents };
  }

  /** @type {(edits: Edits) => Outcome} */
  edit({ rules, aside }) {
    if (String(aside) !== String(this.#edits.aside)) {
      this.#edits.aside = aside;
      this.#relist();
    }
    const outcome = this.engine.useRules(rules);
    if (!outcome.failure) this.#edits.rules = rules;
    return outcome;
  }

  /** @param {string} expression */
  bake(expression) {
    return this.engine.bake(expression);
  }

  /**
   * An explanation has a bake's diagnostics, and notes besides.
   * @type {(expression: string) => Baked}
   */
  bakeWithSteps(expression) {
    const { steps = [], diagnostics } = this.engine.explain(expression);
    const baked = this.engine.bake(expression);
    // Each picture is a bake, so they are given up before typing would lag.
    const deadline = performance.now() + STEP_PICTURES_MS;
    for (let i = 0; i < Math.min(steps.length, MOST_STEP_PICTURES) && baked.albedo && performance.now() < deadline; i++) {
      steps[i].picture = this.engine.pictureOfStep(expression, i);
    }
    return { ...baked, steps, diagnostics: diagnostics ?? baked.diagnostics };
  }

  /** @param {string} name */
  describeTexture(name) {
    return this.engine.describeTexture(name);
  }

  /**
   * A zip of the derived companions and the rules; with `whole`, of the art too.
   * @type {(whole: boolean) => {zip: Blob, name: string, maps: number, remarks: string[]}}
   */
  download(whole) {
    const art = whole ? this.#filesInUse() : new Map();
    const folders = new Map([...art.keys()].reverse().filter((path) => IMAGE.test(path))
      .map((path) => [stemOf(path), path.slice(0, -nameOf(path).length)]));
    /** @type {Map<string, Uint8Array>} */
    const files = new Map([[RULES_FILE, new TextEncoder().encode(this.#edits.rules)]]);
    this.engine.onProgress = (done, total) => this.progress("Making the maps", done, total);
    let maps = 0;
    const { failure, diagnostics = [] } = this.engine.deriveAll((path, bytes) => {
      files.set((folders.get(ownerOf(path)) ?? "") + path, bytes);
      maps++;
    });
    if (failure) throw new Error(failure);
    if (whole && !art.has("mod.conf") && !art.has("init.lua")) {
      files.set("texture_pack.conf", new TextEncoder().encode(`title = ${this.#title.replace(/\s/g, " ")}\n`));
    }
    art.forEach((block, path) => files.set(path, this.engine.view(block)));
    // The quick PNG encoder leaves much to gain in the maps of pixel art, and little in large ones.
    const zip = zipSync(Object.fromEntries([...files].map(([path, bytes]) =>
      [path, [bytes, { level: bytes.length <= LARGEST_DEFLATED ? 3 : 0 }]])));
    return { zip: new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (zip)], { type: "application/zip" }), maps,
      name: `${this.#title}${whole ? "" : "_maps"}.zip`, remarks: diagnostics.map(remarkOf) };
  }

  /**
   * The file's bytes, if it is to be kept.
   * @type {(file: Incoming, intake: Intake) => Promise<Block | undefined>}
   */
  async #take({ path, loose, read }, intake) {
    if (path.toLowerCase() === RULES_FILE || (loose && LOOSE_RULES.test(path))) {
      const text = new TextDecoder().decode(await read());
      if (text.includes("\0")) throw new Error("it is UTF-16, or not text: save it as UTF-8");
      intake.rules += `${text.trimEnd()}\n`;
      return undefined;
    }
    const isImage = IMAGE.test(path);
    if (!isImage && loose && !/\.conf$|^override\.txt$/.test(path)) throw new Error("it is not a PNG, JPEG or TGA image, nor a zip");
    if (FOREIGN_IMAGE.test(path)) intake.remarks.push(`${path} is kept but not shown: Luanti reads only PNG, JPEG and TGA.`);
    const block = this.engine.store(await read());
    const fault = isImage && this.engine.faultOfImage(block);
    if (fault) {
      this.engine.free(block);
      throw new Error(fault);
    }
    if (isImage) intake.images.push(nameOf(path));
    return block;
  }

  /**
   * A pack that was downloaded comes back with the maps that its rules made. They would pass for painted
   * ones, which cannot be adjusted, so those that the rules make again byte for byte are let go.
   * @param {string} rules
   */
  #forgetDerived(rules) {
    const companions = new Map([...this.#files].filter(([path]) => isCompanion(path)).map((file) => [nameOf(file[0]), file]));
    if (!companions.size) return;
    const art = new Map([...this.#files].filter(([path]) => !isCompanion(path)));
    this.engine.useSources([{ name: this.#title, kind: PACK, files: art }]);
    if (this.engine.useRules(rules).failure) return;
    this.engine.onProgress = (done, total) => this.progress("Matching the maps to the rules", done, total);
    this.engine.deriveAll((name, bytes) => {
      const [path, block] = companions.get(name) ?? [];
      if (path && block?.size === bytes.length && this.engine.view(block).every((byte, i) => byte === bytes[i])) this.#files.delete(path);
    });
  }

  #filesInUse() {
    return new Map([...this.#files].filter(([path]) => !this.#edits.aside.includes(path)));
  }

  /** @type {() => Contents} */
  #relist() {
    this.engine.useSources([{ name: this.#title, kind: PACK, files: this.#filesInUse() }]);
    const { failure } = this.engine.useRules(this.#edits.rules);
    if (failure) throw new Error(failure);
    this.#textures = this.engine.albedos();
    return { title: this.#title, isSample: this.#isSample, textures: this.#textures };
  }
}
