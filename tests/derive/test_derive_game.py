"""Deriving with a scan, painted maps and companions that are already there."""
import json

import numpy as np
import pytest

from art import Derived, centres, fleck_mask, ore, tones, torch
from support.command import lumat
from support.images import colours, load, load_planes, save, solid


def node(*tiles, **fields):
    return {"type": "node", "mod": "m", "tiles": list(tiles), **fields}


def write_scan(folder, items, **fields):
    (folder / "textures").mkdir(parents=True, exist_ok=True)
    (folder / "game.json").write_text(json.dumps(
        {"format": "lumat-game", "version": 1, "media": [{"path": "textures"}], "items": items,
         **fields}))
    return folder / "game.json"


def grey(values):
    return np.dstack([values] * 3 + [np.full_like(values, 255)]).astype(np.uint8)


def test_nodes_give_classes_and_rules_select_them(tmp_path):
    scan = write_scan(tmp_path, {
        "m:a": node("m_a.png", sounds={"footstep": "default_metal_footstep"}),
        "m:b": node("m_b.png", groups={"choppy": 2}),
        "m:a_bench": node("m_a.png", "m_b.png", sounds={"footstep": "default_wood_footstep"}),
        "m:c": node("m_c.png", drawtype="plantlike")})
    derived = Derived(tmp_path, {f"m_{x}": tones(1) for x in "abc"},
                      "m:a f0=0.5\ngroup:choppy glow=0.5\nsound:*wood* depth=0.1\n"
                      "drawtype:plantlike smoothness=1", scan)
    assert [derived.report[f"m_{x}"]["class"] for x in "abc"] == ["metal", "planks", "plant"]
    assert derived.reason("m_a", "class")["fact"] == "sound default_metal_footstep of m:a"
    chosen = {stem: {r["line"] for r in line["reasons"] if r["file"] != "builtin.rules"}
              for stem, line in derived.report.items()}
    assert chosen == {"m_a": {1, 3}, "m_b": {2, 3}, "m_c": {4}}


def test_overlays_get_companions_and_masks_do_not(tmp_path):
    flecks = ore()
    flecks[~fleck_mask()] = 0
    scan = write_scan(tmp_path, {
        "m:ore": node("stone.png^gold_mineral.png", "(stone.png^[mask:shape.png)^dusk.png",
                      paramtype2="color", palette="hues.png")})
    derived = Derived(tmp_path, {"stone": tones(1), "gold_mineral": flecks, "shape": tones(2),
                                 "hues": tones(3), "dusk": solid((0, 0, 0, 90), 16),
                                 "unused": tones(4)}, scan=scan)
    assert sorted(path.name for path in derived.out.iterdir()) == [
        "gold_mineral_n.png", "gold_mineral_s.png", "stone_n.png", "stone_s.png"]
    lumat("bake", "stone.png^gold_mineral.png", "--game", scan, "--derive", "-o", tmp_path / "a")
    lumat("bake", "stone.png^gold_mineral.png", "--game", scan, "--pack", derived.out,
          "-o", tmp_path / "b")
    assert all(map(np.array_equal, load_planes(tmp_path / "a"), load_planes(tmp_path / "b")))
    assert np.array_equal(load(tmp_path / "a_s.png")[..., 1] >= 230, fleck_mask())


@pytest.mark.parametrize("rules", [None, "m:on glow=1"])
def test_a_shared_file_does_not_light_the_unlit_node(tmp_path, rules):
    scan = write_scan(tmp_path, {"m:on": node("lamp.png", "face.png", light_source=12),
                                 "m:off": node("lamp.png")})
    derived = Derived(tmp_path, {"lamp": torch(), "face": torch()}, rules, scan)
    assert (derived["lamp"][1][..., 3] == 255).all()
    assert (derived["face"][1][4:7, 7:9, 3] < 255).all()


def test_a_game_gets_the_rules_shipped_for_it(tmp_path):
    for game, expected in (("minetest_game", "snow"), ("other", "plain"), ("copy", "snow")):
        title = "Minetest Game" if game == "copy" else game
        scan = write_scan(tmp_path / game, {"m:a": node("default_cloud.png")}, game=f"/x/{game}",
                          title=title)
        derived = Derived(tmp_path / game, {"default_cloud": tones(1)}, scan=scan)
        assert derived.report["default_cloud"]["class"] == expected


def test_existing_companions_stay(tmp_path):
    own = solid((100, 128, 255, 255), 16)
    derived = Derived(tmp_path, {"a": tones(1), "a_n": own})
    assert [path.name for path in derived.out.iterdir()] == ["a_s.png"]
    art = tmp_path / "textures"
    for _ in range(2):
        lumat("derive", "--pack", art, "-o", art, "--force")
    assert np.array_equal(load(art / "a_n.png"), own)
    assert sorted(path.name for path in art.iterdir()) == ["a.png", "a_n.png", "a_s.png"]


