"""The check of the source's layout finds each kind of fault."""
import subprocess
import sys

import pytest

from support.command import ROOT
from support.packs import write_pack


@pytest.mark.parametrize("path, line, allowed", [
    ("src/pack/a.c", "#include <unistd.h>", False),
    ("src/os/a.c", "#include <unistd.h>", True),
    ("src/base/a.c", '#include "store/tree.h"', False),
    ("src/pack/a.c", '#include "os/files.h"', True),
    ("src/gltf/a.c", "#include <lumat/pack.h>", False),
    ("src/core/a.c", "#include <json.h>", False),
    ("include/lumat/lumat.h", "#include <lumat/media.h>", False),
    ("src/new/a.c", "", False)])
def test_an_include_is_judged(path, line, allowed, tmp_path):
    write_pack(tmp_path, {path: line})
    done = subprocess.run([sys.executable, ROOT / "tools/layout.py", tmp_path], capture_output=True,
                          text=True)
    assert (done.returncode == 0, path in done.stderr) == (allowed, not allowed)
