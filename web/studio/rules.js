// Writes the lines of rules that the controls stand for. Only the C library knows what they mean.

/** What a colour can be made, and the words of the line that does it. */
export const ROLES = {
  metal: { key: "where", rest: " metal=albedo smoothness=0.7" },
  glow: { key: "where", rest: " glow=1" },
  joint: { key: "joints", rest: "" },
};

/** @typedef {keyof typeof ROLES} Role */

/**
 * A selector for this one file.
 * @param {string} name
 */
export const selectorOf = (name) => name.replace(/[^\w.\-\u0080-\uffff]/g, "\\$&");

/** @param {string} rules */
const linesOf = (rules) => (rules ? rules.replace(/\r?\n$/, "").split(/\r?\n/) : []);
/** @param {string[]} lines */
const textOf = (lines) => lines.map((line) => `${line}\n`).join("");

/**
 * The pairs of a line, if it selects this file by name.
 * @type {(line: string, name: string) => string[] | undefined}
 */
function pairsOf(line, name) {
  const [text, selector] = [line.trim(), selectorOf(name)];
  const rest = text.slice(selector.length);
  return text.startsWith(selector) && /^\s/.test(rest) ? rest.trim().split(/\s+/) : undefined;
}

/** @param {string[] | undefined} pairs */
const isLimited = (pairs) => pairs?.some((pair) => /^where=/i.test(pair));

/** @type {(rules: string, name: string) => string[]} */
export const linesAbout = (rules, name) => linesOf(rules).filter((line) => pairsOf(line, name));

/** @type {(rules: string, names: string[]) => string} */
export const withoutLinesAbout = (rules, names) =>
  textOf(linesOf(rules).filter((line) => !names.some((name) => pairsOf(line, name))));

/**
 * Appends the lines of a file, unless they are there already.
 * @type {(rules: string, more: string) => string}
 */
export function withLines(rules, more) {
  const [before, added] = [textOf(linesOf(rules)), textOf(linesOf(more.trim()))];
  return `\n${before}`.includes(`\n${added}`) ? rules : before + added;
}

/**
 * Gives a key of a whole file a line of its own; with no value, takes it away.
 * @type {(rules: string, name: string, key: string, value: string) => string}
 */
export function withValue(rules, name, key, value) {
  const lines = linesOf(rules).flatMap((line) => {
    const pairs = pairsOf(line, name);
    const kept = pairs?.filter((pair) => !pair.toLowerCase().startsWith(`${key}=`));
    if (!kept || isLimited(pairs) || kept.length === pairs?.length) return line;
    return kept.length ? [selectorOf(name), ...kept].join(" ") : [];
  });
  if (!value) return textOf(lines);
  // Later lines win, and a colour's are to go on winning over the whole file's.
  const limited = (/** @type {string} */ line) => isLimited(pairsOf(line, name));
  return textOf([...lines.filter((line) => !limited(line)), `${selectorOf(name)} ${key}=${value}`, ...lines.filter(limited)]);
}

/** @type {(line: string, name: string, role: Role) => string[] | undefined} */
function coloursOf(line, name, role) {
  const [, key, colours, rest] = pairsOf(line, name)?.join(" ").toLowerCase().match(/^(\w+)=(#\w{6}(?:,#\w{6})*)(.*)/) ?? [];
  // An artist may have changed the values; it is the same line while it sets the same thing first.
  const first = (/** @type {string} */ pairs) => pairs.split("=")[0];
  return key === ROLES[role].key && first(rest) === first(ROLES[role].rest) ? colours.split(",") : undefined;
}

/** @type {(rules: string, name: string, role: Role) => string[]} */
export const coloursWith = (rules, name, role) => linesOf(rules).flatMap((line) => coloursOf(line, name, role) ?? []);

/**
 * Gives a colour a role, or takes it away.
 * @type {(rules: string, name: string, role: Role, colour: string, wanted: boolean) => string}
 */
export function withRole(rules, name, role, colour, wanted) {
  const lines = linesOf(rules);
  const last = lines.findLastIndex((line) => coloursOf(line, name, role));
  if (last < 0 && wanted) return textOf([...lines, `${selectorOf(name)} ${ROLES[role].key}=${colour}${ROLES[role].rest}`]);
  return textOf(lines.flatMap((line, i) => {
    const colours = coloursOf(line, name, role)?.filter((other) => other !== colour);
    if (!colours) return line;
    if (wanted && i === last) colours.push(colour);
    return colours.length ? line.replace(/=#\S+/, `=${colours}`) : [];
  }));
}
