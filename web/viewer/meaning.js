// A texel's bytes in words.

/** @type {(red: number, green: number) => string} */
function describeLean(red, green) {
  const [x, y] = [red / 127.5 - 1, green / 127.5 - 1];
  const length = Math.hypot(x, y);
  const degrees = Math.round(Math.asin(Math.min(length, 1)) * 180 / Math.PI);
  if (degrees < 2) return "flat";
  const ways = [Math.abs(y) > 0.38 * length && (y > 0 ? "down" : "up"),
    Math.abs(x) > 0.38 * length && (x > 0 ? "right" : "left")];
  return `leans ${degrees}° ${ways.filter(Boolean).join(" and ")}`;
}

/**
 * Such as "gold, smoothness 0.71". What is neutral is left out.
 * @type {(reading: Reading, metals: string[]) => string}
 */
export function describeTexel({ bytes: [albedo, normal, specular] }, metals) {
  /** @type {(name: string, part: number, whole?: number) => string} */
  const share = (name, part, whole = 255) => `${name} ${(part / whole).toFixed(2)}`;
  const [smoothness, f0, pores, glow] = specular;
  return [
    f0 >= 230 ? metals[f0 - 230] ?? "metal" : "dielectric",
    share("smoothness", smoothness),
    f0 < 230 && f0 !== 10 && (f0 ? share("F0", f0) : "F0 unset"),
    pores > 64 ? share("scattering", pores - 65, 190) : pores && share("porosity", pores, 64),
    glow % 255 && share("emission", glow, 254),
    describeLean(normal[0], normal[1]),
    normal[2] < 255 && share("occlusion", normal[2]),
    normal[3] < 255 && share("height", normal[3]),
    albedo[3] < 255 && share("opacity", albedo[3]),
  ].filter(Boolean).join(", ");
}

/**
 * A companion's place is given where it is not the albedo's. `present` says which planes were read.
 * @type {(reading: Reading, present: boolean[]) => string}
 */
export function describeBytes({ surface, layer, bytes, places }, present) {
  const [place, ...others] = places.map(String);
  const planes = ["albedo", "_n", "_s"].map((name, i) => {
    if (!present[i]) return `${name} none`;
    return `${name} ${bytes[i]}${i && others[i - 1] !== place ? ` at ${others[i - 1]}` : ""}`;
  });
  const name = `${surface.name}${layer === surface.layers[0] ? "" : " overlay"}`;
  return [`${name} ${place}${layer.reduced ? " of a smaller copy" : ""}`, ...planes].join(" · ");
}
