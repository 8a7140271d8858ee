"""English's closed word classes, and the words that learners take for one another."""

from gec_hub.lexicon import WordClasses


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _sets(text: str) -> list[tuple[str, ...]]:
    return [listed(group) for group in text.split(";")]


def _table(text: str) -> dict[str, tuple[str, ...]]:
    """`right: wrong wrong; ...`. A wrong word that is written twice is twice as likely."""
    rows = (row.split(":") for row in text.split(";"))
    return {right.strip(): listed(wrong) for right, wrong in rows}


CLASSES = {
    "ARTICLE": listed("a an the"),
    "POSSESSIVE": listed("my your his her its our their"),
    "DETERMINER": listed(
        "this these those some any no each every another other many much few several all both such most "
        "either neither more less"
    ),
    "SUBJECT": listed("i you he she it we they there"),
    "PRONOUN": listed(
        "me him us them myself yourself himself herself itself ourselves themselves mine yours someone "
        "something anyone anything everyone everything nobody nothing everybody somebody anybody others"
    ),
    "RELATIVE": listed("that who which what whom whose"),
    "PREPOSITION": listed(
        "of in on at for with by from about into through during over under between among against without "
        "within towards toward across around after before since until despite near behind upon than as "
        "onto throughout beyond above below"
    ),
    "TO": ("to",),
    "PARTICLE": listed("up out off down away"),
    "CONJUNCTION": listed("and or but nor"),
    "SUBORDINATOR": listed("because although though if when while whether unless whereas where how why so"),
    "MODAL": listed("can could will would shall should may might must ca wo 'll 'd cannot"),
    "BE": listed("be am is are was were been being 'm 're"),
    "HAVE": listed("have has had having 've"),
    "DO": listed("do does did"),
    "RB": listed(
        "not n't also always never often just still even only very too already ever really however "
        "therefore then now here well sometimes almost quite rather yet again soon"
    ),
    "NUMBER": listed("one two three four five six seven eight nine ten hundred thousand million billion"),
}
CLASS_OF = {word: name for name, members in CLASSES.items() for word in members}

