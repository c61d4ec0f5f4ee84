"""`lumat declare`, its use in export, and the schemas of the extensions."""
import json
import shutil

import jsonschema
import pytest

from support.command import ROOT, lumat
from support.gltf import COMPANIONS, LABPBR, RMO, RMO_TEXTURE, Model, write_model
from support.images import noise, save, solid

COAT = {"KHR_materials_clearcoat": {"clearcoatFactor": 0.5}}

# As spec/gltf.md describes the Oxygen Engine's extension.
RMO_SCHEMA = {
    "type": "object", "additionalProperties": False,
    "properties": {"extensions": {"type": "object"}, "extras": {}, RMO_TEXTURE: {
        "type": "object", "additionalProperties": False,
        "properties": {"index": {"type": "integer", "minimum": 0}}}}}


def schema(name):
    return json.loads((ROOT / "spec/schemas" / f"{name}.schema.json").read_text())


@pytest.fixture
def mod(tmp_path):
    folder = tmp_path / "mymod/textures"
    for name, size in {"a": 2, "a_n": 4, "a_s": 1, "b": 2, "c": 2, "c_s": 2}.items():
        save(folder / f"{name}.png", noise(size, size, 2 * size))
    return folder


def test_companions_and_sizes_are_listed(mod):
    lumat("declare", mod.parent)
    model = Model(mod / "mymod.materials.gltf")
    assert set(model.root) == {"asset", "materials", "extensionsUsed"}
    assert {m["name"]: m["extensions"][COMPANIONS] for m in model.materials} == {
        "a.png": {"normal": {"width": 4, "height": 8}, "specular": {"width": 1, "height": 2}},
        "b.png": {}, "c.png": {"specular": {"width": 2, "height": 4}}}
    lumat("declare", mod)
    assert model.path.read_bytes() == model.text and len(list(mod.glob("*.gltf"))) == 1


def test_an_update_keeps_what_people_wrote(mod):
    path = write_model(mod / "mine.materials.gltf", [
        {"name": "b.png", "extras": {"by": "me"},
         "extensions": {**COAT, COMPANIONS: {"normal": {"width": 9, "height": 9}}}},
        {"name": "gone.png", "extensions": {COMPANIONS: {}}},
        {"name": "lost.png", "extensions": COAT}])
    assert "there is no albedo lost.png" in lumat("declare", mod.parent).stderr
    model = Model(path)
    assert [m["name"] for m in model.materials] == ["b.png", "lost.png", "a.png", "c.png"]
    assert model.materials[0] == {"name": "b.png", "extras": {"by": "me"},
                                  "extensions": {**COAT, COMPANIONS: {}}}
    assert set(model.root["extensionsUsed"]) == {*COAT, COMPANIONS}


def test_a_broken_declaration_is_not_replaced(mod):
    (mod / "x.materials.gltf").write_text('{"asset": ')
    assert "not valid JSON" in lumat("declare", mod, code=1).stderr
    assert (mod / "x.materials.gltf").read_text() == '{"asset": '
    assert "bad-declaration" in lumat("export", "a.png", "-o", "../x.glb", cwd=mod).stderr


@pytest.mark.parametrize("material, message", [
    ('"extensions": [{"KHR_materials_ior": {}}]', "materials[0].extensions: must be a JSON object"),
    ('"extensions": {"KHR_materials_ior": {}}, "extensions": {}', "the same key twice"),
    ('"extensions": {"KHR_materials_ior": {}}, "extensions": {},', "the same key twice"),
    (f'"extensions": {json.dumps({COMPANIONS: {"normal": COAT}})}', "which belongs beside"),
    ('/* glass: 1.5 */ "extensions": {}', "a comment")])
def test_an_update_that_would_lose_something_is_refused(mod, material, message):
    text = '{"asset": {"version": "2.0"}, "materials": [{"name": "b.png", %s}]}' % material
    (mod / "x.materials.gltf").write_text(text)
    assert message in lumat("declare", mod, code=1).stderr
    assert (mod / "x.materials.gltf").read_text() == text


