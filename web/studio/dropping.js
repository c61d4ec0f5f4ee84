// Files that are dropped anywhere on the page, or picked, with their paths.
import { byId, inputById } from "../viewer/basics.js";

/** @type {(entry: FileSystemEntry, found: Dropped[], unread: string[]) => Promise<void>} */
async function walk(entry, found, unread) {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      found.push({ path, file: await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends)) });
    } else if (entry.name !== ".git") {
      // A folder gives its entries a batch at a time.
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
        await Promise.all(batch.map((/** @type {FileSystemEntry} */ inner) => walk(inner, found, unread)));
      }
    }
  } catch {
    unread.push(path);
  }
}

/** @param {(gather: Promise<{found: Dropped[], unread: string[]}>) => void} take */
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
    if (!hover(event, false)) return;
    /** @type {{found: Dropped[], unread: string[]}} */
    const all = { found: [], unread: [] };
    // The items are gone once this handler returns, so each is asked for at once.
    take(Promise.all([...event.dataTransfer?.items ?? []].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? walk(entry, all.found, all.unread) : file && all.found.push({ path: file.name, file });
    })).then(() => all));
  });
}
