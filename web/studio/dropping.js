// Files that are dropped anywhere on the page, or picked, with their paths.
import { byId, inputById } from "../viewer/basics.js";

/** @typedef {FileSystemHandle | FileSystemEntry} Item A file or a folder, in either of the browsers' forms. */

/** @type {(item: Item) => Promise<File | Item[]>} */
async function open(item) {
  if (!("kind" in item)) return openEntry(item);
  if (item instanceof FileSystemFileHandle) return item.getFile();
  const inside = [];
  for await (const handle of /** @type {FileSystemDirectoryHandle} */ (item).values()) inside.push(handle);
  return inside;
}

/** @type {(entry: FileSystemEntry) => Promise<File | Item[]>} */
async function openEntry(entry) {
  if (entry.isFile) return new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const inside = [];
  // A folder gives its entries a batch at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) inside.push(...batch);
  return inside;
}

/** @type {(item: Item | Promise<Item>, path: string, gathered: Gathered) => Promise<void>} */
async function walk(item, path, gathered) {
  try {
    const opened = await open(await item);
    if (opened instanceof File) gathered.found.push({ path, file: opened });
    else await Promise.all(opened.map((inner) => inner.name === ".git" || walk(inner, `${path}/${inner.name}`, gathered)));
  } catch {
    gathered.unread.push(path);
  }
}

/**
 * The items are gone once the drop's handler returns, so each is asked for at once.
 * @param {DataTransferItem[]} items
 */
async function gather(items) {
  /** @type {Gathered} */
  const gathered = { found: [], unread: [] };
  await Promise.all(items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    // Chromium will not list an entry for a page that is opened from a file, and Firefox has no handles.
    if (entry?.isDirectory) return walk(item.getAsFileSystemHandle?.() ?? entry, entry.name, gathered);
    return file && gathered.found.push({ path: file.name, file });
  }));
  return gathered;
}

/** @param {(gathering: Promise<Gathered>) => void} take */
export function listenForFiles(take) {
  for (const kind of ["files", "folder"]) {
    const picker = inputById(`pick-${kind}`);
    byId(`choose-${kind}`).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const found = [...picker.files ?? []].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      picker.value = "";
      take(Promise.resolve({ found, unread: [] }));
    });
  }
  /** @type {(event: DragEvent, over: boolean) => boolean} */
  const hover = (event, over) => {
    if (!event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    byId("veil").hidden = !over;
    return true;
  };
  addEventListener("dragover", (event) => hover(event, true));
  addEventListener("dragleave", (event) => hover(event, Boolean(event.relatedTarget)));
  addEventListener("drop", (event) => {
    if (hover(event, false)) take(gather([...event.dataTransfer?.items ?? []]));
  });
}
