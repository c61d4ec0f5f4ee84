// Shades a texel under those lights, with the model in lumat.glsl.

// The surroundings that a texel mirrors, around a mean of 1. Nothing is known of the real ones, so
// there are a sky, a ground and soft bands of light, which slide over metal as the viewer moves.
vec3 lumat_surroundings(vec3 towards, float roughness, LumatLights l) {
    float blur = 0.12 + 2.0 * roughness;
    vec3 sky = LUMAT_SKY_COLOUR + 0.02;
    sky = 0.6 + 0.75 * sky / lumat_brightness(sky);
    vec3 open = mix(vec3(0.85, 0.8, 0.72), sky, clamp(0.5 + 0.5 * towards.y / blur, 0.0, 1.0));
    float band = abs(2.0 * fract(dot(towards, vec3(1.1, 1.3, 0.8))) - 1.0);
    band *= band * (3.0 - 2.0 * band);
    float contrast = max(1.0 - 1.2 * roughness, 0.0);
    return mix(vec3(1), open, l.sky) * (1.0 + (2.0 * band * band - 0.5) * contrast);
}

// The texel's colour, such that the client's own light is still to be multiplied in. `glare` is
// how much of it is reflection.
vec3 lumat_shade(LumatTexel t, vec3 face, vec3 normal, vec3 bulge, vec3 to_eye, LumatLights l,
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
    vec3 towards = reflect(-to_eye, normalize(mix(face, normal, 0.3) + bulge));
    vec3 mirrored = lumat_surroundings(towards, lumat_alpha(t), l) * around;
    // Metal's darker reflections are of itself, so gold deepens to amber and not to olive.
    vec3 hue = t.f0 / max(max(t.f0.r, t.f0.g), max(t.f0.b, 0.01));
    mirrored *= mix(hue * hue * hue, vec3(1), min(mirrored.g, 1.0));
    vec3 colour = lumat_ambient(t, r, around * around, mirrored);

    r.diffuse = vec3(0);
    vec3 shine = lumat_direct(t, r, normal, to_eye, lumat_to_highlight(l, face, to_eye));
    shine = lumat_film(shine * gloss * (2.0 * l.sun * l.sun_colour + l.lamp * (is_metal ? 1.6 : 0.5)));
    glare = min(r.specular.g + shine.g, 1.0);

    // Leaves let the sun through.
    float behind = max(dot(-to_eye, l.to_sun), 0.0);
    behind *= behind;
    return colour + shine + t.albedo * l.sun_colour * (t.scattering * l.sky * behind * behind * 0.8);
}
