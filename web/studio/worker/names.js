// What a file is, going by its path.

export const IMAGE = /\.(png|jpe?g|tga)$/i;

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const stemOf = (path) => nameOf(path).replace(IMAGE, "");

/**
 * The stem of the texture that this is, or is a companion of.
 * @param {string} path
 */
export const ownerOf = (path) => stemOf(path).replace(/_[ns]$/, "");

/** @param {string} path */
export const isCompanion = (path) => ownerOf(path) !== stemOf(path);

/**
 * Names the images that are neither among the textures nor a companion of one.
 * @type {(paths: string[], textures: string[]) => string[]}
 */
export function remarksOnUnseen(paths, textures) {
  const [listed, stems, seen] = [new Set(textures), new Set(textures.map(stemOf)), new Set()];
  /** @type {string[][]} */
  const [namesakes, lone, passedOver] = [[], [], []];
  for (const path of paths.filter((path) => IMAGE.test(path))) {
    const name = nameOf(path);
    if (seen.has(name)) namesakes.push(path);
    else if (!listed.has(name) && !stems.has(ownerOf(name))) (isCompanion(name) ? lone : passedOver).push(name);
    seen.add(name);
  }
  return Object.entries({
    "Luanti uses only one file of each name, and these have the name of another": namesakes,
    "These maps are kept, and will be shown once their textures are added": lone,
    "These are kept but not shown, since Luanti would pass them over": passedOver,
  }).flatMap(([words, names]) => (names.length ? `${words}: ${names.join(", ")}.` : []));
}
