// The searchable list of materials, whose thumbnails are drawn as they come into sight.
import { byId, clamp, element, inputById, messageOf } from "./basics.js";

const LONGEST_CAPTION = 56;

/**
 * A very long label keeps its ends, and the place where it parts from those most like it.
 * @param {string[]} labels
 */
function captionsOf(labels) {
  const sorted = [...new Set(labels)].sort();
  /** @type {Map<string, string>} */
  const captions = new Map();
  const taken = new Set();
  sorted.forEach((label, place) => {
    let caption = label;
    if (label.length > LONGEST_CAPTION) {
      const shared = (other = "") => label.split("").findIndex((letter, i) => letter !== other[i]);
      const from = clamp(Math.max(shared(sorted[place - 1]), shared(sorted[place + 1])) - 6, 16, label.length - 36);
      caption = [label.slice(0, 16), from > 16 ? "…" : "", label.slice(from, from + 20),
        from < label.length - 36 ? "…" : "", label.slice(-16)].join("");
    }
    captions.set(label, taken.has(caption) ? `${caption} (${place + 1})` : caption);
    taken.add(caption);
  });
  return captions;
}

/**
 * A name breaks best after a separator. The usual extension is there to be heard, but takes no room.
 * @type {(caption: string, isTaken: (stem: string) => boolean) => HTMLElement}
 */
function captionElement(caption, isTaken) {
  const stem = caption.match(/^([^^[]+)\.png$/)?.[1];
  const shown = stem && !isTaken(stem) ? stem : caption;
  const words = shown.split(/(?<=[_:])|(?=[.^])/).flatMap((word, i) => (i ? [element("wbr"), word] : word));
  return element("span", {}, ...words, element("i", {}, caption.slice(shown.length)));
}

/**
 * From 0 for the very name that was asked for, to 3 for one that only contains it.
 * @type {(label: string, query: string) => number}
 */
function closeness(label, query) {
  const name = label.toLowerCase();
  const stem = name.replace(/\.(png|jpe?g|tga)$/, "");
  if (name === query || stem === query) return 0;
  if ([name, stem].some((text) => [":", "_"].some((joint) => text.endsWith(joint + query)))) return 1;
  return name.includes(query) ? 2 : 3;
}

/** @template {Named} Item */
export class MaterialList {
  #box = byId("list");
  #search = inputById("search");
  /** @type {Map<Item, HTMLElement>} */
  #options = new Map();
  /** @type {Item[]} */
  #shown = [];
  /** @type {Item | undefined} */
  #current;
  /** @type {Set<Item>} */
  #inSight = new Set();
  /** @type {Set<Item>} */
  #painted = new Set();
  #painting = false;
  /** @type {IntersectionObserver | undefined} */
  #watcher;

  /**
   * @param {string} noun What the count calls one item.
   * @param {(item: Item) => void} choose
   * @param {(item: Item, canvas: HTMLCanvasElement) => Promise<void>} paint
   */
  constructor(noun, choose, paint) {
    this.noun = noun;
    this.choose = choose;
    this.paint = paint;
    this.#search.addEventListener("input", () => this.#filter());
    this.#search.addEventListener("keydown", (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key) || !this.#shown.length) return;
      event.preventDefault();
      choose(this.#shown[0]);
      this.#box.focus();
    });
    this.#box.addEventListener("keydown", (event) => this.#move(event));
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || /** @type {Element} */ (event.target).matches("textarea, [type=search], [type=text]")) return;
      event.preventDefault();
      this.#search.select();
    });
  }

  /** @param {Item[]} items */
  fill(items) {
    const captions = captionsOf(items.map(({ label }) => label));
    this.#watcher?.disconnect();
    this.#inSight.clear();
    this.#painted.clear();
    this.#box.replaceChildren();
    this.#search.value = "";
    /** @type {Map<Element, Item>} */
    const itemOf = new Map();
    this.#watcher = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) {
        this.#inSight[isIntersecting ? "add" : "delete"](/** @type {Item} */ (itemOf.get(target)));
      }
      this.#paintAll();
    }, { root: this.#box });
    this.#options = new Map(items.map((item, index) => {
      const option = element("div", { id: `material-${index}`, title: item.label, role: "option" },
        element("canvas", { width: 1, height: 1 }), captionElement(captions.get(item.label) ?? "", (stem) => captions.has(stem)));
      option.addEventListener("click", () => this.choose(item));
      itemOf.set(option, item);
      this.#box.append(option);
      this.#watcher?.observe(option);
      return [item, option];
    }));
    this.#filter();
  }

  /** @param {Item | undefined} item */
  mark(item) {
    const before = this.#current && this.#options.get(this.#current);
    const option = item && this.#options.get(item);
    this.#current = item;
    before?.removeAttribute("aria-selected");
    option?.setAttribute("aria-selected", "true");
    this.#box.setAttribute("aria-activedescendant", option?.id ?? "");
    if (!option) return;
    // Only the list scrolls: not a short screen, nor a page that embeds this one.
    const [inner, outer] = [option, this.#box].map((part) => part.getBoundingClientRect());
    this.#box.scrollBy(Math.min(inner.left - outer.left, 0) + Math.max(inner.right - outer.right, 0),
      Math.min(inner.top - outer.top, 0) || Math.max(inner.bottom - outer.bottom, 0));
  }

  /** Draws every thumbnail again, as each is seen. */
  repaint() {
    this.#painted.clear();
    this.#paintAll();
  }

  #filter() {
    const query = this.#search.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    /** @type {Item[][]} */
    const ranks = [[], [], [], []];
    for (const [item, option] of this.#options) {
      const text = `${item.label} ${item.detail}`.toLowerCase();
      const rank = query ? closeness(item.label, query) : 0;
      option.hidden = !words.every((word) => text.includes(word));
      option.style.order = String(rank);
      if (!option.hidden) ranks[rank].push(item);
    }
    this.#shown = ranks.flat();
    this.#box.scrollTo(0, 0);
    const total = this.#options.size;
    const part = this.#shown.length < total ? `${this.#shown.length} of ` : "";
    byId("count").textContent = `${part}${total} ${this.noun}${total === 1 ? "" : "s"}`;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const columns = getComputedStyle(this.#box).gridTemplateColumns.split(" ").length;
    const row = columns < this.#shown.length ? columns : 1;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row, PageUp: -5 * row,
      PageDown: 5 * row, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !this.#shown.length) return;
    event.preventDefault();
    const place = this.#current ? this.#shown.indexOf(this.#current) : -1;
    this.choose(this.#shown[clamp(place + step, 0, this.#shown.length - 1)]);
  }

  async #paintAll() {
    if (this.#painting) return;
    this.#painting = true;
    for (let item; (item = [...this.#inSight].find((seen) => !this.#painted.has(seen)));) {
      this.#painted.add(item);
      const option = /** @type {HTMLElement} */ (this.#options.get(item));
      const trouble = await this.paint(item, /** @type {HTMLCanvasElement} */ (option.firstChild)).then(() => "", messageOf);
      option.classList.toggle("empty", Boolean(trouble));
      option.title = trouble ? `${item.label}: ${trouble}` : item.label;
    }
    this.#painting = false;
  }
}
