"""The spell checker beside pyspellchecker and symspellpy, on the words of an M2 file that are R:SPELL errors.

    python benchmarks/spelling.py GOLD.m2

Each checker sees every lower-case word. A false alarm is a change to a word that no gold edit touches.
"""

import sys
import time
from functools import cache
from importlib.resources import files

from spellchecker import SpellChecker
from symspellpy import SymSpell, Verbosity

from gec_hub import spelling
from gec_hub.cli.output import print_table
from gec_hub.formats.m2 import read_m2
from gec_hub.spelling.forms import UNLISTED


def ours():
    checker = spelling.english()
    checker.correct([["the", "frist"]])
    return lambda words: {edit.start: edit.replacement for edit in checker.correct([words])[0]}


def word_by_word(correct):
    correct = cache(correct)
    return lambda words: {i: correct(word) or word for i, word in enumerate(words) if checked(word)}


def pyspellchecker():
    return word_by_word(SpellChecker().correction)


def symspellpy():
    checker = SymSpell()
    checker.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    return word_by_word(lambda word: checker.lookup(word, Verbosity.TOP, include_unknown=True)[0].term)


def checked(word):
    return word.isalpha() and word.islower() and word not in UNLISTED


def measure(load, blocks):
    start = time.process_time()
    correct = load()
    loaded = time.process_time()
    results = [correct(block.sources[0].split()) for block in blocks]
    seconds, fixed, errors, alarms = time.process_time() - loaded, 0, 0, 0
    for block, changes in zip(blocks, results, strict=True):
        words, gold = block.sources[0].split(), block.annotations
        wrong = [a for a in gold if a.type == "R:SPELL" and checked(words[a.start])]
        errors += len(wrong)
        fixed += sum(changes.get(a.start) == a.correction for a in wrong)
        untouched = (i for i in changes if not any(a.start <= i < a.end for a in gold))
        alarms += sum(checked(words[i]) and changes[i] != words[i] for i in untouched)
    return load.__name__, errors, fixed, alarms, f"{loaded - start:.1f}", f"{len(blocks) / seconds:,.0f}"


if __name__ == "__main__":
    blocks = list(read_m2(sys.argv[1]))
    header = ["checker", "errors", "fixed", "false alarms", "load, CPU s", "sentences a CPU s"]
    print_table(header, [measure(load, blocks) for load in (ours, symspellpy, pyspellchecker)])
