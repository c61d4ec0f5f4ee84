// The frame that animations are at, and the controls that play and step them.
import { byId } from "./basics.js";

const SHORTEST_TICK_MS = 16;

export class Playback {
  /** It goes on counting past the last, so that shorter animations keep their own pace. */
  frame = 0;
  #frames = 1;
  #frameMs = 0;
  #timer = 0;

  /**
   * @param {Record<string, HTMLInputElement>} form
   * @param {() => void} onChange
   */
  constructor(form, onChange) {
    this.form = form;
    this.onChange = onChange;
    form.play.addEventListener("input", () => this.#run());
    form.frame.addEventListener("input", () => this.#stopAt(form.frame.valueAsNumber));
    byId("earlier").addEventListener("click", () => this.#stopAt(this.frame - 1));
    byId("later").addEventListener("click", () => this.#stopAt(this.frame + 1));
  }

  /** In milliseconds. */
  get time() {
    return this.frame * this.#frameMs;
  }

  /** The frame that an animation is held at, if one is. */
  get heldFrame() {
    return this.#frames > 1 && !this.form.play.checked ? this.frame % this.#frames : undefined;
  }

  /** @type {(frames: number, frameMs: number) => void} */
  follow(frames, frameMs) {
    [this.#frames, this.#frameMs] = [frames, frameMs];
    this.form.frame.max = String(frames - 1);
    byId("animation").hidden = frames < 2;
    this.#run();
  }

  /** @type {(frame: number, playing: boolean) => void} */
  goTo(frame, playing) {
    this.frame = frame;
    this.form.play.checked = playing;
    this.#run();
  }

  showPosition() {
    this.form.frame.value = String(this.frame % this.#frames);
    byId("position").textContent = `${this.frame % this.#frames + 1} / ${this.#frames}`;
  }

  /** @param {number} frame */
  #stopAt(frame) {
    this.goTo((frame + this.#frames) % this.#frames, false);
    this.onChange();
  }

  #run() {
    clearInterval(this.#timer);
    if (!this.form.play.checked || this.#frames < 2) return;
    const start = performance.now() - this.time;
    this.#timer = window.setInterval(() => {
      this.frame = Math.round((performance.now() - start) / this.#frameMs);
      this.onChange();
    }, Math.max(this.#frameMs, SHORTEST_TICK_MS));
  }
}
