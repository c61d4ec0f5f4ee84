// The viewer's shaders, after lumat.glsl; the renderer defines the name of the one that it wants.
// They do the same sums as src/preview. Directions are in Luanti's axes.

uniform mat3 camera;  // The viewer's right, up and back.
uniform vec3 eye;
uniform vec4 lens;    // A ray's slope times xy, plus zw, runs from -1 to 1 across the picture.

#ifdef SURFACE_VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_u;
layout(location = 3) in vec3 vertex_v;
layout(location = 4) in vec2 vertex_uv;
out vec3 position, face_normal, along_u, along_v;
out vec2 uv;

void main() {
    const float NEAR = 2.0, FAR = 6.0;
    position = vertex_position;
    face_normal = vertex_normal;
    along_u = vertex_u;
    along_v = vertex_v;
    uv = vertex_uv;
    vec3 seen = (position - eye) * camera;
    float away = -seen.z;
    gl_Position = vec4(seen.xy * lens.xy + lens.zw * away,
                       (away * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR), away);
}
#endif

#ifdef SURFACE_FRAGMENT
uniform sampler2D base_albedo, base_n, base_s, overlay_albedo, overlay_n, overlay_s;
uniform ivec4 areas[6];     // Of those six. An absent one has no width.
uniform vec4 looks[2];      // Each layer's tint, and its lumat_preview_alpha.
uniform bvec2 clamped;
uniform vec3 to_light;      // For the viewer. Zero for no light.
uniform float depth;
uniform float model_scale;  // Zero for a shape.
uniform float plain_until;  // Pixels to the left of this ignore companions.
uniform int environment, channel;
uniform bool sheer;         // Whether this pass draws what is partly opaque, or what is wholly so.
uniform int probe;          // From 1, the part of a reading that is wanted in place of a colour.
uniform int surface;
in vec3 position, face_normal, along_u, along_v;
in vec2 uv;
out vec4 colour;

const float KEY = 2.6;

vec3 lamp(vec3 direction, float blur, vec3 place, float size, vec3 radiance) {
    float inner = max(0.6 * size - blur, 0.0), outer = 1.4 * size + blur;
    float glow = 1.0 - smoothstep(inner, outer, 1.0 - dot(direction, normalize(place)));
    return radiance * glow * 2.0 * size / (inner + outer);
}

vec3 surroundings(vec3 direction, float alpha) {
    if (environment != 0) return vec3(environment == 1 ? 0.5 : 0.0);
    vec3 d = direction * camera;
    float blur = 1.15 * alpha * min(3.0 * alpha, 1.0), haze = 0.04 + 1.4 * alpha;
    float sky = smoothstep(-haze, haze, dot(d, vec3(0, 0.906, 0.423)));
    vec3 sum = mix(vec3(0.13, 0.115, 0.1), vec3(0.25, 0.28, 0.34), sky);
    sum += lamp(d, blur, vec3(0.3, 0.75, -0.6), 0.05, vec3(1.2, 1.3, 1.5));
    sum += lamp(d, blur, vec3(0.9, -0.05, -0.3), 0.06, vec3(1.0, 1.1, 1.3));
    sum += lamp(d, blur, vec3(-0.85, -0.35, 0.3), 0.07, vec3(1.1, 1.0, 0.85));
    if (to_light != vec3(0)) sum += lamp(d, blur, to_light, 0.05, vec3(1.6, 1.52, 1.4));
    return sum;
}

vec3 lit(LumatTexel t, mat3 frame, vec3 to_eye) {
    vec3 normal = frame * t.normal, light = camera * to_light;
    LumatResponse r = lumat_response(t, normal, to_eye);
    vec3 sum = lumat_ambient(t, r, surroundings(normal, 1.0),
                             surroundings(reflect(-to_eye, normal), lumat_alpha(t)));
    float unshaded = clamp(1.0 + dot(frame[2], light) * 8.0 / (1.0 + 3.0 * t.scattering), 0.0, 1.0);
    if (to_light != vec3(0)) sum += KEY * unshaded * lumat_direct(t, r, normal, to_eye, light);
    vec3 over = max(sum - 0.8, 0.0);
    return min(sum, 0.8) + 0.2 * over / (over + 0.2);
}

vec3 shown(LumatTexel t) {
    if (channel == 1) return t.albedo;
    if (channel == 2) return lumat_to_linear(t.normal * 0.5 + 0.5);
    if (channel == 6) return lumat_to_linear(t.f0);
    if (channel == 7) return t.metal >= 230 && t.metal < 238 ? LUMAT_METALS[t.metal - 230]
                                                             : vec3(t.metal != 0);
    return lumat_to_linear(vec3(channel == 3 ? t.occlusion : channel == 4 ? t.height
        : channel == 5 ? t.smoothness : channel == 8 ? t.porosity
        : channel == 9 ? t.scattering : t.emission));
}

struct Bytes {
    vec4 albedo, n, s;
    vec2 uv;
    float alpha;  // As it is drawn.
};

