"""A small game whose nodes make lighting easy to measure, and a scene of them."""
import numpy as np

from stage import box
from support.images import noise, save, solid

GREY, RED, GOLD = (140, 140, 140, 255), (150, 50, 35, 255), (200, 160, 50, 255)
MATT = solid((0, 10, 0, 255))

NODES = """
local function node(name, tile, more)
    local definition = {tiles = {tile}, paramtype = "light", sunlight_propagates = true}
    for key, value in pairs(more or {}) do definition[key] = value end
    minetest.register_node("t:" .. name, definition)
end
for _, name in ipairs({"inverted", "stone", "brick", "gold", "ember", "unmarked", "well"}) do
    node(name, name .. ".png")
end
node("bump", "bump.png", {paramtype2 = "facedir"})
node("wall", "bump.png", {paramtype = "none", sunlight_propagates = false})
node("roof", "unmarked.png")
node("lamp", "unmarked.png", {light_source = 13})
node("animated", {name = "strip.png", animation = {type = "vertical_frames", length = 0.5}})
node("tinted", "bump.png", {paramtype2 = "color", palette = "palette.png"})
node("nodebox", "bump.png", {drawtype = "nodebox", use_texture_alpha = "opaque",
    node_box = {type = "fixed", fixed = {-0.48, -0.48, -0.48, 0.48, 0.48, 0.48}}})
node("cutout", "cutout.png", {drawtype = "glasslike", use_texture_alpha = "clip"})
node("odd", "odd.png")
node("water", {name = "water.png", animation = {type = "vertical_frames", length = 0.5}},
    {drawtype = "glasslike", use_texture_alpha = "blend"})
node("liquid", "bump.png", {drawtype = "liquid", use_texture_alpha = "opaque",
    special_tiles = {"bump.png", "bump.png"}, liquid_alternative_source = "t:liquid"})
node("lake", "lake.png", {drawtype = "liquid", use_texture_alpha = "blend",
    special_tiles = {"lake.png", "lake.png"}, liquid_alternative_source = "t:lake"})
"""
RULES = "unmarked.png class=none\nstone.png class=stone depth=0.08 relief=steps\n"

# Rows of three, each seen whole from a corner.
ROWS = {
    "kinds": [("water", 0), ("cutout", 0), ("odd", 0)],
    "turned": [("bump", 0), ("bump", 7), ("bump", 14)],
    "special": [("animated", 0), ("tinted", 0), ("nodebox", 0)],
    "others": [("inverted", 0), ("stone", 0), ("liquid", 0)],
    "colours": [("brick", 0), ("gold", 0), ("unmarked", 0)],
    "night": [("ember", 0), ("well", 0), ("brick", 0)]}
# The floors lie behind whoever looks at a row, and the restless lake behind every view but its own.
GOLD_FLOOR = np.array((40, 0, -40))
SHADED_GOLD_FLOOR = np.array((0, 0, -40))
LAKE = np.array((-40, 0, -40))
CAVE = np.array((40, -40, -40))
REACH = 48


def places(row):
    """Where its nodes are. The rows are far enough apart not to be seen together."""
    index = list(ROWS).index(row)
    centre = np.array((index % 3 * 30 - 30, 8, index // 3 * 30 - 15))
    return [centre + step * np.array((2, 0, 2)) for step in (-1, 0, 1)]


def cone(side, green=1):
    """The _n of a bump: it leans away from the middle."""
    y, x = (np.mgrid[:side, :side] + 0.5) / side - 0.5
    lean = np.stack([x, y * green], 2) / np.maximum(np.hypot(x, y), 1e-6)[..., None] * 0.55
    return np.dstack([np.rint(127.5 + 127.5 * lean), np.full((side, side, 2), 255)])


def make_game(folder):
    mod = folder / "mods/t"
    stone = solid((100, 100, 100, 255), 16)
    stone[4:12, 4:12] = GREY
    cutout = solid(GREY, 8)
    cutout[[0, 0, -1, -1], [0, -1, 0, -1], 3] = 0
    well, pit = solid(GREY, 16), solid((128, 128, 255, 1), 16)
    well[7:9, 7:9], pit[0, 0, 3] = RED, 255
    brick = (solid(RED, 16) + (noise(1, 16)[..., :1] % 24) * np.uint8([1, 1, 1, 0]))
    for name, planes in {
            "bump": (solid(GREY, 8), cone(16), MATT),
            "inverted": (solid(GREY, 8), cone(16, -1), MATT),
            "strip": (solid(GREY, 8, 24), np.vstack([cone(16)] * 3), solid(MATT[0, 0], 8, 24)),
            "water": (solid(GREY[:3] + (200,), 8, 16), np.vstack([cone(16)] * 2), MATT),
            "cutout": (cutout, cone(16), MATT),
            "odd": (solid(GREY, 12), cone(24), MATT),
            "stone": (stone,),
            "brick": (brick,),
            "gold": (solid(GOLD, 16), solid((128, 128, 255, 255)), solid((200, 231, 0, 255))),
            "ember": (solid(RED, 16), solid((128, 128, 255, 255)), solid((0, 10, 0, 254))),
            "lake": (solid((30, 70, 160, 200), 16), solid((128, 128, 255, 255)),
                     solid((242, 5, 0, 255))),
            "well": (well, pit, MATT),
            "unmarked": (solid(GREY, 64) + noise(2, 64) % 4 * np.uint8([1, 1, 1, 0]),),
            "palette": (solid((120, 255, 120, 255)),)}.items():
        for suffix, pixels in zip(("", "_n", "_s"), planes):
            save(mod / f"textures/{name}{suffix}.png", pixels)
    (mod / "init.lua").write_text(NODES)
    (mod / "mod.conf").write_text("name = t\n")
    (folder / "game.conf").write_text("title = Proving ground\n")
    return folder


def boxes():
    def around(node, centre, low, high):
        return box(node, centre + low, centre + high)

    return [box(f"t:{name}", place, param2=param2)
            for row, nodes in ROWS.items() for (name, param2), place in zip(nodes, places(row))] + [
        around("t:gold", GOLD_FLOOR, (-5, 0, -5), (5, 0, 5)),
        around("t:gold", SHADED_GOLD_FLOOR, (-5, 0, -5), (5, 0, 5)),
        around("t:roof", SHADED_GOLD_FLOOR, (-3, 4, -5), (9, 4, 5)),
        around("t:lake", LAKE, (-5, 0, -5), (5, 0, 5)),
        around("t:wall", CAVE, (-5, -1, -5), (5, 4, 5)),
        around("air", CAVE, (-4, 0, -4), (4, 3, 4)),
        around("t:lamp", CAVE, (0, 0, 0), (0, 0, 0))]
