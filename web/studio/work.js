// The artist's edits, with undo. They and the art are kept in the browser between visits.
import { createStore, del, get, set } from "idb-keyval";

const KEY = "lumat-studio";
const MOST_UNDOS = 200;
const MOST_STORED_UNDOS = 30;
// Keystrokes, or moves of one slider, that follow this closely are undone together.
const GESTURE_MS = 1200;

/** @param {any} edits */
const isEdits = (edits) => typeof edits?.rules === "string" && Array.isArray(edits.aside);

export class Work {
  /** @type {Edits[]} */
  #history = [{ rules: "", aside: [] }];
  #place = 0;
  #gesture = { name: "", time: 0 };

  /**
   * @param {() => void} onChange
   * @param {() => void} onUnsaved Told when the browser refuses to store something.
   */
  constructor(onChange, onUnsaved) {
    this.onChange = onChange;
    this.onUnsaved = onUnsaved;
    try {
      const stored = JSON.parse(localStorage.getItem(KEY) ?? "[]");
      if (stored.length && stored.every(isEdits)) [this.#history, this.#place] = [stored, stored.length - 1];
    } catch {
      // Storage is switched off, which the first edit will say.
    }
  }

  get edits() {
    return this.#history[this.#place];
  }

  /** @param {number} steps Back, if negative. */
  canTravel(steps) {
    return this.#place + steps in this.#history;
  }

  /** @param {number} steps */
  travel(steps) {
    if (!this.canTravel(steps)) return;
    this.#place += steps;
    this.#gesture.name = "";
    this.#changed();
  }

  /** @type {(changes: Partial<Edits>, gesture?: string) => void} */
  change(changes, gesture = "") {
    const edits = { ...this.edits, ...changes };
    if (JSON.stringify(edits) === JSON.stringify(this.edits)) return;
    const continues = gesture && gesture === this.#gesture.name && performance.now() - this.#gesture.time < GESTURE_MS;
    this.#gesture = { name: gesture, time: performance.now() };
    this.#history = [...this.#history.slice(0, this.#place + (continues ? 0 : 1)), edits].slice(-MOST_UNDOS);
    this.#place = this.#history.length - 1;
    this.#changed();
  }

  /**
   * With other art, there is nothing to go back to.
   * @param {string} rules
   */
  restart(rules) {
    [this.#history, this.#place] = [[{ rules, aside: [] }], 0];
    this.#gesture.name = "";
    this.#changed();
  }

  /** @type {() => Promise<Snapshot | undefined>} */
  async loadArt() {
    try {
      return await get("art", createStore(KEY, "files"));
    } catch {
      return undefined;
    }
  }

  /** @param {Snapshot | undefined} snapshot */
  async saveArt(snapshot) {
    try {
      const store = createStore(KEY, "files");
      await (snapshot ? set("art", snapshot, store) : del("art", store));
    } catch {
      this.onUnsaved();
    }
  }

  #changed() {
    try {
      localStorage.setItem(KEY, JSON.stringify(this.#history.slice(0, this.#place + 1).slice(-MOST_STORED_UNDOS)));
    } catch {
      this.onUnsaved();
    }
    this.onChange();
  }
}
