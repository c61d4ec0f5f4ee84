"""Advice on expressions that Luanti reads otherwise than their writer meant."""
import pytest

from support.command import json_lines, lumat
from support.images import save, solid


@pytest.fixture
def advice(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.png", solid((9, 9, 9, 255)))

    def run(text, code, command="explain"):
        output = ["-o", tmp_path / "out/x"] if command == "bake" else []
        result = lumat(command, text, "--pack", tmp_path, "--json", *output, code=None)
        return [d for d in json_lines(result)[0]["diagnostics"] if code in (None, d["code"])]
    return run


@pytest.mark.parametrize("entry, escaped", [
    ("(a.png^[colorize:red:90)", r"(a.png\^[colorize\:red\:90)"),
    ("a.png^[transformR90", r"a.png\^[transformR90"),
    ("a.png^b.png", r"a.png\^b.png"),
    ("a.png^[colorize:red:90^b.png", r"a.png\^[colorize\:red\:90\^b.png"),
    (r"a.png\^[multiply:red", r"a.png\^[multiply\:red"),
    ("[fill:2x2:red", r"[fill\:2x2\:red"),
    ("([combine:2x2:0,0=a.png)", r"([combine\:2x2\:0,0=a.png)"),
])
def test_an_entry_is_given_with_its_escapes(advice, entry, escaped):
    for command in ("explain", "bake"):
        found = advice(f"[combine:8x4:0,0={entry}:4,0=b.png", "unescaped-entry", command)
        assert [d["suggestion"] for d in found] == [escaped]
    assert advice(f"[combine:8x4:0,0={escaped}:4,0=b.png", None) == []


def test_the_last_entry_is_advised_on_its_colons(advice):
    found, = advice("[combine:4x4:0,0=a.png:-1,2=[fill:2x2:red^[brighten", "unescaped-entry")
    assert found["suggestion"] == r"[fill\:2x2\:red"


@pytest.mark.parametrize("text", [
    "[combine:4x4:0,0=a.png^[colorize:red:90", "[combine:4x4:0,0=(a.png^b.png):2,0=a.png:",
    "[combine:4x4:0,0=a.png^[combine:4x4:2,2=b.png",
    "[combine:4x4:0,0=a.png^([combine:4x4:2,2=b.png)",
    "[combine:4x4", "[combine:4x4:0,0=a.png^[fill:1x1:1,1:red"])
def test_a_sound_combine_gets_no_advice(advice, text):
    assert advice(text, None) == []


@pytest.mark.parametrize("text, count", [
    ("a.png^[resize:8x8^(b.png)", 1), ("a.png^(b.png^[resize:8x8)", 1),
    ("a.png^[resize:8x8^[combine:2x2:0,0=b.png", 1), ("a.png^[resize:8x4^(b.png)", 0)])
def test_a_layer_left_at_a_smaller_scale_is_explained(advice, text, count):
    assert len(advice(text, "partial-layer")) == count
    assert advice(text, None, "bake") == []