def test_a_trailing_comma_is_mended(mod):
    path = mod / "x.materials.gltf"
    path.write_text('{"asset": {"version": "2.0"}, "extras": "a://b",}')
    lumat("declare", mod)
    assert json.loads(path.read_text())["extras"] == "a://b"


def test_a_misplaced_extension_outlives_its_texture(mod):
    entry = {"name": "gone.png", "extensions": {COMPANIONS: COAT}}
    path = write_model(mod / "x.materials.gltf", [entry])
    lumat("declare", mod)
    assert Model(path).materials[0] == entry


@pytest.mark.parametrize("second, message", [
    ({"name": "b"}, "materials[0] is for the same texture"), ({}, "it has no name")])
def test_an_entry_that_nothing_reads_is_reported(mod, second, message):
    write_model(mod / "x.materials.gltf", [{"name": "b.png"}, {**second, "extensions": COAT}])
    assert message in lumat("declare", mod).stderr


def test_a_zip_needs_an_output(mod, tmp_path):
    archive = shutil.make_archive(tmp_path / "pack", "zip", mod)
    lumat("declare", archive, code=2)
    lumat("declare", archive, "-o", tmp_path / "pack.materials.gltf")
    assert len(Model(tmp_path / "pack.materials.gltf").materials) == 3


def test_an_expression_takes_the_declaration_of_its_first_file(mod, tmp_path):
    write_model(mod / "x.materials.gltf", [{"name": "a.png", "extensions": COAT}])
    coated = {"a.png^b.png": True, "b.png^a.png": False, "[combine:2x4:0,0=a.png": True,
              "[fill:2x4:red^[mask:b.png^a.png": True, "[fill:2x4:red^[mask:a.png": False}
    lumat("export", *coated, "--pack", mod, "-o", tmp_path / "x.glb")
    assert {m["name"]: COAT.items() <= m["extensions"].items()
            for m in Model(tmp_path / "x.glb").materials} == coated


def test_a_declaration_does_not_dress_a_higher_tier(mod, tmp_path):
    write_model(mod / "x.materials.gltf", [{"name": n, "extensions": COAT} for n in ("a", "b")])
    save(tmp_path / "top/a.png", solid((1, 2, 3, 255)))
    lumat("export", "a.png", "b.png", "--pack", "top", "--media", mod, "-o", "x.glb", cwd=tmp_path)
    assert [COAT.items() <= m["extensions"].items()
            for m in Model(tmp_path / "x.glb").materials] == [False, True]


def test_what_is_written_fits_the_schemas(mod, tmp_path):
    lumat("declare", mod)
    lumat("export", "--all", "--pack", mod, "--packing", "both", "-o", tmp_path / "x.glb")
    schemas = {LABPBR: schema(LABPBR), COMPANIONS: schema(COMPANIONS), RMO: RMO_SCHEMA}
    seen = set()
    for path in (tmp_path / "x.glb", mod / "mymod.materials.gltf"):
        for material in Model(path).materials:
            for name in schemas.keys() & material["extensions"].keys():
                jsonschema.validate(material["extensions"][name], schemas[name])
                seen.add(name)
    assert seen == set(schemas)


@pytest.mark.parametrize("name, value", [
    (COMPANIONS, {"normal": {"width": 4}}), (COMPANIONS, {"specular": {"width": 0, "height": 1}}),
    (LABPBR, {}), (LABPBR, {"albedo": {"width": 1, "height": 1},
                            "normal": {"width": 1, "height": 1, "kept": [1, 2, 256]}})])
def test_the_schemas_refuse_what_is_wrong(name, value):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(value, schema(name))


@pytest.mark.parametrize("name, slip, message", [
    ("transmission", {"transmissionFactor": 90}, "must be a number from 0 to 1"),
    ("transmission", {"transmission": 0.9}, "only transmissionFactor, transmissionTexture"),
    ("transmission", {"transmissionTexture": "a.png"}, "must be an object with an index"),
    ("ior", {"ior": "1.5"}, "must be a number from 1"),
    ("ior", {"ior": 0.5}, "must be a number from 1"),
    ("sheen", {"sheenColorFactor": [255, 0, 0]}, "three numbers from 0 to 1"),
    ("sheen", {"sheenColorFactor": [1, 0, 0, 1]}, "three numbers from 0 to 1"),
    ("anisotropy", {"anisotropyRotation": None}, "must be a number")])
