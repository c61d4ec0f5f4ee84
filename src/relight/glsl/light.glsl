// Works out the lights from what the client knows. All light is relative to what the client would
// have given the flat face, so that the art keeps its colours and the game its moods.
// Squares and square roots stand in for sRGB, and undo one another exactly.

const vec3 LUMAT_FIXED_SUN = vec3(0.48, 0.8, -0.36);  // For a client that does not give its own.
const vec3 LUMAT_SKY_SIDE = vec3(0, 0.8, -0.6);       // Where the light of the sky leans from.
const vec3 LUMAT_LOW_SUN = vec3(1.45, 0.88, 0.32), LUMAT_HIGH_SUN = vec3(1.05, 1, 0.9);
const vec3 LUMAT_MOONLIGHT = vec3(0.75, 0.9, 1.25);
// How these lights differ from the client's, which is white.
const vec3 LUMAT_FIRELIGHT = vec3(0.42, 0.2, -0.07);
const vec3 LUMAT_DAWN_SUN = vec3(0.42, 0.2, -0.14), LUMAT_DAWN_SHADE = vec3(-0.05, -0.02, 0.06);

struct LumatLights {
    vec3 to_sun;  // Or to the moon.
    vec3 to_lamp;
    float sun, lamp;  // Their shares of the face's light. The sky has the rest.
    float sky;        // From 0 under ground to 1 in the open.
    float day;        // From about 0.15 at night to 1.
    vec3 sun_colour;
    vec3 cast_colour;  // What fire and a low sun add to the face's light, as a share of it.
};

float lumat_brightness(vec3 light) {
    return max(max(light.r, light.g), 0.92 * light.b);
}

vec3 lumat_to_sun() {
#if defined(ENABLE_DYNAMIC_SHADOWS) && LUMAT_CLIENT_HAS_SUN
    if (dot(v_LightDirection, v_LightDirection) > 0.5) return -v_LightDirection;
#endif
    return LUMAT_FIXED_SUN;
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
    l.to_sun = lumat_to_sun();
    float lamps = clamp(nightRatio, 0.0, 1.0), day = max(dayLight.g, 0.01);
    float full = mix(day, 1.04, lamps), level = lumat_brightness(varColor.rgb);
    // The client shades each face by its direction alone.
    vec3 shades = is_plant ? vec3(1) : vec3(0.67, normal.y > 0.0 ? 1.0 : 0.45, 0.84);
    // It counts light as a lamp's wherever a lamp reaches, even at noon.
    float natural = smoothstep(0.0, 0.09, 1.0 - lamps) * day * day / (day * day + 0.2 * lamps);
    float reach = level / (full * dot(normal * normal, shades));
    l.sky = natural * smoothstep(0.3, 0.7, reach);
    l.day = day;
    float facing = is_plant ? 1.0 : smoothstep(-0.25, -0.02, dot(normal, l.to_sun));
    l.sun = l.sky * facing * (1.0 - shadow) * smoothstep(-0.05, 0.08, l.to_sun.y);
    l.lamp = 1.0 - l.sky;
    vec3 towards = 9.0 * rise / max(level, 0.02);
    l.to_lamp = towards * inversesqrt(1.0 + dot(towards, towards));

    float low = 1.0 - smoothstep(0.2, 0.45, l.to_sun.y), is_day = smoothstep(0.2, 0.4, day);
    l.sun_colour = mix(LUMAT_MOONLIGHT, mix(LUMAT_HIGH_SUN, LUMAT_LOW_SUN, low), is_day);
    float struck = l.sun * (is_plant ? 0.7 : sqrt(clamp(dot(normal, l.to_sun), 0.0, 1.0)));
    float fire = lamps * max(1.0 - 1.5 * natural, 0.0) * smoothstep(0.15, 0.9, reach);
    l.cast_colour = fire * LUMAT_FIRELIGHT
                  + low * is_day * (struck * LUMAT_DAWN_SUN + (l.sky - l.sun) * LUMAT_DAWN_SHADE);
    return l;
}

// Where the one highlight comes from: the stronger light, lifted off the face if it grazes it.
vec3 lumat_to_highlight(LumatLights l, vec3 face, vec3 to_eye) {
    vec3 to_lamp = l.to_lamp + 0.5 * to_eye + 0.3 * face;
    vec3 to_light = mix(to_lamp, l.to_sun, l.sun / (l.sun + l.lamp + 1e-4));
    return normalize(to_light + face * max(0.15 - dot(to_light, face), 0.0));
}

// What is too bright to show turns white, as it does on film.
vec3 lumat_film(vec3 shine) {
    float peak = lumat_brightness(shine);
    return (shine + 0.03 * peak * min(peak, 4.0)) / (1.0 + 0.7 * peak);
}
