"""Draws the guide's picture of the sample pack's art, before and after deriving.

Usage: materials_figure.py BUILD OUTPUT.png
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

SHOWN = {"bricks": "bricks.png", "planks": "planks.png", "gold_ore": "cobble.png^gold_ore.png",
         "steel": "steel.png", "magma": "magma.png"}
SIDE = 32


def main(build: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([build / "sample_pack", folder / "pack"], check=True)
        (folder / "art").mkdir()
        for stem in (*SHOWN, "cobble"):
            with Image.open(folder / f"pack/{stem}.png") as albedo:
                small = albedo.resize((SIDE, SIDE), Image.Resampling.NEAREST)
            small.save(folder / f"art/{stem}.png")
        listing = "".join(f"{label}\t{expression}\n" for label, expression in SHOWN.items())
        rows = []
        for title in "Before", "After":
            options = ["--derive"] if title == "After" else []
            subprocess.run([str(build / "lumat"), "preview", "--list", "-", "--pack", "art",
                            "--size", "200", "--columns", str(len(SHOWN)), "--title", title, "-q",
                            "-o", f"{title}.png", *options], input=listing, text=True, check=True,
                           cwd=folder)
            with Image.open(folder / f"{title}.png") as row:
                rows.append(row.convert("RGB"))
    both = Image.new("RGB", (rows[0].width, 2 * rows[0].height))
    for index, picture in enumerate(rows):
        both.paste(picture, (0, index * picture.height))
    both.save(output, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