def test_a_slip_is_reported_kept_and_not_passed_on(mod, tmp_path, name, slip, message):
    name = f"KHR_materials_{name}"
    path = write_model(mod / "x.materials.gltf",
                       [{"name": "b.png", "extensions": {name: slip, **COAT}}])
    model = shutil.copy(path, tmp_path / "in.gltf")
    assert message in lumat("declare", mod).stderr
    assert Model(path).materials[0]["extensions"][name] == slip
    assert message in lumat("export", "b.png", "-o", tmp_path / "x.glb", cwd=mod).stderr
    assert message in lumat("import", model, "-o", tmp_path / "out").stderr
    for written in ("x.glb", "out/in.materials.gltf"):
        got = Model(tmp_path / written).materials[0]["extensions"]
        assert not got.get(name) and COAT.items() <= got.items()
        assert "KHR_materials_specular" not in got


@pytest.mark.parametrize("slip, message", [
    ({"extensions": {"KHR_materials_transmision": {}}}, "did you mean KHR_materials_transmission"),
    ({"extensions": {"KHR_materials_iridescence": {}}}, "a declaration cannot hold it"),
    ({"extension": COAT}, "did you mean extensions?"),
    ({"extensions": {COMPANIONS: COAT}}, 'must be inside "extensions"'),
    ({"extensions": {"KHR_materials_ior": 1.5}}, "must be an object"),
    ({"alphaMode": "BLEND"}, "come from its textures"),
    (COAT, 'must be inside "extensions"')])
def test_a_misspelt_or_misplaced_extension_is_reported(mod, tmp_path, slip, message):
    write_model(mod / "x.materials.gltf", [{"name": "b.png", **slip}])
    assert message in lumat("declare", mod).stderr
    assert message in lumat("export", "b.png", "-o", tmp_path / "x.glb", cwd=mod).stderr


@pytest.mark.parametrize("slip", [COAT, {"extensions": COAT},
                                  {"Materials": [{"name": "b.png", "extensions": COAT}]}])
def test_an_extension_outside_the_materials_is_reported(mod, slip):
    write_model(mod / "x.materials.gltf", [{"name": "b.png"}], extras=COAT, **slip)
    assert lumat("declare", mod).stderr.count("KHR_materials_clearcoat is ignored") == 1


def test_an_export_over_the_declaration_writes_nothing(mod):
    lumat("declare", mod)
    before = sorted(mod.iterdir())
    result = lumat("export", "--all", "-o", "mymod.materials.gltf", cwd=mod, code=1)
    assert "is an input" in result.stderr and sorted(mod.iterdir()) == before


@pytest.mark.parametrize("limit", [("--max-memory", 16), ("--max-file-bytes", 150)])
def test_a_limit_erases_no_size(mod, limit):
    path = mod.parent / "x.materials.gltf"
    save(mod / "a_n.png", noise(1, 64))
    lumat("declare", mod, "-o", path)
    before = path.read_bytes()
    lumat("declare", mod, "-o", path, *limit, code=1)
    assert path.read_bytes() == before


def test_a_second_import_keeps_an_edited_value_unless_it_is_forced(tmp_path):
    def imported(extensions, *options):
        model = write_model(tmp_path / "in.gltf", [{"name": "a", "extensions": extensions}])
        said = lumat("import", model, "-o", tmp_path / "out", *options).stderr
        found = Model(tmp_path / "out/in.materials.gltf").materials[0]["extensions"]
        return {key: found[key] for key in found if key != COMPANIONS}, "declaration-kept" in said

    glass, edited = ({"KHR_materials_ior": {"ior": ior}} for ior in (2, 1.33))
    assert imported(edited) == (edited, False)
    assert imported({**glass, **COAT}) == ({**edited, **COAT}, True)
    assert imported(glass, "--force") == (glass, False)
    assert imported({"KHR_materials_ior": {"ior": 2.0}}) == (glass, False)
    assert imported({}) == (glass, True)
