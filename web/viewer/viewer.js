// The stage and its controls: one subject, and the state of the view.
import { readAddress, writeAddress } from "./address.js";
import { byId, clamp, messageOf, minus, plus } from "./basics.js";
import { Camera, stepTexel } from "./camera.js";
import { listenToGestures } from "./gestures.js";
import { describeBytes, describeTexel } from "./meaning.js";
import { Playback } from "./playback.js";
import { Renderer, frameCount, layersOf } from "./renderer.js";
import { CUBE, PLANE, Shapes, WALL } from "./shapes.js";

const FIRST_TURNS = [[35, 27], [0, 0], [20, 14], [0, 0]];
const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 64];
/** The plane that each channel shows. */
const CHANNEL_PLANES = [0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2];
const SWITCHES = ["normals", "specular", "parallax", "key"];
const CONTEXT_LOST = "The browser has taken the graphics card from this page. If the picture does not return, reload.";

/** @param {Subject} subject */
const longestAnimation = (subject) => layersOf(subject).sort((a, b) => frameCount(b) - frameCount(a)).at(0);

export class Viewer {
  canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
  dragging = false;
  /** @type {{point: Vector, marked: boolean, stepped: boolean} | null} */
  cursor = null;
  /** The share of the picture, from the left, that shows the plain art. */
  plainShare = 0;
  /** @type {(reading: Reading) => void} Told of a texel that is clicked, tapped or entered. */
  onPick = () => {};
  /** Told when thumbnails can be drawn again, after a lost context. */
  onRestored = () => {};

