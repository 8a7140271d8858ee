"""A small sample task in English, Chinese and Japanese.

A language model wrote the sentences for this project, and they are model-labelled. The four
"systems" are illustrations, made by applying some of the right edits and some wrong ones; `chatty`
leaves its output untokenised.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
METRICS = {"en": ("m2", "gleu"), "zh": ("m2", "errant"), "ja": ("char_f", "gleu")}