Bytes read(sampler2D albedo_map, sampler2D n_map, sampler2D s_map, int layer, vec3 view, float deep) {
    ivec4 a = areas[3 * layer], n = areas[3 * layer + 1], s = areas[3 * layer + 2];
    Bytes b = Bytes(vec4(0), LUMAT_NEUTRAL_N, LUMAT_NEUTRAL_S,
                    mix(uv, clamp(uv, 0.0, 0.99999), clamped), 0.0);
    if (a.z == 0) return b;
    bool plain = gl_FragCoord.x < plain_until;
    if (n.z > 0 && !plain && deep > 0.0) b.uv = lumat_parallax(n_map, n, b.uv, view, deep);
    b.albedo = lumat_fetch(albedo_map, a, b.uv);
    if (n.z > 0 && !plain) b.n = lumat_fetch(n_map, n, b.uv);
    if (s.z > 0 && !plain) b.s = lumat_fetch(s_map, s, b.uv);
    b.alpha = looks[layer].a > 1.0 ? 1.0 : looks[layer].a > 0.0 ? step(0.5, b.albedo.a) : b.albedo.a;
    // A channel's value is not to be mixed with whatever lies behind it.
    if (channel > 1) b.alpha = ceil(b.alpha);
    return b;
}

// Parts 1 to 3 are each plane's bytes, 4 to 6 their places, and 7 says whose they are.
vec4 report(int layer, Bytes b) {
    if (probe < 4) return probe == 1 ? b.albedo : probe == 2 ? b.n : b.s;
    if (probe == 7) return vec4(layer, surface >> 8, surface & 255, 255) / 255.0;
    ivec2 size = areas[3 * layer + probe - 4].zw, at = min(ivec2(fract(b.uv) * vec2(size)), size - 1);
    return vec4(ivec4(at >> 8, at & 255)) / 255.0;
}

vec4 shade(int layer, Bytes b, mat3 frame, vec3 to_eye) {
    if (b.alpha == 0.0) return vec4(0);
    LumatTexel t = lumat_decode(b.albedo, b.n, b.s, looks[layer].rgb);
    return b.alpha * vec4(channel == 0 ? lit(t, frame, to_eye) : shown(t), 1);
}

void main() {
    vec3 to_eye = normalize(eye - position);
    mat3 frame = mat3(normalize(along_u), normalize(along_v),
                      normalize(gl_FrontFacing ? face_normal : -face_normal));
    // A tile that is stretched over a model is no deeper for it.
    float density = sqrt(abs(determinant(mat2(dFdx(uv), dFdy(uv))))
                         / max(length(cross(dFdx(position), dFdy(position))), 1e-20));
    float deep = any(clamped) ? 0.0 : model_scale > 0.0 ? depth * min(density * model_scale, 1.0) : depth;
    Bytes base = read(base_albedo, base_n, base_s, 0, to_eye * frame, deep);
    Bytes overlay = read(overlay_albedo, overlay_n, overlay_s, 1, to_eye * frame, deep);
    float cover = max(base.alpha, overlay.alpha);
    if (cover == 0.0 || (probe == 0 && sheer == (cover == 1.0))) discard;
    if (probe > 0 && overlay.alpha > 0.0) colour = report(1, overlay);
    else if (probe > 0) colour = report(0, base);
    else colour = shade(1, overlay, frame, to_eye) + (1.0 - overlay.alpha) * shade(0, base, frame, to_eye);
}
#endif

#ifdef FINISH_VERTEX
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
#endif

// Averages each pixel's samples, and puts the shadow and the backdrop behind them.
#ifdef FINISH_FRAGMENT
uniform sampler2D drawn;   // One whole picture for each sample, two to a row.
uniform int samples;
uniform vec2 resolution;
uniform vec4 backdrop[2];  // Centre and rim, premultiplied.
uniform vec3 shadow[2];    // Its centre; half of its width and depth, and how far it fades.
out vec4 colour;

float shade_of(vec3 ray) {
    float ground = shadow[0].y;
    if (shadow[1].z == 0.0 || ray.y >= 0.0 || eye.y <= ground) return 0.0;
    vec2 point = (eye + ray * (ground - eye.y) / ray.y - shadow[0]).xz;
    float near = 1.0 - smoothstep(0.0, shadow[1].z, length(max(abs(point) - shadow[1].xy, 0.0)));
    return 0.6 * near * near;
}

void main() {
    vec4 sum = vec4(0);
    for (int i = 0; i < samples; i++)
        sum += texelFetch(drawn, ivec2(gl_FragCoord.xy + vec2(i & 1, i >> 1) * resolution), 0);
    sum /= float(samples);
    vec2 across = 2.0 * gl_FragCoord.xy / resolution - 1.0;
    sum.a += (1.0 - sum.a) * shade_of(camera * vec3((across - lens.zw) / lens.xy, -1));
    float outwards = length(across * resolution) / min(resolution.x, resolution.y);
    sum += (1.0 - sum.a) * mix(backdrop[0], backdrop[1], smoothstep(0.0, 1.5, outwards));
    vec3 c = sum.rgb / max(sum.a, 1e-6);
    c = mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
    colour = vec4(c, 1) * sum.a;
}
#endif
