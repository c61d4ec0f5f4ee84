// The controls for one texture's material. Each writes a line of rules, and shows what the rules gave.
import { byId, element, inputById } from "../viewer/basics.js";
import { Palette, hasColour } from "./palette.js";
import { ROLES, coloursWith, linesAbout, withRole, withValue, withoutLinesAbout } from "./rules.js";
/** @import { Role } from "./rules.js" */
/** @import { Work } from "./work.js" */

const SLIDERS = ["smoothness", "depth", "glow"];
const ROLE_NAMES = /** @type {Role[]} */ (Object.keys(ROLES));
/** @type {Record<string, string>} */
const CLASS_WORDS = { none: "none (leave it without maps)" };
/** @type {Record<string, {words: string, off: string}>} What the built-in rules may do to a part, and the value that undoes it. */
const PART_GUESSES = { metal: { words: "are metal", off: "none" }, glow: { words: "glow", off: "0" } };

/** @param {Reason | undefined} kind Why a texture has its class. */
function originOf(kind) {
  const word = kind?.fact?.match(/\bword (\w+)/)?.[1];
  if (kind?.line) return `Set by line ${kind.line} of your rules.`;
  if (word) return `Guessed from “${word}” in its name.`;
  return kind?.value === "plain" ? "Its name gave no hint. Choose what fits best." : "Guessed from its art.";
}

