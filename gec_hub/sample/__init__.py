"""A small sample task in English, Chinese and Japanese.

A language model wrote the sentences for this project, and they are model-labelled. The four
"systems" are illustrations, made by applying some of the right edits and some wrong ones; `chatty`
leaves its output untokenised.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
TRACKS = {
    "en": ("English", ("m2", "gleu")),
    "zh": ("Chinese", ("m2", "char_f")),
    "ja": ("Japanese", ("m2", "char_f")),
}
PARAGRAPH = (
    "My sister work in a bakery. She have two cat, and she is looking forward to see they every evening."
)
