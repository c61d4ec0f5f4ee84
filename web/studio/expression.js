// The box for a texture expression, with its faults, the names that would finish it, and its steps.
import { byId, element, inputById } from "../viewer/basics.js";
import { cut, showDiagnostics } from "./diagnostics.js";

const MOST_COMPLETIONS = 6;
const MOST_STEPS = 200;
const LONGEST_STEP = 120;
const EXAMPLES = ["^[multiply:#70a0ff", "^[transformR90", "^[brighten"];

/** @type {(step: Step, words: string) => HTMLElement} */
function cardOf({ action, companions, width, height, picture }, words) {
  const canvas = element("canvas", { width: picture?.width ?? 1, height: picture?.height ?? 1 });
  if (picture) canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.from(picture.data), picture.width), 0, 0);
  const shown = words.slice(0, LONGEST_STEP);
  return element("li", { title: companions ? `${shown}\nIts maps: ${companions}` : shown },
    canvas, element("code", {}, shown), element("span", {}, `${action}, ${width}×${height}`));
}

export class ExpressionBox {
  #input = inputById("expression");
  /** @type {string[]} */
  textures = [];

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.#input.addEventListener("input", () => {
      this.#offerCompletions();
      onChange();
    });
  }

  get text() {
    return this.#input.value;
  }

  /** @param {string} text */
  set(text) {
    this.#input.value = text;
    this.#offerCompletions();
    this.onChange();
  }

  /** @type {(text: string, baked: Baked) => void} */
  show(text, { diagnostics = [], steps = [] }) {
    showDiagnostics(byId("faults"), text, diagnostics, (mended) => {
      this.set(mended);
      this.#input.focus();
    });
    this.#input.ariaInvalid = String(diagnostics.some(({ severity }) => severity > 1));
    byId("steps").hidden = this.textures.includes(text);
    byId("steps").replaceChildren(...steps.slice(0, MOST_STEPS).map((step) => cardOf(step, cut(text, step)[1])));
    if (steps.length > MOST_STEPS) byId("steps").append(element("li", {}, `and ${steps.length - MOST_STEPS} more`));
  }

  #offerCompletions() {
    const { value, selectionStart } = this.#input;
    const end = selectionStart ?? value.length;
    const word = value.slice(Math.max(end - 256, 0), end).match(/(?:^|[\^(=])([\w.-]+)$/)?.[1] ?? "";
    const isWhole = !word || this.textures.includes(word) || /^[\w.-]/.test(value.slice(end));
    const names = isWhole ? [] : this.textures.filter((name) => name.includes(word))
      .sort((a, b) => Number(b.startsWith(word)) - Number(a.startsWith(word)));
    byId("completions").replaceChildren(...this.textures.includes(value)
      ? EXAMPLES.map((example) => this.#offer(example, value.length, value.length))
      : names.slice(0, MOST_COMPLETIONS).map((name) => this.#offer(name, end - word.length, end)));
  }

  /**
   * A button that puts these words in the place of a part of the text.
   * @type {(words: string, start: number, end: number) => HTMLElement}
   */
  #offer(words, start, end) {
    return element("button", { type: "button", onclick: () => {
      this.#input.setRangeText(words, start, end, "end");
      this.#input.focus();
      this.#input.dispatchEvent(new Event("input"));
    } }, words);
  }
}
