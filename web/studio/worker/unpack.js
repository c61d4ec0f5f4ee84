// Turns what was dropped into files with paths from a pack's root.
import { unzipSync } from "fflate";
import { messageOf } from "../../viewer/basics.js";

// All files are held in the module's memory, beside the gigabyte that one bake may take.
export const MOST_BYTES = 2 ** 30;
export const MOST_FILES = 200000;
export const TOO_MUCH = "the studio holds at most 1 GiB and 200,000 files";

const FILES_AHEAD = 32;
const LARGEST_AHEAD = 2 ** 20;

/** @typedef {{path: string, size: number, loose: boolean, read: () => Promise<Uint8Array>}} Incoming */

/**
 * What a file manager or version control leaves behind.
 * @param {string} path
 */
const isLitter = (path) => /(^|\/)(__MACOSX\/|\.git\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)|\/$/i.test(path);

/** @type {(file: Blob) => Promise<Incoming[]>} */
async function filesOfZip(file) {
  if (file.size > MOST_BYTES) throw new Error(TOO_MUCH);
  let [bytes, count] = [0, 0];
  const zip = new Uint8Array(await file.arrayBuffer());
  // The first pass only adds up the sizes, so that a bomb is refused before any is inflated.
  unzipSync(zip, { filter({ originalSize, size }) {
    bytes += Math.max(originalSize, size);
    if (bytes > MOST_BYTES || ++count > MOST_FILES) throw new Error(TOO_MUCH);
    return false;
  } });
  return Object.entries(unzipSync(zip)).map(([path, data]) =>
    ({ path: path.replaceAll("\\", "/").replace(/^(\.\/)+/, ""), size: data.length, loose: false, read: async () => data }));
}

/**
 * A folder that wraps everything is the root, as it is for the command. Returns its name.
 * @param {Incoming[]} files
 */
function unwrap(files) {
  const folder = files[0]?.path.match(/^([^/]+)\//)?.[1];
  if (!folder || folder === ".." || !files.every(({ path }) => path.startsWith(`${folder}/`))) return "";
  for (const file of files) file.path = file.path.slice(folder.length + 1);
  return folder;
}

/**
 * A browser is slow to answer for each file, so the small ones after `place` are asked for meanwhile.
 * @type {(files: Incoming[], place: number) => void}
 */
export function readAhead(files, place) {
  if (place % FILES_AHEAD) return;
  for (const file of files.slice(place, place + FILES_AHEAD).filter(({ size }) => size <= LARGEST_AHEAD)) {
    const bytes = file.read();
    // A failure is told when its turn comes.
    bytes.catch(() => {});
    file.read = () => bytes;
  }
}

/** @type {(dropped: Dropped[], remarks: string[]) => Promise<{title: string, files: Incoming[]}>} */
export async function unpack(dropped, remarks) {
  const isZip = (/** @type {Dropped} */ { path }) => /^[^/]*\.zip$/i.test(path);
  /** @type {Incoming[]} */
  let files = dropped.filter((item) => !isZip(item) && !isLitter(item.path)).map(({ path, file }) =>
    ({ path, size: file.size, loose: !path.includes("/"), read: async () => new Uint8Array(await file.arrayBuffer()) }));
  let title = unwrap(files);
  for (const { path, file } of dropped.filter(isZip)) {
    try {
      const inside = (await filesOfZip(file)).filter((entry) => !isLitter(entry.path));
      unwrap(inside);
      files = files.concat(inside);
      title ||= path.slice(0, -".zip".length);
    } catch (error) {
      remarks.push(`${path} was left out: it cannot be unzipped (${messageOf(error)}).`);
    }
  }
  files.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  return { title, files: files.filter(({ path }) => {
    const escapes = /^\/|^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(path);
    if (escapes) remarks.push(`${path} was left out: its path leaves the pack.`);
    return !escapes;
  }) };
}
