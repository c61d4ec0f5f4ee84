// Lighting for a Luanti material: an albedo with LabPBR `_n` and `_s` companions. MIT licence.
// For GLSL 3.30 and GLSL ES 3.00; put it after your #version and highp precision lines.
// It also compiles as GLSL 1.20, without lumat_fetch() and lumat_parallax().
// Upload all three maps as plain RGBA8, top row first: not sRGB, and never premultiplied.

const float LUMAT_PI = 3.14159265;
const float LUMAT_DEPTH = 0.25;  // How far height 0 lies below the surface, in tile widths.
const vec4 LUMAT_NEUTRAL_N = vec4(128, 128, 255, 255) / 255.0;  // For a missing companion.
const vec4 LUMAT_NEUTRAL_S = vec4(0, 10, 0, 255) / 255.0;

// Head-on reflectance of metals 230 to 237.
const vec3 LUMAT_METALS[8] = vec3[8](
    vec3(0.5312, 0.5124, 0.4958),   // iron
    vec3(0.9442, 0.7761, 0.3734),   // gold
    vec3(0.9123, 0.9139, 0.9197),   // aluminium
    vec3(0.5556, 0.5545, 0.5548),   // chrome
    vec3(0.9260, 0.7209, 0.5042),   // copper
    vec3(0.6325, 0.6259, 0.6415),   // lead
    vec3(0.6788, 0.6424, 0.5884),   // platinum
    vec3(0.9620, 0.9495, 0.9221));  // silver

// One texel, in linear light.
struct LumatTexel {
    vec3 albedo;
    float alpha;
    vec3 normal;       // x to the image's right, y to its BOTTOM, z outwards.
    float occlusion;   // 1 is open.
    float height;      // 1 is the surface.
    float smoothness;  // Perceptual.
    vec3 f0;
    float porosity;    // How much rain darkens it. Nothing here is wet.
    float scattering;
    float emission;    // The share of the albedo that is emitted.
    int metal;         // 0 for a dielectric, else 230 to 255.
};

vec3 lumat_to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

#if __VERSION__ >= 130
// Reads a repeating tile that lies at `area` (x, y, width, height) of a texture. Never filter `_s`
// in hardware: halfway between two metals is a third.
vec4 lumat_fetch(sampler2D map, ivec4 area, vec2 uv) {
    return texelFetch(map, area.xy + min(ivec2(fract(uv) * vec2(area.zw)), area.zw - 1), 0);
}
#endif

// `tint` is the palette colour. Luanti multiplies it into the sRGB albedo, and into nothing else.
LumatTexel lumat_decode(vec4 albedo, vec4 n, vec4 s, vec3 tint) {
    LumatTexel t;
    t.albedo = lumat_to_linear(albedo.rgb * tint);
    t.alpha = albedo.a;

    vec2 lean = n.rg * 2.0 - 1.0;
    t.normal = normalize(vec3(lean, sqrt(max(1.0 - dot(lean, lean), 0.0))));
    t.occlusion = n.b;
    t.height = n.a;

    ivec4 bytes = ivec4(s * 255.0 + 0.5);
    t.smoothness = s.r;
    t.metal = bytes.g >= 230 ? bytes.g : 0;
    if (t.metal == 0) t.f0 = vec3(bytes.g == 0 ? LUMAT_NEUTRAL_S.g : s.g);  // 0 means unset.
    else if (t.metal < 238) t.f0 = t.albedo * LUMAT_METALS[t.metal - 230];
    else t.f0 = t.albedo;
    t.porosity = bytes.b <= 64 ? float(bytes.b) / 64.0 : 0.0;
    t.scattering = bytes.b <= 64 ? 0.0 : float(bytes.b - 65) / 190.0;
    t.emission = bytes.a == 255 ? 0.0 : float(bytes.a) / 254.0;
    return t;
}

// A frame's columns are the directions of U, of V and of the face's normal. `frame * t.normal` is
// the normal to light with, and `to_eye * frame` is the view for parallax. V runs down the image,
// as the normal map's green does, so nothing is inverted.

// For an unrotated node, in Luanti's axes. Tiles count from 0: +Y, -Y, +X, -X, +Z, -Z.
mat3 lumat_tile_frame(int tile) {
    const vec3 X = vec3(1, 0, 0), Y = vec3(0, 1, 0), Z = vec3(0, 0, 1);
    const vec3 U[6] = vec3[6](X, X, Z, -Z, -X, X);
    const vec3 V[6] = vec3[6](-Z, Z, -Y, -Y, -Y, -Y);
    const vec3 N[6] = vec3[6](Y, -Y, X, -X, Z, -Z);
    return mat3(U[tile], V[tile], N[tile]);
}

