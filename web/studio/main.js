// The studio: it joins the viewer, the controls and the worker.
import { readAddress, writeAddress } from "../viewer/address.js";
import { byId, element, inputById } from "../viewer/basics.js";
import { MaterialList } from "../viewer/list.js";
import { Viewer } from "../viewer/viewer.js";
import { dismissNotice, listenToChrome, notify, showProgress, showTab, withProgress } from "./chrome.js";
import { Client } from "./client.js";
import { showDiagnostics } from "./diagnostics.js";
import { listenForFiles } from "./dropping.js";
import { ExpressionBox } from "./expression.js";
import { hexOf } from "./palette.js";
import { MaterialPanel } from "./panel.js";
import { withLines, withoutLinesAbout } from "./rules.js";
import { Work } from "./work.js";

const FIRST_SAMPLE = "art_gold_ore.png";
const MOST_LAYERS = 12;
const THUMBNAIL_DELAY_MS = 400;

const viewer = new Viewer();
const client = new Client(showProgress);
const work = new Work(showEdits, () =>
  notify("Your work will not survive a reload.", ["This browser would not store it. Download it before you leave."]));
const panel = new MaterialPanel(work);
const expression = new ExpressionBox(update);
const list = new MaterialList("texture", (/** @type {Named} */ { label }) => expression.set(label), async ({ label }, canvas) => {
  const subject = subjectOf(label, await client.call("bake", label));
  if (subject.error) throw new Error(subject.error);
  viewer.thumbnail(subject, canvas);
});
/** @type {Contents} */
let contents = { title: "", isSample: true, textures: [] };
/** @type {Map<string, Named>} */
let items = new Map();
/** @type {Edits | undefined} Those that the worker was last given. */
let sent;
let [updating, stale, rulesAreWrong, thumbnailTimer] = [false, false, false, 0];

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const invitation = () => (contents.textures.length ? "Choose a texture, or type an expression."
  : "There are only maps here so far. Add the textures that they belong to.");

/** @type {(label: string, baked: Baked) => Subject} */
function subjectOf(label, { albedo, normal, specular, frames, frameMs, depth, sheer, sprite, failure }) {
  const planes = [albedo, normal, specular];
  const layer = albedo ? {
    images: planes.map((plane, i) => (plane ? String(i) : "")),
    cells: planes.map((plane) => (plane ? [plane.width, plane.height / frames] : [0, 0])),
    grid: [1, frames], frameMs, depth, sheer, tint: [255, 255, 255], alpha: 0,
  } : null;
  return { label, detail: "", sprite, faces: Array(6).fill([layer, null]),
    images: new Map(planes.flatMap((plane, i) => (plane ? [[String(i), plane]] : []))),
    error: label ? failure && `There is no picture: ${failure}.` : invitation() };
}

/** @param {Edits} edits */
async function sendEdits(edits) {
  const { failure, diagnostics = [] } = await client.call("edit", sent = edits);
  rulesAreWrong = Boolean(failure);
  showDiagnostics(byId("rule-faults"), edits.rules, diagnostics, (rules) => work.change({ rules }));
  byId("wrong-rules").hidden = byId("rules-paused").hidden = !failure;
  byId("rules").ariaInvalid = String(rulesAreWrong);
  clearTimeout(thumbnailTimer);
  thumbnailTimer = window.setTimeout(() => list.repaint(), THUMBNAIL_DELAY_MS);
}

/** @param {string} text */
async function showExpression(text) {
  const baked = await client.call("bakeWithSteps", text);
  viewer.show(subjectOf(text, baked));
  if (stale) viewer.expect();
  expression.show(text, baked);
  list.mark(items.get(text));
  writeAddress({ expression: text });
  /** @type {Map<string, Texture>} */
  const textures = new Map();
  for (const name of [...new Set(baked.steps?.flatMap(({ file }) => file ?? []))].slice(-MOST_LAYERS)) {
    const texture = stale ? {} : await client.call("describeTexture", name);
    if (texture.albedo) textures.set(name, texture);
  }
  // Values from before the latest change would pull a slider back from under the pointer.
  if (!stale) panel.show(textures);
}

/** Brings everything up to date. Changes that come meanwhile are gathered into one more round. */
async function update() {
  stale = true;
  viewer.expect();
  if (updating) return;
  updating = true;
  document.body.ariaBusy = "true";
  await withProgress("Lighting it", async () => {
    while (stale) {
      stale = false;
      if (sent !== work.edits) await sendEdits(work.edits);
      await showExpression(expression.text);
    }
  });
  updating = false;
  document.body.ariaBusy = "false";
}