  #form = /** @type {Record<string, HTMLInputElement>} */ (
    /** @type {unknown} */ (/** @type {HTMLFormElement} */ (byId("controls")).elements));
  /** @type {Renderer | undefined} */
  #renderer;
  #rendererTrouble = "";
  /** @type {Subject | undefined} */
  #subject;
  #awaited = true;
  #shapeChosen = false;
  #turn = [0, 0];
  #light = [0, 0, 1];
  #pan = [0, 0];
  #zoom = 1;
  #playback = new Playback(this.#form, () => this.refresh());
  #pending = 0;

  constructor() {
    this.settings = /** @type {Settings} */ (JSON.parse(byId("settings").textContent));
    this.shapes = new Shapes(this.settings);
    this.#startRenderer();
    this.#listen();
    listenToGestures(this);
    this.followAddress();
  }

  /** Says that another subject is on its way. */
  expect() {
    this.#awaited = true;
    this.canvas.setAttribute("aria-busy", "true");
  }

  /** @param {Subject} subject */
  show(subject) {
    const form = this.#form;
    if (this.#subject && subject.label !== this.#subject.label) this.#playback.frame = this.settings.frame;
    // A plant is seen from a side of its own, unless the viewer has chosen one.
    if (String(this.#turn) === String(this.#firstTurn(this.#shape))) this.#turn = this.#firstTurn(this.#shape, subject);
    this.#subject = subject;
    this.#awaited = false;
    if (!this.#shapeChosen && this.#shape !== this.#firstShape(subject)) {
      form.shape.value = String(this.#firstShape(subject));
      this.#goHome();
    }
    byId("name").textContent = subject.label;
    byId("detail").textContent = subject.detail === subject.label ? "" : subject.detail;
    byId("own-shape").textContent = subject.model ? "Model" : "Cube";
    this.canvas.setAttribute("aria-label", `${subject.label}, lit`);
    const has = (/** @type {number} */ plane) => layersOf(subject).some((layer) => layer.images[plane]);
    form.normals.disabled = form.parallax.disabled = !has(1);
    form.specular.disabled = !has(2);
    // The longest animation sets the clock, and the others keep time with it.
    const longest = longestAnimation(subject);
    this.#playback.follow(frameCount(longest), longest?.frameMs ?? 0);
    this.refresh();
  }

  /** @type {(subject: Subject, canvas: HTMLCanvasElement) => void} */
  thumbnail(subject, canvas) {
    const shape = this.#firstShape(subject);
    this.#renderer?.thumbnail({
      subject, shape, surfaces: this.shapes.surfaces(subject, shape), turn: this.#firstTurn(shape, subject), zoom: 1,
      pan: [0, 0], time: 0, planes: [true, true, true], plainShare: 0, light: this.settings.light, channel: 0,
      environment: 0, parallax: Boolean(this.settings.parallax), hurried: false,
    }, canvas);
  }

  /** Draws before the next paint. The canvas says that it is busy until it shows what was asked. */
  refresh() {
    this.canvas.setAttribute("aria-busy", "true");
    if (this.#pending) return;
    this.#pending = requestAnimationFrame(() => {
      this.#pending = 0;
      if (this.#subject) this.#draw(this.#subject);
      this.canvas.setAttribute("aria-busy", String(this.#awaited));
    });
  }

  /** @type {(right: number, down: number) => void} */
  orbit(right, down) {
    const yaw = this.#turn[0] - right;
    this.#turn = [yaw - 360 * Math.round(yaw / 360), clamp(this.#turn[1] + down, -90, 90)];
    this.refresh();
  }

  /** @param {Vector} shares Of the picture, right and down. */
  panBy(shares) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const moved = plus(this.#pan, [shares[0] * width, -shares[1] * height], 2 / Math.min(width, height));
    this.#pan = moved.map((offset) => clamp(offset, -this.#zoom, this.#zoom));
    this.refresh();
  }

  /**
   * What lies at `about` stays there.
   * @type {(factor: number, about?: Vector) => void}
   */
  zoomBy(factor, about = [0.5, 0.5]) {
    const before = this.#zoom;
    this.#zoom = clamp(before * factor, LEAST_ZOOM, MOST_ZOOM);
    const growth = this.#zoom / before;
    this.#pan = this.#pan.map((offset) => offset * growth);
    this.panBy(about.map((share) => (share - 0.5) * (1 - growth)));
  }

  /**
   * x and y are on the disc of a ball that faces the viewer.
   * @type {(x: number, y: number) => void}
   */
  placeLight(x, y) {
    const reach = Math.max(Math.hypot(x, y), 1);
    this.#light = [x / reach, y / reach, Math.sqrt(Math.max(1 - x * x - y * y, 0))];
    this.#form.key.checked = true;
    this.refresh();
  }

  /** @type {(right: number, down: number) => void} */
  nudgeLight(right, down) {
    this.placeLight(this.#light[0] + right, this.#light[1] - down);
  }

  /** @param {Viewer["cursor"]} cursor */
  point(cursor) {
    this.cursor = cursor;
    if (cursor) Object.assign(byId("cursor").style, { left: `${100 * cursor.point[0]}%`, top: `${100 * cursor.point[1]}%` });
    this.#read();
  }

  /**
   * Moves the cursor by one texel, and the picture if it would leave it.
   * @param {Vector} way
   */
  stepCursor(way) {
    if (!this.#subject) return;
    const scene = this.#scene(this.#subject);
    const next = stepTexel(new Camera(scene, [this.canvas.width, this.canvas.height]), scene.surfaces,
      CHANNEL_PLANES[scene.channel], this.cursor?.point ?? [0.5, 0.5], this.cursor ? way : [0, 0]);
    const point = next.map((share) => (share < 0 || share > 1 ? clamp(share, 0.1, 0.9) : share));
    if (String(point) !== String(next)) this.panBy(minus(point, next));
    this.point({ point, marked: true, stepped: true });
  }

  pick() {
    const reading = this.#read();
    if (reading) this.onPick(reading);
  }

  /** Takes the view from the page's address, and whatever that leaves out from the settings. */
  followAddress() {
    const [form, address] = [this.#form, readAddress()];
    /** @type {(key: string, otherwise: Vector) => Vector} */
    const numbers = (key, otherwise) => {
      const values = address.get(key)?.split(",").map(Number);
      return values?.length === otherwise.length && values.every(Number.isFinite) ? values : otherwise;
    };
    this.#resetLights();
    form.shape.value = String(this.#subject ? this.#firstShape(this.#subject) : this.#firstShape({ sprite: false }));
    form.channel.value = "0";
    form.normals.checked = form.specular.checked = true;
    form.parallax.checked = Boolean(this.settings.parallax);
    for (const radio of byId("controls").querySelectorAll("input")) {
      if (radio.type === "radio" && address.get(radio.name) === radio.dataset.word) radio.checked = true;
    }
    if (address.has("light")) this.placeLight(.../** @type {[number, number]} */ (numbers("light", [0, 0])));
    for (const name of SWITCHES) if (address.has(name)) form[name].checked = address.get(name) === "on";
    this.#shapeChosen = address.has("shape");
    this.#turn = numbers("turn", this.#firstTurn(this.#shape));
    this.#zoom = clamp(numbers("zoom", [1])[0], LEAST_ZOOM, MOST_ZOOM);
    this.#pan = numbers("pan", [0, 0]);
    const frame = Math.max(Math.floor(numbers("frame", [this.settings.frame])[0]), 0);
    this.#playback.goTo(frame, !address.has("frame") && !frame && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.refresh();
  }

  get #shape() {
    return Number(this.#form.shape.value);
  }

  /** @param {{sprite: number | boolean}} subject */
  #firstShape({ sprite }) {
    const { shape, wall, flatSprites } = this.settings;
    if (shape === PLANE && wall) return WALL;
    return sprite && flatSprites ? PLANE : shape;
  }

  /** @param {number} shape */
  #firstTurn(shape, subject = this.#subject) {
    if (shape === CUBE && subject?.model?.turn && !this.settings.turned) return subject.model.turn;
    return shape === this.#firstShape({ sprite: false }) ? this.settings.turn : FIRST_TURNS[shape];
  }

  #goHome() {
    [this.#turn, this.#zoom, this.#pan] = [this.#firstTurn(this.#shape), 1, [0, 0]];
  }

  #resetLights() {
    this.#light = this.settings.light;
    this.#form.key.checked = Boolean(this.settings.keyLight);
    this.#form.environment.value = String(this.settings.environment);
  }

  /** @type {(subject: Subject) => Scene} */
  #scene(subject) {
    const form = this.#form;
    return {
      subject,
      shape: this.#shape,
      surfaces: this.shapes.surfaces(subject, this.#shape),
      turn: this.#turn,
      pan: this.#pan,
      // Captions lie above and below the shape, unless the stage is too small to spare the room.
      zoom: this.#zoom * (this.canvas.clientWidth > 300 ? 0.84 : 1),
      time: this.#playback.time,
      planes: [true, form.normals.checked, form.specular.checked],
      plainShare: this.plainShare,
      light: form.key.checked ? this.#light : [0, 0, 0],
      channel: Number(form.channel.value),
      environment: Number(form.environment.value),
      parallax: form.parallax.checked,
      hurried: this.dragging,
    };
  }

  /** @param {Subject} subject */
  #draw(subject) {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, 2);
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * density), 1));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    this.#playback.showPosition();
    byId("dial").style.setProperty("--x", `${50 + 50 * this.#light[0]}%`);
    byId("dial").style.setProperty("--y", `${50 - 50 * this.#light[1]}%`);
    let trouble = this.#rendererTrouble || (layersOf(subject).length ? "" : subject.error || "There is nothing to show.");
    const scene = this.#scene(subject);
    try {
      this.#renderer?.draw(scene);
    } catch (error) {
      trouble = messageOf(error);
      this.#renderer?.draw({ ...scene, surfaces: [] });
    }
    byId("trouble").hidden = !trouble;
    byId("trouble").textContent = trouble;
    this.#read();
    this.#writeAddress();
  }

  #writeAddress() {
    const [form, { settings }] = [this.#form, this];
    /** @type {(values: Vector, usual: Vector) => string} */
    const unless = (values, usual) => (String(values) === String(usual) ? "" : String(values.map((value) => +value.toFixed(4))));
    const word = (/** @type {string} */ name) =>
      /** @type {HTMLElement} */ (document.querySelector(`#controls [name=${name}]:checked`)).dataset.word ?? "";
    const usually = [true, true, Boolean(settings.parallax), Boolean(settings.keyLight) || this.#light !== settings.light];
    const moved = { turn: unless(this.#turn, this.#firstTurn(this.#shape)), zoom: unless([this.#zoom], [1]),
      pan: unless(this.#pan, [0, 0]) };
    writeAddress({
      shape: this.#shapeChosen || Object.values(moved).some(Boolean) ? word("shape") : "",
      channel: form.channel.value === "0" ? "" : word("channel"),
      environment: Number(form.environment.value) === settings.environment ? "" : word("environment"),
      ...Object.fromEntries(SWITCHES.map((name, i) =>
        [name, form[name].checked === usually[i] ? "" : form[name].checked ? "on" : "off"])),
      ...moved,
      light: unless(this.#light.slice(0, 2), settings.light.slice(0, 2)),
      frame: String(this.#playback.heldFrame ?? ""),
    });
  }

  #read() {
    const [subject, cursor] = [this.#subject, this.cursor];
    let reading = null;
    let words = ["", ""];
    if (subject && cursor && !this.dragging && !this.#awaited) {
      const scene = this.#scene(subject);
      try {
        // Parallax hides some texels, and the keys are to reach every one.
        reading = this.#renderer?.probe({ ...scene, parallax: scene.parallax && !cursor.stepped }, cursor.point);
      } catch {
        // It cannot be drawn either, and the stage says why.
      }
      const present = reading?.layer.images.map((key, i) => Boolean(key) && (i ? scene.planes[i] : !subject.lacksAlbedo));
      if (reading && present) words = [describeTexel(reading, this.settings.metals), describeBytes(reading, present)];
    }
    [byId("meaning").textContent, byId("bytes").textContent] = words;
    byId("cursor").hidden = !cursor?.marked || this.dragging;
    return reading;
  }

  #startRenderer() {
    try {
      this.#renderer = new Renderer(this.canvas, byId("shader").textContent, this.settings);
      this.#rendererTrouble = "";
    } catch (error) {
      this.#rendererTrouble = messageOf(error);
    }
  }

  #listen() {
    const controls = byId("controls");
    controls.addEventListener("submit", (event) => event.preventDefault());
    // A click on the shape that is already checked is a choice too, and sends no input event.
    controls.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name === "shape") this.#shapeChosen = true;
    });
    controls.addEventListener("input", (event) => {
      if (/** @type {HTMLInputElement} */ (event.target).name === "shape") this.#goHome();
      this.refresh();
    });
    byId("home").addEventListener("click", () => {
      this.#resetLights();
      this.#goHome();
      this.refresh();
    });
    this.canvas.addEventListener("webglcontextlost", (event) => {
      // Without this, the browser would never give it back.
      event.preventDefault();
      [this.#renderer, this.#rendererTrouble] = [undefined, CONTEXT_LOST];
      this.refresh();
    });
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.#startRenderer();
      this.onRestored();
      this.refresh();
    });
    new ResizeObserver(() => this.refresh()).observe(this.canvas);
  }
}
