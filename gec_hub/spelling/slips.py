"""How unlikely each kind of misspelling is, as a negative log probability."""

from rapidfuzz.distance import Prefix

_VOWELS = "aeiouy"
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUNDS = "cs ck sz ct st mn lr bv bp dt gj gk cq kq fv vw sx cz iy uw"
_SWAPS = {
    **{row[i : i + 2]: 7.5 for row in _ROWS for i in range(len(row) - 1)},
    **{a + b: 6.0 for a in _VOWELS for b in _VOWELS},
    **dict.fromkeys([*_SOUNDS.split(), "ae", "ei", "ou", "ao"], 5.0),
    **dict.fromkeys(["aá", "eé", "eè", "ií", "oó", "uú", "nñ", "cç", "aà", "oö", "uü"], 1.0),
}
_SWAPS |= {pair[::-1]: cost for pair, cost in _SWAPS.items()}
_SPELLINGS = {("f", "ph"), ("k", "ch"), ("x", "ks"), ("x", "cs"), ("sh", "ti"), ("sh", "ch"), ("i", "ee")}
_SPELLINGS |= {("i", "ea"), ("u", "oo"), ("y", "ie"), ("f", "gh"), ("w", "wh"), ("c", "qu"), ("k", "ck")}
_SPELLINGS |= {pair[::-1] for pair in _SPELLINGS}
_PAIRED = {letters for pair in _SPELLINGS for letters in pair if len(letters) == 2}
_OTHER_LETTER, _TRANSPOSED, _SAME_SOUND, _DOUBLING, _FIRST_LETTER = 9.0, 4.5, 5.0, 3.0, 2.0


def _lone(word: str, index: int, vowel: float, consonant: float) -> float:
    """The cost of a letter that only one of the two spellings has."""
    letter = word[index]
    if letter in (word[index - 1 : index], word[index + 1 : index + 2]):
        return _DOUBLING
    return vowel if letter in "aeiouh" else consonant


def cost(written: str, meant: str) -> float:
    """The cheapest series of slips from the word that was meant to the one that was written."""
    skip = max(0, Prefix.similarity(written, meant) - 1)
    rows, columns = range(skip, len(written)), range(skip, len(meant))
    added = [_lone(written, i, 5.5, 7.5) for i in rows]
    dropped = [_lone(meant, j, 4.0, 5.0) for j in columns]
    a, b = written[skip:], meant[skip:]
    table = [[0.0]]
    for drop in dropped:
        table[0].append(table[0][-1] + drop)
    for i, letter in enumerate(a):
        above, row = table[i], [table[i][0] + added[i]]
        table.append(row)
        for j, other in enumerate(b):
            swap = 0 if letter == other else _SWAPS.get(letter + other, _OTHER_LETTER)
            best = min(above[j] + swap, above[j + 1] + added[i], row[j] + dropped[j])
            if i and j and letter == b[j - 1] and other == a[i - 1]:
                best = min(best, table[i - 1][j - 1] + _TRANSPOSED)
            if a[i - 1 : i + 1] in _PAIRED or b[j - 1 : j + 1] in _PAIRED:
                for m, n in ((1, 0), (0, 1), (1, 1)):
                    if i >= m and j >= n and (a[i - m : i + 1], b[j - n : j + 1]) in _SPELLINGS:
                        best = min(best, table[i - m][j - n] + _SAME_SOUND)
            row.append(best)
    return table[-1][-1] + _FIRST_LETTER * (written[0] != meant[0])