export class MaterialPanel {
  /** @type {Map<string, Texture>} Those of the expression, from the bottom up. */
  #textures = new Map();
  #name = "";
  #colour = "";
  #palette = new Palette((colour) => this.#choose(this.#name, colour));
  /** @type {Pixels | undefined} */
  #art;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    for (const key of SLIDERS) {
      inputById(key).addEventListener("input", () => {
        byId(`${key}-value`).textContent = inputById(key).value;
        this.#set(key, inputById(key).value, `${this.#name} ${key}`);
      });
    }
    inputById("class").addEventListener("input", () => this.#set("class", inputById("class").value));
    inputById("invert").addEventListener("input", () => this.#set("invert", inputById("invert").checked ? "yes" : "no"));
    inputById("layer").addEventListener("input", () => this.#choose(inputById("layer").value, ""));
    for (const role of ROLE_NAMES) {
      byId(`make-${role}`).addEventListener("click", () => {
        const { rules } = work.edits;
        const wanted = !coloursWith(rules, this.#name, role).includes(this.#colour);
        work.change({ rules: withRole(rules, this.#name, role, this.#colour, wanted) });
      });
    }
    byId("set-aside").addEventListener("click", () =>
      work.change({ aside: [...work.edits.aside, ...this.#ownMaps().map(({ path }) => path)] }));
    byId("forget").addEventListener("click", () => work.change({
      rules: withoutLinesAbout(work.edits.rules, [this.#name]),
      aside: work.edits.aside.filter((path) => !this.#asideHere().includes(path)),
    }));
  }

  /** @param {string[]} classes */
  setClasses(classes) {
    byId("class").replaceChildren(element("option", { value: "" }),
      ...classes.toSorted().map((name) => element("option", { value: name }, CLASS_WORDS[name] ?? name)));
  }

  /** @param {Map<string, Texture>} textures */
  show(textures) {
    const isSame = String([...textures.keys()]) === String([...this.#textures.keys()]);
    this.#textures = textures;
    if (!isSame) byId("layer").replaceChildren(...[...textures.keys()].map((name) => element("option", { value: name }, name)));
    if (isSame) this.#choose(this.#name, this.#colour);
    else this.#choose([...textures.keys()].at(-1) ?? "", "");
  }

  /**
   * Chooses a colour of the picture, in the topmost texture that has it. False if a modifier made it.
   * @param {string} colour
   */
  chooseColour(colour) {
    const found = [...this.#textures].findLast(([, { albedo }]) => albedo && hasColour(albedo, colour));
    if (found) this.#choose(found[0], colour);
    return Boolean(found);
  }

  /** @type {(key: string, value: string, gesture?: string) => void} */
  #set(key, value, gesture) {
    this.work.change({ rules: withValue(this.work.edits.rules, this.#name, key, value) }, gesture);
  }

  #ownMaps() {
    return this.#textures.get(this.#name)?.files?.filter(({ plane }) => plane > 0) ?? [];
  }

  #asideHere() {
    const stem = this.#name.replace(/\.\w+$/, "");
    return this.work.edits.aside.filter((path) => path.replace(/^.*\/|_[ns]\.\w+$/g, "") === stem);
  }

  /** @type {(name: string, colour: string) => void} */
  #choose(name, colour) {
    [this.#name, this.#colour] = [name, colour];
    const texture = this.#textures.get(name);
    byId("nothing").hidden = Boolean(texture);
    byId("adjust").hidden = !texture;
    if (!texture) return;
    byId("layers").hidden = this.#textures.size < 2;
    inputById("layer").value = name;
    this.#showValues(texture);
    this.#showGuesses(texture);
    this.#showColours(texture);
    const lines = linesAbout(this.work.edits.rules, name);
    byId("lines").textContent = lines.join("\n");
    byId("changes").hidden = !lines.length && !this.#asideHere().length;
  }

  /** @param {Texture} texture */
  #showValues({ reasons = [], failure }) {
    const own = this.#ownMaps().map(({ plane }) => plane);
    byId("painted").hidden = !own.length;
    byId("painted-what").textContent = own.length > 1 ? "This texture came with maps of its own, so they are used as they are."
      : `This texture came with its own ${own[0] === 1 ? "relief" : "shine and glow"}, which is used as it is.`;
    byId("controls-of-material").hidden = own.length > 1;
    /** @param {string} key */
    const reason = (key) => reasons.findLast((given) => given.key === key && !given.where);
    const kind = reason("class");
    const chosen = linesAbout(this.work.edits.rules, this.#name).some((line) => /\sclass=/i.test(line) && !/\swhere=/i.test(line));
    inputById("class").value = chosen ? kind?.value ?? "" : "";
    /** @type {HTMLElement} */ (byId("class").firstChild).textContent = chosen ? "Guess for me" : kind?.value ?? "unknown";
    byId("why").textContent = failure ?? (chosen ? "" : originOf(kind));
    for (const key of SLIDERS) {
      // A range, from dark texels to light ones, is shown by its middle.
      const ends = (reason(key)?.value ?? "0").split("..").map(Number);
      const value = +((ends[0] + ends[ends.length - 1]) / 2).toFixed(3);
      inputById(key).value = byId(`${key}-value`).textContent = String(value);
      inputById(key).disabled = own.includes(key === "depth" ? 1 : 2) || kind?.value === "none";
    }
    inputById("invert").checked = reason("invert")?.value === "yes";
    inputById("invert").disabled = inputById("depth").disabled;
  }

  /**
   * The sliders are for the whole texture, so they would not show these.
   * @param {Texture} texture
   */
  #showGuesses({ reasons = [] }) {
    const guesses = reasons.filter(({ key, value, where, line }) => where && !line && key in PART_GUESSES && value !== PART_GUESSES[key].off);
    byId("guesses").replaceChildren(...inputById("glow").disabled ? [] : guesses.map(({ key, where }) =>
      element("li", {}, `Its ${where === "flecks" ? where : `${where} parts`} ${PART_GUESSES[key].words}.`,
        element("button", { type: "button", className: "link", onclick: () => this.#set(key, PART_GUESSES[key].off) }, "Turn off"))));
  }

  /** @param {Texture} texture */
  #showColours({ albedo }) {
    if (albedo && albedo !== this.#art) this.#palette.setArt(this.#art = albedo);
    /** @type {Map<string, string[]>} */
    const roles = new Map();
    for (const role of ROLE_NAMES) {
      const colours = coloursWith(this.work.edits.rules, this.#name, role);
      for (const colour of colours) roles.set(colour, [...roles.get(colour) ?? [], role]);
      inputById(`make-${role}`).ariaPressed = String(colours.includes(this.#colour));
      inputById(`make-${role}`).disabled = !this.#colour || inputById(role === "joint" ? "depth" : "glow").disabled;
    }
    this.#palette.show(this.#colour, roles);
    byId("colour-hint").textContent = this.#colour ? `Make ${this.#colour} and its like:` : "Pick a colour, then make it:";
  }
}