// For a rotated node or any mesh, mirrored or not. Give it dFdx and dFdy of position and of UV.
mat3 lumat_mesh_frame(vec3 normal, vec3 position_dx, vec3 position_dy, vec2 uv_dx, vec2 uv_dy) {
    float side = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 u = (position_dx * uv_dy.y - position_dy * uv_dx.y) * side;
    vec3 v = (position_dy * uv_dx.x - position_dx * uv_dy.x) * side;
    u -= normal * dot(normal, u);
    v -= normal * dot(normal, v);
    // Models often give a face UVs with no area, where any frame will do and NaN will not.
    if (min(dot(u, u), dot(v, v)) < 1e-36) {
        u = cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(0, 0, 1));
        v = cross(normal, u);
    }
    return mat3(normalize(u), normalize(v), normal);
}

#if __VERSION__ >= 130
// The UV at which the eye's ray meets the height map: a march, then a bisection.
vec2 lumat_parallax(sampler2D n, ivec4 area, vec2 uv, vec3 view, float depth) {
    vec2 travel = -view.xy / max(view.z, 0.2) * depth;
    float stride = 1.0 / clamp(floor(2.0 * length(travel * vec2(area.zw))) + 1.0, 4.0, 64.0);
    float above = 0.0, below = 0.0;
    while (below < 1.0 - lumat_fetch(n, area, uv + travel * below).a) {
        above = below;
        below += stride;
    }
    for (int i = 0; i < 4 && below > 0.0; i++) {
        float middle = 0.5 * (above + below);
        if (middle < 1.0 - lumat_fetch(n, area, uv + travel * middle).a) above = middle;
        else below = middle;
    }
    return uv + travel * below;
}
#endif

// GGX's alpha. This is the only place where roughness is squared.
float lumat_alpha(LumatTexel t) {
    float roughness = max(1.0 - t.smoothness, 0.0525);
    return roughness * roughness;
}

// What a texel does with light, for one view.
struct LumatResponse {
    vec3 diffuse, specular;  // The shares that it reflects. Together they never pass 1.
    vec3 bounces;            // Gives a rough metal back the light that GGX loses between facets.
};

LumatResponse lumat_response(LumatTexel t, vec3 normal, vec3 to_eye) {
    float a = lumat_alpha(t), nv = clamp(dot(normal, to_eye), 0.001, 1.0), g = 1.0 - nv;
    // Fits to the integral of GGX over all light directions: its whole, and Fresnel's part.
    float kept = 1.0 - a * (0.638 - 0.568 * nv + a * (nv * (2.85 - 0.697 * nv - 1.005 * a) - 0.557));
    float grazing = g * g * g * g * g / (1.0 + 9.0 * a * g * g);
    LumatResponse r;
    r.bounces = 1.0 + t.f0 * (1.0 / kept - 1.0);
    r.specular = kept * mix(t.f0, vec3(1), grazing) * r.bounces;
    r.diffuse = t.metal == 0 ? t.albedo * (1.0 - r.specular) : vec3(0);
    return r;
}

// Radiance towards the eye from one light. Multiply by the light's colour and shadow: a colour of
// LUMAT_PI shows a matt face that faces the light at its albedo. Directions are of unit length.
vec3 lumat_direct(LumatTexel t, LumatResponse r, vec3 normal, vec3 to_eye, vec3 to_light) {
    vec3 halfway = (to_eye + to_light) / max(length(to_eye + to_light), 1e-6);
    float facing = dot(normal, to_light), nl = max(facing, 0.0);
    float nv = clamp(dot(normal, to_eye), 0.001, 1.0), nh = clamp(dot(normal, halfway), 0.0, 1.0);
    float a = lumat_alpha(t), a2 = a * a, d = 1.0 - nh * nh + nh * nh * a2;
    float distribution = a2 / (LUMAT_PI * d * d);
    float visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2)));
    vec3 fresnel = mix(t.f0, vec3(1), pow(clamp(1.0 - dot(to_eye, halfway), 0.0, 1.0), 5.0));
    // Scattering carries light past the edge of the shadow, and adds none.
    float wrap = 0.5 * t.scattering;
    float spread = max(facing + wrap, 0.0) / ((1.0 + wrap) * (1.0 + wrap));
    return r.diffuse * spread / LUMAT_PI + fresnel * r.bounces * distribution * visibility * nl;
}

// Radiance towards the eye from the surroundings and from the texel itself. `around` is their mean
// radiance about the normal, and `mirrored` is that along the reflection, blurred by lumat_alpha().
vec3 lumat_ambient(LumatTexel t, LumatResponse r, vec3 around, vec3 mirrored) {
    return (r.diffuse * around + r.specular * mirrored) * t.occlusion + t.albedo * t.emission;
}
