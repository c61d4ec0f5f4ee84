// Puts the parts together, and hands the result to the client's own main().

#if __VERSION__ < 130
#define LUMAT_VIEW gl_ModelViewMatrix
#else
#define LUMAT_VIEW mWorldView
#if !LUMAT_CLIENT_DECLARES_VIEW
uniform mat4 mWorldView;
#endif
#endif

// Relights `base`, and gives how much of it is its own light.
float lumat_relight(inout vec4 base, LumatCell cell, LumatPlace place, vec3 to_eye, mat3 frame,
                    LumatLights lights) {
    vec3 colour = base.rgb;
    LumatShape shape = lumat_steps(cell, place);
#if LUMAT_HAS_MAPS
    if (cell.kind == LUMAT_MAPS) shape = lumat_maps(cell, place, colour);
#endif
    LumatTexel t = lumat_texel(vec4(colour, base.a), shape.finish);
    t.normal = vec3(shape.slope * LUMAT_RELIEF, 1);
    t.occlusion = max(1.0 + (shape.occlusion - 1.0) * LUMAT_RELIEF, 0.3);
    t.occlusion *= t.occlusion;
    // Emission does not depend on the client's light, so it is added below.
    float glow = t.emission * LUMAT_GLOW, glare;
    t.emission = 0.0;
    // Reflections see each tile as slightly domed, or a flat face would mirror one colour.
    vec3 bulge = frame * vec3(0.22 * (fract(place.uv) - 0.5), 0);
    vec3 lit = lumat_shade(t, frame[2], normalize(frame * t.normal), bulge, to_eye, lights, glare);

    // A palette's tint arrives as the colour of the light, and stays in the glow.
    vec3 light = max(varColor.rgb, 0.002);
    float level = lumat_brightness(light);
    vec3 untinted = mix(dayLight, vec3(1.04), clamp(nightRatio, 0.0, 1.0)) * vec3(1, 1, 1.15);
    vec3 tint = light / (untinted + 0.001);
    tint /= max(max(tint.r, tint.g), tint.b);
    tint = mix(vec3(1), tint, clamp(10.0 * level - 0.5, 0.0, 1.0)) / light;
    lit += t.albedo * glow * (1.25 - min(level * level, 1.0)) * tint * tint;

    // A cell smaller than a pixel would shimmer, so far faces return to the plain art.
    float cells = sqrt(place.footprint.x * place.footprint.y);
    float seen = clamp(1.5 - 0.25 * cells / (1.0 + 2.0 * min(glow, 1.0)), 0.0, 1.0);
    base.rgb = mix(base.rgb, sqrt(max(lit, 0.0)), seen);
    // Blue art takes only the brightness of a warm light, or diamond would turn green.
    vec3 cast_colour = mix(lights.cast_colour, lights.cast_colour.ggg,
                           clamp(3.0 * (colour.b - colour.r), 0.0, 1.0));
    base.rgb *= max(1.0 + cast_colour * (LUMAT_WARMTH * max(1.0 - 2.0 * glow, 0.0)), 0.0);
    // Glass and ice hide what is behind them where they shine.
    if (base.a > 0.5) base.a = mix(base.a, 1.0, glare * seen);
    return min(glow, 1.0) * seen;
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
        float per_area = inversesqrt(max(dot(across, across), 1e-36));
        across *= per_area;
        // These turn a change across the screen into one along the face.
        vec3 per_x = cross(position_dy, across) * per_area;
        vec3 per_y = cross(across, position_dx) * per_area;
        vec3 u = per_x * place.uv_dx.x + per_y * place.uv_dy.x;
        vec3 v = per_x * place.uv_dx.y + per_y * place.uv_dy.y;
        // Plants have no normal, and both sides of a face may be drawn.
        vec3 face = abs(dot(vNormal, across)) < 0.5 ? across : normalize(vNormal);
        face *= dot(face, across) * dot(across, to_eye) < 0.0 ? -1.0 : 1.0;
        place.uv_per_node = sqrt(vec2(dot(u, u), dot(v, v)) + 1e-12);
        mat3 frame = mat3(u / place.uv_per_node.x, v / place.uv_per_node.y, face);

        vec3 rise = per_x * level_change.x + per_y * level_change.y;
        LumatLights lights = lumat_lights(face, dot(vNormal, vNormal) < 0.25, rise, shadow);
        place.footprint = (abs(place.uv_dx) + abs(place.uv_dy)) * cell.count;
        place.to_eye = to_eye * frame;
        place.to_light = ((lights.sun * lights.to_sun + lights.lamp * lights.to_lamp) * frame).xy;
#ifdef LUMAT_RIPPLES
        if (lumat_is_water(cell, face))
            lumat_relight_water(base, cell, face, to_eye, position_dx, position_dy, lights);
        else
#endif
        // The client casts no shadow on a lamp's light, so a glow is passed off as one.
        lamps = max(lamps, lumat_relight(base, cell, place, to_eye, frame, lights));
    }
    lumat_client_main(base, lamps);
}