PREPOSITIONS = _table(
    """
    in: on on on at at at to of of for into with during by from; on: in in in in at at to of for about
    with; at: in in in in on on to for with; to: for for for in in at with with on of into; for: to to to
    to of of in in on during with about since; of: for for in in in about about on from from to with at;
    with: to to by by of in for on from about; from: of of in in by to at for with since; by: with with
    from from in of on for through; about: of of on on for for with in to; into: in in in to to; during:
    in in for while on at; since: from from for; through: by by with in throughout; among: between between
    in; between: among in; over: in on for above; within: in; towards: to for on; toward: to for; against:
    to with for; until: to by; as: like like than for; than: then then that that as from to of; around: in
    about; across: in through; under: in below; onto: on to; throughout: in through during; upon: to in
    """
)
DETERMINERS = _table(
    """
    this: these these that; these: this this this those; those: that that these this; much: many many;
    many: much much much; another: other other; other: others others another another; others: other; few:
    little less; less: fewer; fewer: less; every: all each; each: every; all: every; any: some no; some:
    any a; no: not not any; most: almost more; more: most; its: their their his it; their: its his they;
    his: her their he him; her: his she; your: you you; our: us their; my: me
    """
)
PRONOUNS = _table(
    """
    it: they this he them that; they: it it he them their there; them: it it they their him; he: she it;
    she: he; him: he her his them; me: i my myself; us: we our; we: us; who: which which whom what; which:
    who what what where that; that: what what who which; what: that which how; whose: who which; where:
    which that when; there: it it they their; themselves: them theirselves itself; himself: him; myself:
    me; anything: nothing something; something: anything; anyone: someone nobody; how: what
    """
)
AGREEMENT = _table(
    """
    is: are; are: is; was: were; were: was; has: have; have: has; does: do; do: does; am: is are
    """
)
TENSE = _table(
    """
    is: was was be; are: were were be; was: is is is been; were: are are; am: was; has: had is; have: had
    are; had: have has was; did: do does; do: did are; does: did is; will: would; would: will will will;
    can: could; could: can can; may: might; be: is are been being; been: be being; being: be been is
    """
)
# Sets of words that sound or look alike, and of verbs whose uses are split differently in other languages.
LOOK_ALIKES = _sets(
    """
    then than; their there they; to too; of off; lose loose; affect effect; advice advise; live life
    leave; lives lifes; think thing; things thinks; though thought through; from form; quite quiet;
    whether weather; where were; which witch; choose chose choice; accept except; now know; here hear;
    whole hole; piece peace; right write; price prize; principle principal; break brake; site sight;
    passed past; feel fell fill; being begin; want went; with whit; person people; believe belief; safe
    save; breath breathe; sea see; buy by; week weak; new knew; won one; be by; it is; and an; story
    history; work job; fun funny; good well; trip travel; house home; high tall; big great large; little
    small; especially specially; economic economical; hard hardly; ago before
    """
)
VERB_SETS = _sets(
    """
    make do; say tell talk speak; take bring get; learn study teach; know meet; see watch look; hear
    listen; rise raise; lend borrow; go come; win earn gain; spend pass; remember remind; lose miss; give
    make; become get
    """
)
RUN_TOGETHER = frozenset(
    listed("alot infact aswell atleast ofcourse eachother everyday everytime infront maybe noone inspite")
)
# What fluent writers put for a word that sounds the same. An underscore stands between two tokens.
HOMOPHONES = {
    right.replace("_", " "): tuple(word.replace("_", " ") for word in wrong)
    for right, wrong in _table(
        """
        its: it_'s; it_'s: its; your: you you you_'re; you_'re: your; their: there there they_'re; there:
        their; they_'re: their there; we_'re: were; were: where; where: were; whose: who_'s; who_'s: whose;
        lets: let_'s; let_'s: lets; too: to; to: too; than: then; then: than; lose: loose; losing: loosing;
        loses: looses; affect: effect; affects: effects; affected: effected; effect: affect; effects:
        affects; and: an; of: off; off: of; choose: chose; chose: choose; whether: weather; know: now no;
        accept: except; except: accept; advice: advise; advise: advice; principle: principal; principal:
        principle; passed: past; led: lead; sent: send; built: build; quite: quiet; through: though trough;
        though: through thought; write: right; hear: here; piece: peace; break: brake; whole: hole; allowed:
        aloud; complement: compliment
        """
    ).items()
}
_CONTRACTIONS = {
    "its": "it 's", "your": "you 're", "their": "they 're", "there": "they 're", "were": "we 're",
    "whose": "who 's", "cant": "ca n't", "wont": "wo n't",
}  # fmt: skip
_VARIANTS = (
    (r"(?<=...)our", "or"),
    (r"(?<=..[iy])s(?=e|ing|ation|able)", "z"),
    (r"(?<=..[tb])re(?=s?$)", "er"),
    (r"(?<=...[eai])ll(?=ed|ing|er|ment|s?$)", "l"),
    (r"(?<=(?:def|off|lic|ret)en)c", "s"),
    (r"(?<=pract)is", "ic"),
    (r"(?<=log)ue", ""),
    (r"(?<=dg)e(?=ment)", ""),
    (r"(?<=learn|dream|spoil)t$|(?<=burn|lean|leap)t$", "ed"),
    (r"(?<=spel|smel|spil)t$", "led"),
    (r"^((?:to|back|after|up|down|on|in|out)ward)s$", r"\1"),
    (r"^amongst$", "among"),
    (r"^grey", "gray"),
)
WORD_CLASSES = WordClasses(CLASS_OF, AGREEMENT, LOOK_ALIKES, VERB_SETS, _CONTRACTIONS, _VARIANTS)
