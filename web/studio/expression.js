// The box for a texture expression, with its faults, the names that would finish it, and its steps.
import { byId, element, inputById } from "../viewer/basics.js";
import { cut, showDiagnostics } from "./diagnostics.js";

const MOST_COMPLETIONS = 6;
const MOST_STEPS = 200;
const EXAMPLES = ["^[multiply:#70a0ff", "^[transformR90", "^[brighten"];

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
    byId("steps").replaceChildren(...steps.slice(0, MOST_STEPS).map((step) => {
      const item = element("li", {}, element("code", {}, cut(text, step)[1].slice(0, 120)), " ",
        element("span", {}, `${step.action}, ${step.width}×${step.height}${step.companions ? `; ${step.companions}` : ""}`));
      item.style.marginLeft = `${Math.min(step.depth, 8)}em`;
      return item;
    }));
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
