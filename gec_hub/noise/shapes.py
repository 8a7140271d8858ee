"""Han characters and kana that look alike.

Each line of `shapes.txt` is a character and then those whose glyphs in Noto Sans CJK are most like its own.
To draw them again, for the characters that Chinese and Japanese noise know:

    python -m gec_hub.noise.shapes NotoSansCJK-Regular.ttc > shapes.txt
"""

import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

_SIZE, _BLUR = 32, 1.0
_MOST, _LEAST_LIKENESS = 6, 0.6


def look_alikes(characters: Collection[str]) -> list[str]:
    """Pairs of these characters."""
    lines = Path(__file__).with_name("shapes.txt").read_text(encoding="utf-8").split()
    pairs = ("".join(sorted(line[0] + other)) for line in lines for other in line[1:])
    return [pair for pair in dict.fromkeys(pairs) if pair[0] in characters and pair[1] in characters]


def _compare(characters: Sequence[str], font_file: str) -> Iterator[str]:
    from PIL import Image, ImageDraw, ImageFilter, ImageFont

    font, glyphs = ImageFont.truetype(font_file, _SIZE), []
    for char in characters:
        image = Image.new("L", (_SIZE, _SIZE))
        ImageDraw.Draw(image).text((_SIZE / 2, _SIZE / 2), char, 255, font, anchor="mm")
        glyphs.append(np.asarray(image.filter(ImageFilter.GaussianBlur(_BLUR)), np.float32).ravel())
    vectors = np.array(glyphs) - np.mean(glyphs, axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for char, row in zip(characters, vectors @ vectors.T, strict=True):
        nearest = np.argsort(-row, kind="stable")[1 : _MOST + 1]
        if others := "".join(characters[index] for index in nearest if row[index] > _LEAST_LIKENESS):
            yield char + others


if __name__ == "__main__":
    from gec_hub.noise import chinese, japanese

    print(*_compare(sorted({*chinese.alphabet(), *japanese.alphabet()}), sys.argv[1]), sep="\n")
