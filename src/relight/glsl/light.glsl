// Lights a carrier's texel from what the client knows. All light is relative to what the client
// would have given the flat face, so that the art keeps its colours and the game its moods.
// Squares and square roots stand in for sRGB, and undo one another exactly.

#if __VERSION__ < 130
#define LUMAT_VIEW gl_ModelViewMatrix
#else
#define LUMAT_VIEW mWorldView
#if !LUMAT_CLIENT_DECLARES_VIEW
uniform mat4 mWorldView;
#endif
#endif

const float LUMAT_NODE = 10.0;  // In the client's units.
const vec3 LUMAT_FIXED_SUN = vec3(0.48, 0.8, -0.36);  // For a client that does not give its own.
const vec3 LUMAT_SKY_SIDE = vec3(0, 0.8, -0.6);       // Where the light of the sky leans from.

struct LumatLights {
    vec3 to_sun;  // Or to the moon.
    vec3 to_lamp;
    float sun, lamp;  // Their shares of the face's light. The sky has the rest.
    float sky;        // From 0 under ground to 1 in the open.
    vec3 sun_colour;
};

float lumat_brightness(vec3 light) {
    return max(max(light.r, light.g), 0.92 * light.b);
}

float lumat_sun_shadow() {
#if defined(ENABLE_DYNAMIC_SHADOWS) && LUMAT_CLIENT_HAS_SHADOW_MAP
    vec3 at = getLightSpacePosition();
#ifdef COLORED_SHADOWS
    float shadow = getHardShadowColor(ShadowMapSampler, at.xy, at.z).r;
#else
    float shadow = getHardShadow(ShadowMapSampler, at.xy, at.z);
#endif
    return f_shadow_strength > 0.0 && length(at.xy - 0.5) < 0.48 && at.z < 1.0 ? shadow : 0.0;
#else
    return 0.0;
#endif
}

// `rise` is how the face's light grows for each node along it, which points at its source.
LumatLights lumat_lights(vec3 normal, bool is_plant, vec3 rise, float shadow) {
    LumatLights l;
    l.to_sun = LUMAT_FIXED_SUN;
#if defined(ENABLE_DYNAMIC_SHADOWS) && LUMAT_CLIENT_HAS_SUN
    if (dot(v_LightDirection, v_LightDirection) > 0.5) l.to_sun = -v_LightDirection;
#endif
    float lamps = clamp(nightRatio, 0.0, 1.0), day = max(dayLight.g, 0.01);
    float full = mix(day, 1.04, lamps), level = lumat_brightness(varColor.rgb);
    // The client shades each face by its direction alone.
    float by_direction = is_plant ? 1.0 : dot(normal * normal, vec3(0.67, normal.y > 0.0 ? 1.0 : 0.45, 0.84));
    // It counts light as a lamp's wherever a lamp reaches, even at noon.
    float natural = smoothstep(0.0, 0.15, 1.0 - lamps) * day * day / (day * day + 0.2 * lamps);
    l.sky = natural * smoothstep(0.3, 0.7, level / (full * by_direction));
    float facing = is_plant ? 1.0 : smoothstep(-0.25, -0.02, dot(normal, l.to_sun));
    l.sun = l.sky * facing * (1.0 - shadow) * smoothstep(-0.05, 0.08, l.to_sun.y);
    l.lamp = 1.0 - l.sky;
    vec3 towards = 7.0 * rise / max(level, 0.02);
    l.to_lamp = towards * inversesqrt(1.0 + dot(towards, towards));
    l.sun_colour = day < 0.25 ? vec3(0.75, 0.9, 1.25)
                              : mix(vec3(1.35, 0.85, 0.45), vec3(1.05, 1, 0.9), clamp(2.0 * l.to_sun.y, 0.0, 1.0));
    return l;
}

// The texel's colour, such that the client's own light is still to be multiplied in.
vec3 lumat_shade(LumatTexel t, vec3 face, vec3 normal, vec3 to_eye, LumatLights l) {
    // The art already shows what a matt surface reflects, and adding that again would wash it out.
    float gloss = t.metal != 0 ? 1.0 : smoothstep(0.2, 0.7, t.smoothness);
    gloss *= LUMAT_GLOSS;
    // The sun is no point, and where a lamp stands is only a guess.
    t.smoothness = min(t.smoothness, mix(0.8, 0.6, l.lamp));
    LumatResponse r = lumat_response(t, normal, to_eye);
    r.specular *= min(gloss, 1.0) * (t.metal != 0 ? 0.7 : 0.25 + 0.45 * l.sky);
    r.diffuse = t.metal != 0 ? max(0.5 * (t.albedo + t.f0) - r.specular, 0.0) : t.albedo * (1.0 - r.specular);

    // Only the lean away from the face counts, so the mean over a tile stays as it was.
    vec3 lean = normal - face * mix(dot(normal, face), 1.0, 0.3), lamp_colour = vec3(1.2, 1, 0.7);
    vec3 gain = mix(l.sun, l.sky, 0.2) * dot(lean, l.to_sun) * mix(vec3(1), l.sun_colour, 0.4)
              + l.lamp * dot(lean, l.to_lamp) * mix(vec3(1), lamp_colour, 0.4)
              + (0.35 - 0.15 * l.sun) * dot(lean, LUMAT_SKY_SIDE);
    vec3 around = max(1.0 + gain * (0.75 - 0.3 * t.scattering), 0.3);

    float up = reflect(-to_eye, normal).y, blur = 0.15 + 2.0 * lumat_alpha(t);
    vec3 open = mix(vec3(0.72, 0.68, 0.62), vec3(0.95, 1.05, 1.2), smoothstep(-blur, blur, up));
    vec3 colour = lumat_ambient(t, r, around * around, mix(vec3(0.85), open, l.sky) * around);

    // One highlight, from the stronger light. A light that grazes the face is lifted off it.
    vec3 to_light = mix(l.to_lamp + 0.5 * to_eye + 0.3 * face, l.to_sun, l.sun / (l.sun + l.lamp + 1e-4));
    to_light = normalize(to_light + face * max(0.15 - dot(to_light, face), 0.0));
    r.diffuse = vec3(0);
    vec3 shine = lumat_direct(t, r, normal, to_eye, to_light) * gloss
               * (1.6 * l.sun * l.sun_colour + 0.6 * l.lamp * lamp_colour);
    colour += shine / (1.0 + 0.7 * lumat_brightness(shine));

    // Leaves let the sun through.
    float behind = max(dot(-to_eye, l.to_sun), 0.0);
    behind *= behind;
    return colour + t.albedo * l.sun_colour * (t.scattering * l.sky * behind * behind * 0.6);
}

