// Reads a carrier, as spec/carrier.md describes it.
#undef main
#undef texture
#undef texture2D

#if __VERSION__ < 130
#define LUMAT_SIZE textureSize2D(baseTexture, 0)
#define LUMAT_FETCH(at) texelFetch2D(baseTexture, at, 0)
#define LUMAT_SAMPLE(uv) texture2D(baseTexture, uv)
#define LUMAT_SAMPLE_GRAD(uv, dx, dy) texture2DGrad(baseTexture, uv, dx, dy)
#elif defined(USE_ARRAY_TEXTURE)
#define LUMAT_SIZE textureSize(baseTexture, 0).xy
#define LUMAT_FETCH(at) texelFetch(baseTexture, ivec3(at, int(varTexLayer)), 0)
#define LUMAT_SAMPLE(uv) texture(baseTexture, vec3(uv, float(varTexLayer)))
#define LUMAT_SAMPLE_GRAD(uv, dx, dy) textureGrad(baseTexture, vec3(uv, varTexLayer), dx, dy)
#else
#define LUMAT_SIZE textureSize(baseTexture, 0)
#define LUMAT_FETCH(at) texelFetch(baseTexture, at, 0)
#define LUMAT_SAMPLE(uv) texture(baseTexture, uv)
#define LUMAT_SAMPLE_GRAD(uv, dx, dy) textureGrad(baseTexture, uv, dx, dy)
#endif

const int LUMAT_NO_CARRIER = 0, LUMAT_STEPS = 1, LUMAT_MAPS = 2;
const float LUMAT_LEAST_SIDE = 32.0;

// The cell under a fragment.
struct LumatCell {
    int kind;
    float factor;  // How many times the client has enlarged the image for its filters.
    vec2 count;    // Of cells in the image.
    vec4 digits;
    float alpha;
};

vec4 lumat_bytes(vec2 at) {
    return floor(LUMAT_FETCH(ivec2(at)) * 255.0 + 0.5);
}

vec4 lumat_digits(vec4 reds, vec4 greens) {
    return 16.0 * fract(reds * 0.25) + 4.0 * fract(greens * 0.25);
}

// One texel of any cell, which wraps around: its digit, and its alpha as a byte.
vec2 lumat_digit(LumatCell cell, vec2 index, vec2 texel) {
    index -= cell.count * floor((index + 0.5) / cell.count);
    vec4 bytes = lumat_bytes((index * 2.0 + texel + 0.5) * cell.factor);
    return vec2(dot(fract(bytes.rg * 0.25), vec2(16, 4)), bytes.a);
}

float lumat_spread(vec4 v) {
    return max(max(v.x, v.y), max(v.z, v.w)) - min(min(v.x, v.y), min(v.z, v.w));
}

// Tries each enlargement until the marker shows. The order, and the place read within each enlarged
// texel, are such that a wrong factor does not find it first.
LumatCell lumat_find_cell(vec2 uv) {
    ivec2 whole = LUMAT_SIZE;
    int side = whole.x < whole.y ? whole.x : whole.y;
    vec2 size = vec2(whole);
    bool doubles = (side & (side - 1)) == 0;
    float most = min(floor(float(side) / LUMAT_LEAST_SIDE), 32.0);
    LumatCell cell = LumatCell(LUMAT_NO_CARRIER, doubles ? 1.0 : most, vec2(1), vec4(0), 0.0);
    float next = max(cell.factor, 1.0);
    // A software renderer runs every branch, and a loop that tests first once more than it need.
    do {
        float f = cell.factor = next;
        cell.count = floor(size / (2.0 * f) + 0.5);
        vec2 corner = min(floor(fract(uv) * cell.count), cell.count - 1.0) * 2.0 * f;
        // Unless the factor is a power of two, an enlarged texel may start one place late.
        float late = (int(f) & (int(f) - 1)) == 0 ? 0.0 : 1.0;
        vec4 a = lumat_bytes(corner + floor(0.5 * f)), b = lumat_bytes(corner + vec2(f, 0) + late);
        vec4 c = lumat_bytes(corner + vec2(f - 1.0, f + late));
        vec4 d = lumat_bytes(corner + 2.0 * f - 1.0);
        vec4 reds = vec4(a.r, b.r, c.r, d.r), greens = vec4(a.g, b.g, c.g, d.g);
        vec3 marker = vec3(b.b, c.b, d.b) - a.b;
        if (cell.count * 2.0 * f == size && max(lumat_spread(reds), lumat_spread(greens)) < 4.0)
            cell.kind = marker == vec3(4, 3, 1) ? LUMAT_STEPS
                      : marker == vec3(-4, -3, -1) ? LUMAT_MAPS : LUMAT_NO_CARRIER;
        cell.digits = lumat_digits(reds, greens);
        cell.alpha = a.a;
        next = doubles ? 2.0 * f : f - 1.0;
    } while (cell.kind == LUMAT_NO_CARRIER && next >= 1.0 && next <= most);
    if (most < 1.0) cell.kind = LUMAT_NO_CARRIER;
    return cell;
}

// A client may repaint texels this clear, so their data counts only in a tile that is as clear.
bool lumat_is_hole(LumatCell cell, float alpha) {
    return alpha < min(cell.alpha, 128.0);
}

// A flat texel of this colour, with what the three digits of a finish say.
LumatTexel lumat_texel(vec4 colour, vec3 digits) {
    LumatTexel t;
    t.albedo = colour.rgb * colour.rgb;
    t.alpha = colour.a;
    t.normal = vec3(0, 0, 1);
    t.occlusion = t.height = 1.0;
    t.porosity = 0.0;
    float substance = mod(digits.y, 8.0);
    t.smoothness = digits.x / 15.0;
    t.emission = mod(digits.z, 8.0) / 7.0;
    t.scattering = substance == 3.0 ? 0.4 : substance == 4.0 ? 0.8 : 0.0;
    t.metal = substance < 5.0 ? 0 : 255;
    t.f0 = substance == 7.0 ? t.albedo * LUMAT_METALS[4]
         : substance == 6.0 ? t.albedo * LUMAT_METALS[1]
         : substance == 5.0 ? t.albedo
         : vec3(substance == 2.0 ? 0.12 : substance == 1.0 ? 0.02 : 0.04);
    return t;
}

// How deep a step of digit 15 lies, in nodes.
float lumat_read_range(vec3 digits) {
    return LUMAT_DEPTH / 8.0 * (digits.y < 8.0 ? 1.0 : 2.0) * (digits.z < 8.0 ? 1.0 : 4.0);
}

// A digit of a map's depth, as a share of LUMAT_DEPTH.
float lumat_read_depth(float digit) {
    return digit * digit / 225.0;
}

vec2 lumat_read_lean(vec2 digits) {
    vec2 s = (digits - 7.0) / 7.0;
    return s * (0.3 + 0.6 * abs(s));
}
