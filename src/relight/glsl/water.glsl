// Ripples on a smooth liquid, and the sky and the sun in them. They are laid out in the world, as
// a tile's own relief would repeat its glints at every node.

// The client compiles the shader once for each kind of material, so only liquids pay for this.
#if LUMAT_CLIENT_HAS_CLOCK && defined(TILE_MATERIAL_WAVING_LIQUID_TRANSPARENT)
#if MATERIAL_TYPE == TILE_MATERIAL_LIQUID_TRANSPARENT || MATERIAL_TYPE == TILE_MATERIAL_WAVING_LIQUID_TRANSPARENT
#define LUMAT_RIPPLES
#endif
#endif

#ifdef LUMAT_RIPPLES
// Four waves, in radians for each node along x and z.
const vec4 LUMAT_WAVES_X = vec4(1.9, -3.1, 5.9, 10.3), LUMAT_WAVES_Z = vec4(0.8, 2.3, -4.4, 5.1);
// Their turns in the time that the client's clock takes to count 1, which is 100 seconds.
const vec4 LUMAT_WAVE_TURNS = vec4(17, 23, 31, 43);
const vec4 LUMAT_WAVE_SLOPES = vec4(0.045, 0.04, 0.036, 0.028);

// Gives the slope. Waves too fine for the pixel fade, and `lost` is the share that has.
vec2 lumat_ripples(vec3 position_dx, vec3 position_dy, out float lost) {
    vec2 at = (worldPosition.xz + cameraOffset.xz) / LUMAT_NODE;
    vec4 phase = LUMAT_WAVES_X * at.x + LUMAT_WAVES_Z * at.y
               + 2.0 * LUMAT_PI * fract(LUMAT_WAVE_TURNS * animationTimer);
    // Each is bent by the others, which hides that there are so few.
    phase += vec4(0.9, 1.2, 1.7, 2.1) * sin(0.37 * phase.yzxy + 0.21 * phase.zxyx);
    vec4 across_pixel = abs(LUMAT_WAVES_X * position_dx.x + LUMAT_WAVES_Z * position_dx.z)
                      + abs(LUMAT_WAVES_X * position_dy.x + LUMAT_WAVES_Z * position_dy.z);
    vec4 kept = clamp(1.3 - 0.6 * across_pixel, 0.0, 1.0);
    lost = 1.0 - dot(kept, vec4(0.25));
    vec4 slopes = cos(phase) * kept * LUMAT_WAVE_SLOPES * LUMAT_RELIEF
                * inversesqrt(LUMAT_WAVES_X * LUMAT_WAVES_X + LUMAT_WAVES_Z * LUMAT_WAVES_Z);
    return vec2(dot(slopes, LUMAT_WAVES_X), dot(slopes, LUMAT_WAVES_Z));
}

bool lumat_is_water(LumatCell cell, vec3 face) {
    return cell.kind == LUMAT_STEPS && cell.digits.y >= 12.0 && face.y > 0.7;
}

// Relights `base`, which hides its bed where it mirrors.
void lumat_relight_water(inout vec4 base, LumatCell cell, vec3 face, vec3 to_eye, vec3 position_dx,
                         vec3 position_dy, LumatLights l) {
    float lost;
    vec2 slope = lumat_ripples(position_dx, position_dy, lost);
    vec3 normal = normalize(face + vec3(slope.x, 0, slope.y));
    LumatTexel t = lumat_texel(base, cell.digits.yzw);
    t.smoothness = min(t.smoothness, mix(0.86, 0.68, lost));
    LumatResponse r = lumat_response(t, normal, to_eye);
    r.diffuse = vec3(0);

    // The sky and the sun are as bright as they look, however little light the water has.
    vec3 unlit = 1.0 / max(varColor.rgb * varColor.rgb, 0.01);
    float height = clamp(2.5 * reflect(-to_eye, normal).y, 0.0, 1.0);
    vec3 sky = LUMAT_SKY_COLOUR * mix(vec3(0.9, 0.97, 1), vec3(0.55, 0.75, 0.95), height);
    float mirrors = min(LUMAT_GLOSS * l.sky * (0.04 + 1.1 * r.specular.g), 0.6);
    vec3 body = t.albedo * max(1.0 + 4.0 * dot(normal - face, to_eye), 0.3);
    vec3 colour = mix(body, sky * sky * unlit, mirrors);

    vec3 shine = lumat_direct(t, r, normal, to_eye, lumat_to_highlight(l, face, to_eye));
    shine = lumat_film(shine * LUMAT_GLOSS * (l.sun * l.sun_colour + 3.0 * l.lamp));
    // A glint replaces the water's blue, which would turn a low sun pink.
    colour = colour * max(1.0 - shine.r, 0.0) + shine * mix(vec3(1), unlit * sqrt(l.day), l.sun);
    base = vec4(sqrt(colour), mix(base.a, 1.0, min(mirrors + shine.g, 1.0)));
}
#endif
