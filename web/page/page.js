// The preview page: it shows the subjects that src/preview wrote into it.
import { readAddress, writeAddress } from "../viewer/address.js";
import { byId, fromBase64, messageOf } from "../viewer/basics.js";
import { MaterialList } from "../viewer/list.js";
import { layersOf } from "../viewer/renderer.js";
import { Viewer } from "../viewer/viewer.js";

/**
 * A face that is the same as the one before is stored as 0, and triangles as the keys of blocks.
 * @typedef {Omit<Surface, "geometry" | "name"> & {vertices: string, indices: string, tile: number}} StoredSurface
 * @typedef {Omit<Model, "surfaces"> & {surfaces: StoredSurface[]}} StoredModel
 * @typedef {Omit<Subject, "faces" | "images" | "model"> & {faces: (Layers | 0)[], model?: StoredModel}} Stored
 */

/** @param {string} key */
const blockOf = (key) => fromBase64(byId(key).textContent);

/** @type {(stored: Stored) => Promise<Subject>} */
async function loadSubject({ faces, model, ...rest }) {
  /** @type {Layers} */
  let last = [];
  /** @type {Subject} */
  const subject = { ...rest, faces: faces.map((face) => (last = face || last)), images: new Map(), model: model && {
    ...model,
    surfaces: model.surfaces.map(({ vertices, indices, tile, ...surface }) => ({ ...surface, name: `tile ${tile + 1}`,
      geometry: { vertices: new Float32Array(blockOf(vertices).buffer), indices: new Uint32Array(blockOf(indices).buffer) } })),
  } };
  const keys = new Set(layersOf(subject).flatMap((layer) => layer.images).filter(Boolean));
  try {
    // Alpha is data, so it is never multiplied in.
    await Promise.all([...keys].map(async (key) => subject.images.set(key, await createImageBitmap(
      new Blob([blockOf(key)], { type: "image/png" }), { premultiplyAlpha: "none", colorSpaceConversion: "none" }))));
    return subject;
  } catch (error) {
    return { ...subject, faces: faces.map(() => [null, null]), model: undefined,
      error: `This browser cannot decode its maps, which may be too large for it: ${messageOf(error)}` };
  }
}

/** @param {Subject | undefined} subject */
const closeImages = (subject) => subject?.images.forEach((image) => /** @type {ImageBitmap} */ (image).close());

/** @type {Stored[]} */
const subjects = [...document.querySelectorAll("script.subject")].map((block) => JSON.parse(block.textContent));
const pageViewer = new Viewer();
const pageList = new MaterialList("material", chooseSubject, async (/** @type {Stored} */ stored, canvas) => {
  const subject = await loadSubject(stored);
  try {
    if (!layersOf(subject).length) throw new Error(subject.error || "there is nothing to show");
    pageViewer.thumbnail(subject, canvas);
  } finally {
    closeImages(subject);
  }
});
/** @type {Stored | undefined} */
let wanted;
/** @type {Subject | undefined} */
let onStage;

/** @param {Stored} stored */
const namesakesOf = ({ label }) => subjects.filter((other) => other.label === label);

/** @param {Stored} stored */
async function chooseSubject(stored) {
  wanted = stored;
  pageViewer.expect();
  pageList.mark(stored);
  const copy = namesakesOf(stored).indexOf(stored);
  writeAddress({ material: stored === subjects[0] ? "" : stored.label, copy: copy ? String(copy + 1) : "" });
  const subject = await loadSubject(stored);
  if (wanted !== stored) return closeImages(subject);
  closeImages(onStage);
  pageViewer.show(onStage = subject);
}

function chooseFromAddress() {
  const address = readAddress();
  const named = subjects.find(({ label }) => label === address.get("material")) ?? subjects[0];
  if (named) chooseSubject(namesakesOf(named)[Number(address.get("copy")) - 1] ?? named);
}

if (pageViewer.settings.title) document.title = byId("title").textContent = pageViewer.settings.title;
else if (subjects.length === 1) document.title = subjects[0].label;
document.body.classList.toggle("single", subjects.length === 1);
pageViewer.onRestored = () => pageList.repaint();
pageList.fill(subjects);
chooseFromAddress();
addEventListener("hashchange", () => {
  pageViewer.followAddress();
  chooseFromAddress();
});
