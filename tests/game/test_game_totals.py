"""check --game on what can be seen, on packs' art and on models. No server is needed."""
import json

import pytest

from games import node, write, write_scan
from support.command import json_lines, lumat
from support.images import save, solid

GREY, FLAT = (90, 90, 90, 255), (128, 128, 255, 255)


@pytest.fixture
def folder(tmp_path):
    for name in ("a", "b", "c"):
        save(tmp_path / f"textures/{name}.png", solid(GREY))
    save(tmp_path / "textures/clear.png", solid((0, 0, 0, 0)))
    (tmp_path / "pack").mkdir()
    return tmp_path


def check(folder, items, finding, **fields):
    result = lumat("check", "--game", write_scan(folder, items, **fields), "--json",
                   "--pack", folder / "pack")
    return [line for line in json_lines(result) if line["code"] == finding]


def test_the_totals_come_last(folder):
    save(folder / "pack/a.png", solid(GREY))
    save(folder / "pack/b_n.png", solid(FLAT))
    items = {"m:a": node("a.png"), "m:b": node("b.png"), "m:both": node("a.png^b.png"),
             "m:tool": {"type": "tool", "inventory_image": "c.png^clear.png"}}
    totals, = check(folder, items, "totals")
    assert totals["textures"] == {"count": 3, "with_art": 1, "with_normal": 1, "with_specular": 0}
    assert totals["nodes"] == {"count": 3, "with_art": 1, "with_normal": 2, "with_specular": 0}
    assert check(folder, items, "coverage")[0]["with_art"] == 1
    assert lumat("check", folder / "pack", "--game", folder / "game.json").stderr.endswith(
        "3 textures: a pack's art on 1 (33%), _n on 1 (33%), _s on 0 (0%)\n"
        "3 nodes: a pack's art on 1 (33%), _n on 2 (66%), _s on 0 (0%)\n")


@pytest.mark.parametrize("definition, wanted", [
    (node("clear.png", use_texture_alpha="clip"), []),
    (node("clear.png", use_texture_alpha="opaque"), ["clear.png"]),
    (node("a.png^[opacity:0", use_texture_alpha="blend"), []),
    (node("a.png^clear.png", overlay_tiles=["clear.png"]), ["a.png"]),
    (node("a.png", "b.png", drawtype="glasslike"), ["a.png"]),
    (node("a.png", "b.png", drawtype="nodebox"), ["a.png", "b.png"])])
def test_only_what_can_be_seen_wants_companions(folder, definition, wanted):
    assert [line["file"] for line in check(folder, {"m:n": definition}, "missing-companion")] == (
        wanted)


def test_a_layer_under_an_enlarged_base_is_a_warning(folder):
    items = {"m:n": node("a.png^(b.png^[multiply:red)")}
    assert check(folder, items, "partial-layer") == []
    save(folder / "pack/a.png", solid(GREY, 8))
    found, = check(folder, items, "partial-layer")
    assert found["severity"] == "warning" and "[resize:8x8" in found["message"] and found["advice"]
    assert check(folder, items, "ignored") == []


def test_a_missing_model_is_named_with_its_node(folder):
    write(folder / "textures/good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    items = {f"m:{name}": node("a.png", drawtype="mesh", mesh=f"{name}.obj")
             for name in ("good", "gone")}
    found, = check(folder, items, "bad-mesh", shapes=True)
    assert (found["node"], found["file"], found["severity"]) == ("m:gone", "gone.obj", "warning")


@pytest.mark.parametrize("text, changed, words", [
    ("old:n top b.png", {"top"}, None),
    ("old:n top,inventory b.png", {"top"}, "write m:n"),
    ("m:n top,align_world=0 b.png", {"top"}, None),
    ("\ufeffm:n top b.png\nm:n bottom b.png", {"bottom"}, "line 1 does nothing"),
    ("\ufeff\nm:n top\nm:n bottom b.png", {"bottom"}, "line 2 is not")])
def test_override_txt_as_the_engine_reads_it(folder, text, changed, words):
    write(folder / "pack/override.txt", text)
    items = {"m:n": node("a.png", inventory_image="a.png")}
    found = check(folder, items, "bad-override", aliases={"old:n": "m:n"})
    assert [words in line["message"] for line in found] == ([True] if words else [])
    lumat("bake", "--game", folder / "game.json", "--pack", folder / "pack", "-o", folder / "out")
    index = json.loads((folder / "out/index.json").read_text())
    assert {slot for slot, files in index["nodes"]["m:n"].items()
            if files == index["expressions"]["b.png"]} == changed
