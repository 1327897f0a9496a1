"""Draws the six faces that the bot uploads as emojis. Changed ones need new names."""

from pathlib import Path

from PIL import Image, ImageDraw

FOLDER = Path(__file__).parents[1] / "data/content/dice"
SIDE, FINE = 128, 4  # drawn this much larger, then reduced
PAIRS = [(-1, 1), (1, 1), (1, 0)]  # a pip of each pair, which has its twin opposite


def drawn(face):
    side = SIDE * FINE
    image = Image.new("RGBA", (side, side), "#231d1800")
    pen = ImageDraw.Draw(image)
    # Pale with a dark rim, to show on both of Discord's themes.
    edges = side * 0.04, side * 0.04, side * 0.96, side * 0.96
    pen.rounded_rectangle(edges, side * 0.18, "#fffcf3", "#231d18", side // 22)
    pips = [(x * way, y * way) for x, y in PAIRS[: face // 2] for way in (1, -1)]
    for x, y in pips + [(0, 0)] * (face % 2):
        pen.circle((side * (0.5 + x * 0.22), side * (0.5 + y * 0.23)), side * 0.09, "#231d18")
    return image.reduce(FINE)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for face in range(1, 7):
        drawn(face).save(FOLDER / f"d6_{face}.png", optimize=True)
