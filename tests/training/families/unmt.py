import runpy
from pathlib import Path

PRETRAINED = True


def recipe(encoder):
    """The toy pairs stand for learner-like noise."""
    settings = runpy.run_path(Path(__file__).with_name("seq2seq.py"))["recipe"](encoder)
    return settings | {"family": "unmt", "model": settings["model"] | {"drop": 0, "mask": 0, "shuffle": 0}}
