"""The library against release 0.1.0, which `make test-compat` builds."""
import os
import re
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from support.command import ROOT
from workloads import RELEASE

pytestmark = pytest.mark.full

# The library allocates these and only lends them, so they may gain fields without a size.
LENT = {"lumat_candidate", "lumat_declared", "lumat_diagnostic", "lumat_game_finding",
        "lumat_imported", "lumat_item", "lumat_step", "lumat_tile", "lumat_tree_entry"}


@pytest.fixture(scope="module")
def libraries():
    if "LUMAT_DEBUG_LIBRARY" not in os.environ:
        pytest.skip("make test-compat builds the two libraries")
    return RELEASE / "liblumat.so", ROOT / os.environ["LUMAT_DEBUG_LIBRARY"]


def public_structs(library):
    """Each struct's size in bits, and the names and offsets of its fields."""
    corpus = ElementTree.fromstring(subprocess.check_output(["abidw", library]))
    return {struct.get("name"): (int(struct.get("size-in-bits")),
                                 [(field[0].get("name"), int(field.get("layout-offset-in-bits")))
                                  for field in struct.findall("data-member")])
            for struct in corpus.iter("class-decl")
            if "include/lumat/" in struct.get("filepath", "") and struct.get("size-in-bits")}


def may_grow(name, fields):
    return fields[0][0] == "struct_size" or name in LENT


def test_abidiff_finds_no_change_but_additions(libraries, tmp_path):
    growing = [name for name, (_, fields) in public_structs(libraries[0]).items()
               if may_grow(name, fields)]
    headers = "".join(path.read_text() for path in (RELEASE / "source/include/lumat").iterdir())
    opaque = re.findall(r"^typedef struct (\w+) \1;", headers, re.M)
    (tmp_path / "allowed").write_text("".join(
        [f"[suppress_type]\nname = {name}\nhas_data_member_inserted_at = end\n" for name in growing]
        + [f"[suppress_type]\ntype_kind = struct\nname = {name}\n" for name in opaque]))
    done = subprocess.run(
        ["abidiff", "--no-added-syms", "--fail-no-debug-info", "--no-default-suppression",
         "--suppressions", tmp_path / "allowed", *libraries], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_new_field_starts_past_the_old_size_of_a_struct_that_may_grow(libraries):
    old, new = map(public_structs, libraries)
    assert {"lumat_import", "lumat_check_totals", "lumat_pack_import_options"} <= old.keys()
    for name, (size, fields) in old.items():
        added = new[name][1][len(fields):]
        assert new[name][1][:len(fields)] == fields, name
        if may_grow(name, fields):
            # An old caller's padding holds anything at all.
            assert all(offset >= size for _, offset in added), name
        else:
            assert (new[name][0], added) == (size, []), name


def test_the_old_example_runs_on_the_new_library(libraries, tmp_path):
    source = subprocess.check_output(["git", "-C", ROOT, "show", "435c4e7:examples/embed.c"])
    subprocess.run(["cc", "-xc", "-", f"-I{RELEASE}/source/include", f"-L{RELEASE}", "-llumat",
                    "-o", tmp_path / "embed"], input=source, check=True)
    said = [subprocess.check_output([tmp_path / "embed"], env={"LD_LIBRARY_PATH": library.parent})
            for library in libraries]
    assert said[0] == said[1] != b""
