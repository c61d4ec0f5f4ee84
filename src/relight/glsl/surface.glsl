// From a carrier's cell to the texel that is lit: chamfers for steps, and parallax for maps.

const float LUMAT_NODE = 10.0;  // In the client's units.
const float LUMAT_CHAMFER = 0.18;  // How far a chamfer reaches into a cell.
const float LUMAT_STEEPNESS = 55.0;  // Its slope for each node of difference in depth.

// Where a fragment lies on its face.
struct LumatPlace {
    vec2 uv, uv_dx, uv_dy;
    vec2 footprint;  // Of the pixel, in cells.
    vec2 uv_per_node;
    vec3 to_eye;    // In the face's frame.
    vec2 to_light;  // Likewise, and shorter where the light has no one direction.
};

// What a cell says about the fragment.
struct LumatShape {
    vec2 slope;  // The normal leans this way.
    float occlusion;
    vec3 finish;
};

// Each chamfer is averaged over the pixel, so that it thins out with distance and does not shimmer.
LumatShape lumat_steps(LumatCell cell, LumatPlace place) {
    vec2 at = place.uv * cell.count, index = floor(at), inside = at - index;
    vec2 side = step(0.5, inside) * 2.0 - 1.0, gap = 0.5 - abs(inside - 0.5);
    vec2 across = lumat_digit(cell, index + vec2(side.x, 0), vec2(0));
    vec2 down = lumat_digit(cell, index + vec2(0, side.y), vec2(0));
    vec2 drop = vec2(lumat_is_hole(cell, across.y) ? 4.0 : across.x - cell.digits.x,
                     lumat_is_hole(cell, down.y) ? 4.0 : down.x - cell.digits.x);
    drop *= lumat_read_range(cell.digits.yzw) / 15.0 * LUMAT_STEEPNESS;
    drop *= inversesqrt(1.0 + drop * drop);

    vec2 blur = max(place.footprint, 0.02);
    vec2 seen = clamp(2.0 - 1.6 * blur, 0.0, 1.0);
    vec2 covered = min(gap + 0.5 * blur, LUMAT_CHAMFER) - max(gap - 0.5 * blur, -LUMAT_CHAMFER);
    // A step shades its foot, most of all on the side away from the light, and its lip gets more.
    vec2 near = (1.0 - 2.0 * gap) * min(2.0 * gap / blur, 1.0) * drop * seen;
    float shade = dot(min(near, 0.0), 0.24 + 0.4 * side * place.to_light)
                + dot(max(near, 0.0), vec2(0.2));
    return LumatShape(side * drop * seen * max(covered, 0.0) / blur, 1.0 + shade, cell.digits.yzw);
}

#if LUMAT_HAS_MAPS
float lumat_depth_at(LumatCell cell, vec2 at) {
    vec2 found = lumat_digit(cell, floor(at), vec2(0));
    return lumat_is_hole(cell, found.y) ? 1.0 : lumat_read_depth(found.x);
}

// Follows the eye's ray down to the surface: a march, then a bisection.
vec2 lumat_descend(LumatCell cell, vec2 at, vec2 travel) {
    if (cell.kind != LUMAT_MAPS || cell.digits.x == 0.0) travel = vec2(0);
    float above = 0.0, below = travel == vec2(0) ? 0.0 : -1.0;
    float stride = 1.0 / clamp(ceil(1.5 * length(travel)), 2.0, 12.0);
    int halvings = 0;
    do {
        float tried = below < 0.0 ? min(above + stride, 1.0) : 0.5 * (above + below);
        if (tried < lumat_depth_at(cell, at + travel * tried)) above = tried;
        else below = tried;
        if (below >= 0.0) halvings++;
    } while (halvings < 4 && (below < 0.0 || (below - above) * length(travel) > 0.15));
    return at + travel * below;
}

float lumat_shared_digit(LumatCell cell, vec2 index) {
    vec2 found = lumat_digit(cell, index, vec2(1));
    return lumat_is_hole(cell, found.y) ? 0.0 : found.x;
}

LumatShape lumat_maps(LumatCell cell, LumatPlace place, inout vec3 colour) {
    float seen = clamp(1.6 - 0.6 * max(place.footprint.x, place.footprint.y), 0.0, 1.0);
    vec2 at = place.uv * cell.count;
    if (LUMAT_PARALLAX > 0.0) {
        vec2 travel = -place.to_eye.xy / max(place.to_eye.z, 0.35) * place.uv_per_node * cell.count;
        vec2 hit = lumat_descend(cell, at, travel * (LUMAT_DEPTH * LUMAT_PARALLAX * seen));
        vec4 there = LUMAT_SAMPLE_GRAD(fract(hit / cell.count), place.uv_dx, place.uv_dy);
        if (hit != at && !lumat_is_hole(cell, there.a * 255.0 + 0.5)) {
            colour = there.rgb;
            at = hit;
        }
        cell.digits.y = lumat_digit(cell, floor(at), vec2(1, 0)).x;
        cell.digits.z = lumat_digit(cell, floor(at), vec2(0, 1)).x;
    }
    vec2 lean = lumat_read_lean(cell.digits.yz), group = 2.0 * floor(0.5 * at);
    return LumatShape(lean * inversesqrt(max(1.0 - dot(lean, lean), 0.2)) * seen,
                      1.0 - seen * lumat_shared_digit(cell, group + 1.0) / 15.0 * 0.2,
                      vec3(lumat_shared_digit(cell, group),
                           lumat_shared_digit(cell, group + vec2(1, 0)),
                           lumat_shared_digit(cell, group + vec2(0, 1))));
}
#endif
