// The view as the end of the page's address, so that a reload or a link shows the same.

/** Unlike URLSearchParams, it leaves a plus sign as it is. */
export function readAddress() {
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const [, key, value] of location.hash.matchAll(/[#&](\w+)=([^&]*)/g)) {
    try {
      values.set(key, decodeURIComponent(value));
    } catch {
      values.set(key, value);
    }
  }
  return values;
}

/** @type {Record<string, string>} */
const addressValues = {};
let addressTimer = 0;

/**
 * Changes some values; an empty one is left out. Browsers ration these writes, so they are gathered.
 * @param {Record<string, string>} changes
 */
export function writeAddress(changes) {
  Object.assign(addressValues, changes);
  const write = () => {
    const hash = Object.entries(addressValues).filter(([, value]) => value).map(([key, value]) =>
      `${key}=${encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("%2C", ",")}`).join("&");
    if (hash === location.hash.slice(1)) return false;
    try {
      history.replaceState(null, "", `#${hash}`);
    } catch {
      // A page in a sandboxed frame has no address to change.
    }
    return true;
  };
  const rest = () => {
    addressTimer = write() ? window.setTimeout(rest, 120) : 0;
  };
  if (!addressTimer) rest();
}
