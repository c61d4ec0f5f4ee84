"""Importing or repairing into a folder that has files already."""
import pytest

from support.command import json_lines, lumat
from support.images import solid
from support.packs import FLAT, GREY, codes, contents, write_pack

PACK = {"default_a.png": solid(GREY), "default_a_n.png": solid(FLAT)}


def run(tmp_path, files, *options, command=("import", "--from", "labpbr")):
    return json_lines(lumat(*command, write_pack(tmp_path / "in", files), "-o", tmp_path / "out",
                            "--json", *options))


@pytest.mark.parametrize("command", [["import"], ["check", "--fix"]])
@pytest.mark.parametrize("name, line", [("override.txt", "a:b all {}.png"),
                                        ("texture_pack.conf", "title = {}")])
def test_line_that_prevails_is_shown(tmp_path, command, name, line):
    for word, expected in ("old", 0), ("old", 0), ("new", 1):
        lines = run(tmp_path, {**PACK, name: line.format(word)}, command=command)
        kept = [found["message"] for found in lines if found["code"] == "kept-line"]
        assert len(kept) == expected
    assert line.format("old") in kept[0] and line.format("new") in kept[0]


def test_mod_keeps_its_old_dependencies_and_only_its_name_is_remarked(tmp_path):
    write_pack(tmp_path / "out", {"depends.txt": "wool\r\ntnt?\r\n\r\nbeds",
                                  "mod.conf": "name = own\ntitle = Mine\n"})
    lines = run(tmp_path, PACK, "--mod", "m")
    conf = (tmp_path / "out/mod.conf").read_text().splitlines()
    assert {"depends = wool, beds", "optional_depends = tnt, default"} <= set(conf)
    kept = [line["message"] for line in lines if line["code"] == "kept-line"]
    assert len(kept) == 1 and "name = own" in kept[0]


def test_screenshot_and_licence_that_differ_are_said(tmp_path):
    for _ in range(2):
        lines = run(tmp_path, {**PACK, "screenshot.png": solid(GREY), "LICENSE": "A"})
        assert codes(lines) == {"summary"}
    lines = run(tmp_path, {"screenshot.png": solid(FLAT), "LICENSE": "B"})
    assert {line["file"]: line["code"] for line in lines[:-1]} == {
        "screenshot.png": "not-imported", "LICENSE": "credit-numbered"}


def test_declaration_is_carried_while_it_stays_true(tmp_path):
    lumat("declare", write_pack(tmp_path / "in", PACK))
    declaration = next((tmp_path / "in").glob("*.gltf"))
    assert "not-imported" in codes(run(tmp_path, {}, "--size", 8))
    assert declaration.name not in contents(tmp_path / "out")
    run(tmp_path, {})
    assert contents(tmp_path / "out")[declaration.name] == declaration.read_bytes()


def test_repair_warns_of_a_companion_that_the_pack_has_lost(tmp_path):
    assert "stale-companion" not in codes(run(tmp_path, PACK, command=["check", "--fix"]))
    (tmp_path / "in/default_a_n.png").unlink()
    assert "stale-companion" in codes(run(tmp_path, {}, command=["check", "--fix"]))


def test_names_table_is_held_to_the_limit_on_files(tmp_path):
    write_pack(tmp_path, {"in/a.png": solid(GREY), "names.csv": "a.png,b.png\n" * 100})
    result = lumat("import", "in", "--names", "names.csv", "--max-file-bytes", "1K", "-o", "out",
                   cwd=tmp_path, code=1)
    assert "names.csv" in result.stderr
