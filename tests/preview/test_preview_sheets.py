"""Labels, empty cards, and pages that grow large."""
import numpy as np
import pytest

from preview_cases import WHITE, material, render
from support.command import json_lines, lumat
from support.images import colours, load

LONG = "a_mod_with_a_long_name:" * 3


@pytest.mark.parametrize("labels", [
    [f"mcl_stairs:stair_{kind}_bricks_inner" for kind in ("stone", "slate", "end")],
    [f"{LONG}{kind}{LONG}" for kind in ("oak", "ash", "elm")],
    [f"{LONG}{a}{LONG}{b}{LONG}" for a in "01" for b in "01"],
    [f"{'é' * 60}{kind}{'ж' * 60}" for kind in "éè"]], ids=["long", "middle", "twice", "accents"])
def test_long_labels_are_told_apart(tmp_path, labels):
    name = material(tmp_path, "a", WHITE)
    labels = [*labels, labels[0]]
    (tmp_path / "list").write_text("".join(f"{label}\t{name}\n" for label in labels),
                                   encoding="utf-8")
    sheet = render(tmp_path, "--list", tmp_path / "list", "--columns", 1)
    cards = sheet[14:].reshape(len(labels), -1, sheet.shape[1], 4)
    assert len({card.tobytes() for card in cards[:-1]}) == len(labels) - 1


def test_a_missing_texture_is_an_empty_card_that_says_why(tmp_path):
    name = material(tmp_path, "a", WHITE)
    for output in ("sheet.png", "page.html"):
        lumat("preview", "gone.png", name, "--size", 128, "--background", "black",
              "-o", f"_out/{output}", cwd=tmp_path, code=1)
    card = load(tmp_path / "_out/sheet.png")[16:144, 16:144]
    assert 0.01 < (card[..., :3].max(-1) > 0).mean() < 0.2
    assert colours(card[:30]) == {(0, 0, 0, 255)}
    assert 'no texture is named \\"gone.png\\"' in (tmp_path / "_out/page.html").read_text("utf-8")


def test_numbers_in_channels_read_back_as_they_are(tmp_path):
    name = material(tmp_path, "glass", (90, 90, 200, 60), specular=(250, 33, 0, 255))
    sheet = render(tmp_path, name, "--channels", size=128)
    values, counts = np.unique(sheet[:, 140:, :3].reshape(-1, 3), axis=0, return_counts=True)
    assert {(250,) * 3, (33,) * 3} <= {tuple(value) for value in values[counts > 2000].tolist()}


def test_a_page_of_over_100_mb_gets_a_warning_whose_advice_works(tmp_path):
    large = [f"[fill:2048x2048:#0000{i}080" for i in range(5)]

    def warnings(*options):
        result = lumat("preview", *large, *options, "--level", 0, "--json", "-o", "a.html",
                       cwd=tmp_path)
        return [line["message"] for line in json_lines(result) if line.get("code") == "large-page"]

    message, = warnings()
    assert f"about {(tmp_path / 'a.html').stat().st_size / 1e6:.0f} MB" in message
    assert warnings(*message.split()[-2:]) == []
    assert (tmp_path / "a.html").stat().st_size < 1e6
