// Lights a carrier's texel from what the client knows. All light is relative to what the client
// would have given the flat face, so that the art keeps its colours and the game its moods.
// Squares and square roots stand in for sRGB, and undo one another exactly.

const vec3 LUMAT_FIXED_SUN = vec3(0.48, 0.8, -0.36);  // For a client that does not give its own.
const vec3 LUMAT_SKY_SIDE = vec3(0, 0.8, -0.6);       // Where the light of the sky leans from.
const vec3 LUMAT_FIRELIGHT = vec3(0.12, 0, -0.14);    // How a lamp's colour differs from white.
const vec3 LUMAT_LOW_SUN = vec3(1.35, 0.85, 0.45), LUMAT_HIGH_SUN = vec3(1.05, 1, 0.9);
const vec3 LUMAT_MOONLIGHT = vec3(0.75, 0.9, 1.25);

struct LumatLights {
    vec3 to_sun;  // Or to the moon.
    vec3 to_lamp;
    float sun, lamp;  // Their shares of the face's light. The sky has the rest.
    float sky;        // From 0 under ground to 1 in the open.
    float warmth;     // The share that is known to be a lamp's, and no daylight.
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
    vec3 shades = is_plant ? vec3(1) : vec3(0.67, normal.y > 0.0 ? 1.0 : 0.45, 0.84);
    // It counts light as a lamp's wherever a lamp reaches, even at noon.
    float natural = smoothstep(0.0, 0.15, 1.0 - lamps) * day * day / (day * day + 0.2 * lamps);
    l.sky = natural * smoothstep(0.3, 0.7, level / (full * dot(normal * normal, shades)));
    float facing = is_plant ? 1.0 : smoothstep(-0.25, -0.02, dot(normal, l.to_sun));
    l.sun = l.sky * facing * (1.0 - shadow) * smoothstep(-0.05, 0.08, l.to_sun.y);
    l.lamp = 1.0 - l.sky;
    l.warmth = lamps * max(1.0 - 1.5 * natural, 0.0) * min(4.0 * level, 1.0);
    vec3 towards = 9.0 * rise / max(level, 0.02);
    l.to_lamp = towards * inversesqrt(1.0 + dot(towards, towards));
    float high = clamp(2.0 * l.to_sun.y, 0.0, 1.0);
    l.sun_colour = day < 0.25 ? LUMAT_MOONLIGHT : mix(LUMAT_LOW_SUN, LUMAT_HIGH_SUN, high);
    return l;
}

// The surroundings that a texel mirrors, around a mean of 1. Nothing is known of the real ones, so
// there are a sky, a ground and soft bands of light, which slide over metal as the viewer moves.
vec3 lumat_surroundings(vec3 towards, float roughness, LumatLights l) {
    float blur = 0.12 + 2.0 * roughness;
    vec3 sky = LUMAT_SKY_COLOUR + 0.02;
    sky = 0.6 + 0.75 * sky / lumat_brightness(sky);
    vec3 open = mix(vec3(0.85, 0.8, 0.72), sky, clamp(0.5 + 0.5 * towards.y / blur, 0.0, 1.0));
    float band = abs(2.0 * fract(dot(towards, vec3(1.1, 1.3, 0.8))) - 1.0);
    band *= band * (3.0 - 2.0 * band);
    float contrast = max(0.85 - 1.2 * roughness, 0.0);
    return mix(vec3(1), open, l.sky) * (1.0 + (2.0 * band * band - 0.62) * contrast);
}

// The texel's colour, such that the client's own light is still to be multiplied in. `glare` is
// how much of it is reflection.
vec3 lumat_shade(LumatTexel t, vec3 face, vec3 normal, vec3 to_eye, LumatLights l,
                 out float glare) {
    // The art already shows what a matt surface reflects, and adding that again would wash it out.
    bool is_metal = t.metal != 0;
    float gloss = LUMAT_GLOSS * (is_metal ? 1.0 : smoothstep(0.22, 0.75, t.smoothness));
    // The sun is no point, and where a lamp stands is only a guess.
    t.smoothness = min(t.smoothness, mix(0.62, 0.82, l.sky));
    LumatResponse r = lumat_response(t, normal, to_eye);
    // Metal keeps some of the art's colour, as it has so little to mirror.
    float mirrors = min(gloss, 1.0) * (is_metal ? 0.75 : 0.15 + 0.55 * l.sky);
    r.specular = mirrors * (is_metal ? mix(r.specular, t.albedo, 0.5) : r.specular);
    r.diffuse = t.albedo * (is_metal ? vec3(1.0 - mirrors) : 1.0 - r.specular);

    // It is chiefly the lean along the face that counts, so the mean over a tile stays as it was.
    vec3 lean = normal - face * mix(dot(normal, face), 1.0, 0.2);
    vec3 gain = mix(l.sun, l.sky, 0.2) * dot(lean, l.to_sun) * mix(vec3(1), l.sun_colour, 0.5)
              + l.lamp * dot(lean, l.to_lamp) + (0.35 - 0.1 * l.sun) * dot(lean, LUMAT_SKY_SIDE);
    vec3 around = max(1.0 + gain * (0.8 - 0.3 * t.scattering), 0.3);
    // With the whole lean, each slight chamfer would catch another band and look like dirt.
    vec3 towards = reflect(-to_eye, mix(face, normal, 0.3));
    vec3 mirrored = lumat_surroundings(towards, lumat_alpha(t), l) * around;
    vec3 colour = lumat_ambient(t, r, around * around, mirrored);

    // One highlight, from the stronger light. A light that grazes the face is lifted off it.
    vec3 to_lamp = l.to_lamp + 0.5 * to_eye + 0.3 * face;
    vec3 to_light = mix(to_lamp, l.to_sun, l.sun / (l.sun + l.lamp + 1e-4));
    to_light = normalize(to_light + face * max(0.15 - dot(to_light, face), 0.0));
    r.diffuse = vec3(0);
    vec3 shine = lumat_direct(t, r, normal, to_eye, to_light);
    shine *= gloss * (2.0 * l.sun * l.sun_colour + 0.8 * l.lamp);
    // What is too bright to show turns white, as it does on film.
    float peak = lumat_brightness(shine);
    shine = (shine + 0.04 * peak * min(peak, 4.0)) / (1.0 + 0.7 * peak);
    glare = min(r.specular.g + shine.g, 1.0);

    // Leaves let the sun through.
    float behind = max(dot(-to_eye, l.to_sun), 0.0);
    behind *= behind;
    return colour + shine + t.albedo * l.sun_colour * (t.scattering * l.sky * behind * behind * 0.8);
}
