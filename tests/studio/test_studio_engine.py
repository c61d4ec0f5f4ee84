"""The WebAssembly build, in Node, against the specification and the command."""
import json

from studio_support import STUDIO, assert_as_derived, draw_art, needs_studio, node
from suite import HERE, NONE, read_vectors
from support.command import lumat

pytestmark = needs_studio
RULES = "*stone* depth=0.07 invert=yes\n*brick*,*wall* joints=light\n*a* where=bright glow=0.5\n"


def test_it_is_one_small_file():
    assert STUDIO.stat().st_size < 1_500_000


def test_every_conformance_vector(tmp_path):
    # The studio's JPEG library smooths subsampled chroma, and Luanti does not. So this one file
    # comes decoded, as every file does on the other platforms.
    subsampled = "jpeg_420_progressive.jpg"
    lumat("bake", subsampled, "--pack", HERE / "sources" / "plain", "-o", tmp_path / "decoded")
    vectors = read_vectors()
    job = {"root": str(HERE / "sources"), "instead": {subsampled: str(tmp_path / "decoded.png")},
           "vectors": [vars(vector) for vector in vectors]}
    baked = json.loads(node("bake_vectors.mjs", input=json.dumps(job)))
    assert baked["kernels"] == "simd128" and len(baked["results"]) == len(vectors) > 2000
    assert [v.id for v, (status, *planes) in zip(vectors, baked["results"])
            if planes != [v.albedo, v.normal, v.specular] or v.status not in (status, NONE)] == []


def derive_both_ways(pack, scratch):
    (scratch / "rules.txt").write_text(RULES)
    (scratch / "studio").mkdir()
    node("derive_pack.mjs", pack, scratch / "rules.txt", scratch / "studio")
    assert_as_derived(pack, scratch / "rules.txt", list((scratch / "studio").iterdir()),
                      scratch / "command")


def test_it_derives_as_the_command_does(tmp_path):
    derive_both_ways(draw_art(tmp_path / "art"), tmp_path)


def test_it_derives_a_real_game_as_the_command_does(tmp_path, real_pack):
    derive_both_ways(real_pack, tmp_path)


def test_damaged_images_are_refused_or_read():
    node("damage_images.mjs", HERE / "sources" / "plain", 40)