void main() {
    // Derivatives and mip levels are defined only here, before any branch.
    LumatPlace place;
    place.uv = varTexCoord.st;
    place.uv_dx = dFdx(place.uv);
    place.uv_dy = dFdy(place.uv);
    vec4 base = LUMAT_SAMPLE(place.uv);
    vec3 to_eye = eyeVec * mat3(LUMAT_VIEW) / LUMAT_NODE;
    vec3 position_dx = -dFdx(to_eye), position_dy = -dFdy(to_eye);
    float level = lumat_brightness(varColor.rgb), lamps = nightRatio;
    vec2 level_change = vec2(dFdx(level), dFdy(level));
    float shadow = lumat_sun_shadow();

    LumatCell cell = lumat_find_cell(place.uv);
    if (cell.kind != LUMAT_NO_CARRIER) {
        to_eye = normalize(to_eye);
        vec3 across = cross(position_dx, position_dy);
        float area = max(length(across), 1e-18);
        across /= area;
        // Plants have no normal, and both sides of a face may be drawn.
        bool is_plant = dot(vNormal, vNormal) < 0.25;
        vec3 face = abs(dot(vNormal, across)) < 0.5 ? across : normalize(vNormal);
        face *= dot(face, across) * dot(across, to_eye) < 0.0 ? -1.0 : 1.0;
        mat3 frame = lumat_mesh_frame(face, position_dx / area, position_dy / area, place.uv_dx, place.uv_dy);
        // These turn a change across the screen into one along the face.
        vec3 per_x = cross(position_dy, across) / area, per_y = cross(across, position_dx) / area;

        place.footprint = (abs(place.uv_dx) + abs(place.uv_dy)) * cell.count;
        place.uv_per_node = vec2(length(per_x * place.uv_dx.x + per_y * place.uv_dy.x),
                                 length(per_x * place.uv_dx.y + per_y * place.uv_dy.y));
        place.to_eye = to_eye * frame;
        vec3 colour = base.rgb;
        LumatShape shape = lumat_steps(cell, place);
#if LUMAT_HAS_MAPS
        if (cell.kind == LUMAT_MAPS) shape = lumat_maps(cell, place, colour);
#endif

        LumatTexel t;
        t.albedo = colour * colour;
        t.alpha = base.a;
        t.normal = normalize(vec3(shape.slope * LUMAT_RELIEF, 1));
        t.occlusion = max(1.0 + (shape.occlusion - 1.0) * LUMAT_RELIEF, 0.0);
        t.height = 1.0;
        t.porosity = 0.0;
        lumat_read_finish(shape.finish, t);
        // Emission does not depend on the client's light, so it is added below.
        float glow = t.emission * LUMAT_GLOW;
        t.emission = 0.0;
        LumatLights lights = lumat_lights(face, is_plant, per_x * level_change.x + per_y * level_change.y, shadow);
        vec3 lit = lumat_shade(t, face, frame * t.normal, to_eye, lights);

        // A palette's tint arrives as the colour of the light, and stays in the glow.
        vec3 light = max(varColor.rgb, 0.002);
        vec3 tint = light / (mix(dayLight, vec3(1.04), clamp(nightRatio, 0.0, 1.0)) * vec3(1, 1, 1.15));
        tint = mix(vec3(1), tint / max(max(tint.r, tint.g), tint.b), smoothstep(0.05, 0.15, level));
        lit += t.albedo * glow * (1.25 - min(level * level, 1.0)) * tint * tint / (light * light);

        // A cell smaller than a pixel would shimmer, so far faces return to the plain art.
        float cells = sqrt(place.footprint.x * place.footprint.y);
        float seen = 1.0 - smoothstep(2.0, 6.0, cells / (1.0 + 2.0 * min(glow, 1.0)));
        base.rgb = mix(base.rgb, sqrt(max(lit, 0.0)), seen);
        lamps = max(lamps, min(glow, 1.0) * seen);  // The client casts no shadow on a lamp's light.
    }
    lumat_client_main(base, lamps);
}