def test_a_rerun_replaces_its_own_output_but_not_an_edit(tmp_path):
    first = Derived(tmp_path, {"a": tones(1)})
    save(first.out / "a_n.png", solid((1, 2, 3, 4)))
    again = Derived(tmp_path, {}, "a.png smoothness=1")
    assert (again["a"][1][..., 0] == 255).all()
    assert colours(again["a"][0]) == {(1, 2, 3, 4)}
    assert "edited-companion" in again.result.stderr


def test_a_rerun_removes_what_is_no_longer_wanted(tmp_path):
    first = Derived(tmp_path, dict.fromkeys(("bare", "edited", "drawn"), tones(1)))
    save(first.out / "edited_n.png", solid((1, 2, 3, 4)))
    again = Derived(tmp_path, {"drawn_n": solid((100, 128, 255, 255), 16)},
                    "bare,edited class=none")
    assert sorted(path.name for path in again.out.iterdir()) == ["drawn_s.png", "edited_n.png"]
    assert again.result.stderr.count("[stale-companion]") == 5


def test_companions_in_a_source_stay_and_it_says_why(tmp_path):
    art = tmp_path / "art"
    save(art / "a.png", tones(1))
    (tmp_path / "my.rules").write_text("a class=none")
    assert "output-is-source" not in lumat("derive", "--pack", art, "-o", art).stderr
    said = lumat("derive", "--pack", art, "--rules", tmp_path / "my.rules", "-o", art).stderr
    assert "output-is-source" in said and len(list(art.iterdir())) == 3
    said = lumat("derive", "--pack", art, "-o", tmp_path / "none.zip").stderr
    assert "wrote nothing" in said and not (tmp_path / "none.zip").exists()


def test_a_charge_with_no_unlit_node_does_not_glow(tmp_path):
    scan = write_scan(tmp_path, {"tnt:tnt_burning": node("tnt_side.png", light_source=5)})
    derived = Derived(tmp_path, {"tnt_side": solid((255, 30, 30, 255), 16)}, scan=scan)
    assert (derived["tnt_side"][1][..., 3] == 255).all()


def test_the_file_limit_holds_for_rules(tmp_path):
    save(tmp_path / "art/a.png", tones(1))
    (tmp_path / "my.rules").write_text("a glow=1\n" * 1000)
    said = lumat("derive", "--pack", tmp_path / "art", "--rules", tmp_path / "my.rules",
                 "--max-file-bytes", "4K", "-o", tmp_path / "out", code=1).stderr
    assert "my.rules" in said and not (tmp_path / "out").exists()


def test_a_painted_map_supplies_its_channel(tmp_path):
    height = np.where(fleck_mask(), 40, 250)
    art = {"rune": tones(1), "rune_height": grey(height),
           "rune_roughness": grey(np.full((32, 32), 55)), "plain": tones(1),
           "plain_metal": ore(), "lit": ore(), "lit_emissive": grey(255 * fleck_mask())}
    derived = Derived(tmp_path, art)
    normal, specular = derived["rune"]
    assert np.array_equal(centres(normal)[..., 3], height)
    assert normal[3 * 8 + 4, 4 * 8, 0] > 170 and (normal[:16, :, :2] == 128).all()
    assert (specular[..., 0] == 200).all()
    assert colours(specular[..., [1, 2, 3, 3]]) == colours(derived["plain"][1][..., [1, 2, 3, 3]])
    assert np.array_equal(derived["lit"][1][..., 3] < 255, fleck_mask())
    assert derived.reason("rune", "height")["value"] == "painted"
    assert derived["rune_height"] == [None, None]
    # Coloured art is not a map, whatever it is called.
    assert derived.report["plain_metal"]["status"] == "ok"


@pytest.mark.parametrize("broken", ["a.png", "a_height.png"])
def test_an_unreadable_file_fails_only_its_texture(tmp_path, broken):
    save(tmp_path / "textures/a.png", tones(1))
    (tmp_path / "textures" / broken).write_bytes(b"\x89PNG nonsense")
    derived = Derived(tmp_path, {"b": tones(1)}, code=1)
    assert broken in derived.result.stderr
    assert sorted(path.name for path in derived.out.iterdir()) == ["b_n.png", "b_s.png"]


def test_threads_do_not_change_the_bytes(tmp_path):
    for seed in range(40):
        save(tmp_path / f"art/stone_{seed}.png", tones(seed))
    for jobs in (1, 4):
        lumat("derive", "--pack", tmp_path / "art", "-j", jobs, "-o", tmp_path / f"{jobs}.zip")
    assert (tmp_path / "1.zip").read_bytes() == (tmp_path / "4.zip").read_bytes()


def test_the_memory_limit_holds(tmp_path):
    save(tmp_path / "art/a.png", tones(1))
    said = lumat("derive", "--pack", tmp_path / "art", "--max-memory", "20K",
                 "-o", tmp_path / "out", code=1).stderr
    assert "memory limit" in said
