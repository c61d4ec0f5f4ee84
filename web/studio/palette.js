// A texture's art, flat, beside its colours: the place to choose one.
import { byId, clamp, element } from "../viewer/basics.js";
import { shareOf } from "../viewer/gestures.js";

const MOST_SWATCHES = 15;
const MOST_SAMPLES = 65536;
const LARGEST_ART = 256;

/** @type {(bytes: ArrayLike<number>, at?: number) => string} */
export const hexOf = (bytes, at = 0) => `#${(bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2]).toString(16).padStart(6, "0")}`;

/** @type {(colour: string) => Vector} */
const bytesOf = (colour) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));

/** @type {(image: Pixels, colour: string) => boolean} */
export function hasColour({ data }, colour) {
  const [red, green, blue] = bytesOf(colour);
  for (let i = 0; i < data.length; i += 4) if (data[i] === red && data[i + 1] === green && data[i + 2] === blue && data[i + 3]) return true;
  return false;
}

/**
 * The commonest colour, then each time the one least like those so far, so that a few flecks are not missed.
 * @param {Pixels} image
 */
function coloursOf({ data }) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (let i = 0; i < data.length; i += 4 * (Math.floor(data.length / 4 / MOST_SAMPLES) | 1)) {
    if (data[i + 3]) counts.set(hexOf(data, i), (counts.get(hexOf(data, i)) ?? 0) + 1);
  }
  const rest = [...counts].map(([colour, count]) => ({ colour, count, bytes: bytesOf(colour), gap: 1000 }));
  const chosen = [];
  while (chosen.length < Math.min(MOST_SWATCHES, rest.length)) {
    const next = rest.reduce((a, b) => (b.gap * b.count ** 0.25 > a.gap * a.count ** 0.25 ? b : a));
    chosen.push(next);
    const [red, green, blue] = next.bytes;
    for (const other of rest) {
      other.gap = Math.min(other.gap, Math.hypot(other.bytes[0] - red, other.bytes[1] - green, other.bytes[2] - blue));
    }
  }
  const light = (/** @type {Vector} */ [red, green, blue]) => 2 * red + 5 * green + blue;
  return chosen.sort((a, b) => light(a.bytes) - light(b.bytes)).map(({ colour }) => colour);
}

export class Palette {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("art"));
  #art = new ImageData(1, 1);
  /** @type {string[]} */
  #colours = [];
  #listed = "";

  /** @param {(colour: string) => void} choose */
  constructor(choose) {
    this.choose = choose;
    this.#canvas.addEventListener("click", (event) => {
      const { width, height, data } = this.#art;
      const [x, y] = shareOf(this.#canvas, event).map((share, i) => {
        const side = i ? height : width;
        return clamp(Math.floor(share * side), 0, side - 1);
      });
      if (data[4 * (y * width + x) + 3]) choose(hexOf(data, 4 * (y * width + x)));
    });
  }

  /**
   * Of a tall image, only the top square is drawn.
   * @param {Pixels} image
   */
  setArt(image) {
    const step = Math.ceil(image.width / LARGEST_ART);
    const [width, height] = [image.width, Math.min(image.width, image.height)].map((side) => Math.ceil(side / step));
    this.#art = new ImageData(width, height);
    for (let i = 0; i < width * height; i++) {
      const from = 4 * step * (Math.floor(i / width) * image.width + i % width);
      this.#art.data.set(image.data.subarray(from, from + 4), 4 * i);
    }
    Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d")?.putImageData(this.#art, 0, 0);
    this.#colours = coloursOf(image);
  }

  /**
   * @param {string} chosen
   * @param {Map<string, string[]>} roles Of each colour that has any.
   */
  show(chosen, roles) {
    const colours = [...new Set([...this.#colours, ...roles.keys(), chosen])].filter(Boolean);
    const box = byId("swatches");
    // Making them anew would take the keyboard's focus away.
    if (this.#listed !== String(colours)) {
      this.#listed = String(colours);
      box.replaceChildren(...colours.map((colour) => {
        const swatch = element("label", {}, element("input",
          { type: "radio", name: "colour", value: colour, oninput: () => this.choose(colour) }));
        swatch.style.background = colour;
        return swatch;
      }));
    }
    for (const radio of box.querySelectorAll("input")) {
      const words = roles.get(radio.value) ?? [];
      radio.checked = radio.value === chosen;
      radio.ariaLabel = radio.title = [radio.value, ...words].join(", ");
      /** @type {HTMLElement} */ (radio.parentElement).dataset.roles = words.map((word) => word[0].toUpperCase()).join("");
    }
  }
}