function showEdits() {
  if (inputById("rules").value !== work.edits.rules) inputById("rules").value = work.edits.rules;
  inputById("undo").disabled = !work.canTravel(-1);
  inputById("redo").disabled = !work.canTravel(1);
  update();
}

/** @type {(next: Contents, first?: string) => void} */
function showContents(next, first) {
  contents = next;
  items = new Map(next.textures.map((label) => [label, { label, detail: "" }]));
  expression.textures = next.textures;
  list.fill([...items.values()]);
  document.body.classList.toggle("sample", next.isSample);
  byId("title").textContent = next.isSample ? "Sample pack" : next.title;
  expression.set(first ?? (next.isSample ? FIRST_SAMPLE : next.textures[0] ?? ""));
}

/** @param {Promise<Gathered>} gathering */
const addFiles = (gathering) => withProgress("Opening", async () => {
  dismissNotice();
  const { found, unread } = await gathering;
  const before = contents;
  const added = await client.call("add", found);
  const listed = new Set(added.textures);
  const fresh = added.images.filter((name) => listed.has(name)).sort();
  const leavesSample = before.isSample && !added.isSample;
  let { rules } = work.edits;
  // What was tried on the sample is not to reach the artist's own pack.
  if (leavesSample) rules = withoutLinesAbout(rules, before.textures);
  rules = withLines(rules, added.rules);
  if (leavesSample) work.restart(rules);
  else work.change({ rules });
  showContents(added, fresh[0] ?? (leavesSample ? undefined : expression.text));
  if (!added.isSample) await work.saveArt(await client.call("snapshot"));
  notify([
    added.images.length ? `Added ${counted(added.images.length, "image")}.` : "No images were added.",
    added.replaced ? `${counted(added.replaced, "file")} took the place of one of the same name.` : "",
    added.rules.trim() ? "The rules that came with it are under Rules." : "",
  ].join(" ").trim(), [...unread.map((path) => `${path} was left out: it cannot be read.`), ...added.remarks]);
});

/** @param {boolean} whole */
const download = (whole) => withProgress("Making the maps", async () => {
  dismissNotice();
  if (sent !== work.edits) await sendEdits(work.edits);
  if (rulesAreWrong) {
    showTab("rules");
    notify("Nothing was downloaded.", ["A line of the rules is wrong. Mend it, or undo it, and download again."]);
    return;
  }
  const { zip, name, maps, remarks } = await client.call("download", whole);
  const link = element("a", { href: URL.createObjectURL(zip), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  notify(`Downloaded ${name}, with ${counted(maps, "new map")}.`, remarks);
});

const startAgain = () => withProgress("Clearing", async () => {
  await work.saveArt(undefined);
  work.restart("");
  showContents(await client.call("open", undefined));
});

/** @type {(button: string, dialog: string, act: (answer: string) => void) => void} */
function ask(button, dialog, act) {
  const box = /** @type {HTMLDialogElement} */ (byId(dialog));
  byId(button).addEventListener("click", () => box.showModal());
  box.addEventListener("submit", ({ submitter }) => {
    if (submitter instanceof HTMLButtonElement && submitter.value) act(submitter.value);
  });
}

listenToChrome(viewer);
listenForFiles(addFiles);
ask("download", "download-dialog", (answer) => download(answer === "pack"));
ask("clear", "clear-dialog", startAgain);
viewer.onRestored = () => list.repaint();
viewer.onPick = (/** @type {Reading} */ { bytes }) => {
  if (!panel.chooseColour(hexOf(bytes[0]))) notify("The expression made that colour. Pick one of the texture's own, under Material.");
};
byId("rules").addEventListener("input", () => work.change({ rules: inputById("rules").value }, "typing"));
byId("undo").addEventListener("click", () => work.travel(-1));
byId("redo").addEventListener("click", () => work.travel(1));
for (const id of ["edit-lines", "wrong-rules"]) {
  byId(id).addEventListener("click", () => {
    showTab("rules");
    byId("rules").focus();
  });
}
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // The one-line boxes keep the browser's own undo.
  if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key) || /** @type {Element} */ (event.target).matches("[type=text], [type=search]")) return;
  event.preventDefault();
  work.travel(key === "y" || event.shiftKey ? 1 : -1);
});
addEventListener("hashchange", () => {
  viewer.followAddress();
  expression.set(readAddress().get("expression") ?? expression.text);
});

withProgress("Starting", async () => {
  const wanted = readAddress().get("expression");
  panel.setClasses(await client.call("classes"));
  showContents(await client.call("open", await work.loadArt()), wanted);
  showEdits();
});
