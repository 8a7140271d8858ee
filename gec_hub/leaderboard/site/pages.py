"""Every file of the site."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gec_hub.core import percent
from gec_hub.core.version import __version__
from gec_hub.leaderboard.columns import columns, show_interval
from gec_hub.leaderboard.exports import EXPORTS, OUTDATED, QUOTED
from gec_hub.leaderboard.instructions import file_format, rule_list
from gec_hub.leaderboard.judge import RESAMPLES
from gec_hub.leaderboard.rules import RULES_FILE
from gec_hub.leaderboard.site.heatmap import heatmap
from gec_hub.leaderboard.site.plot import plot
from gec_hub.leaderboard.site.prose import prose
from gec_hub.leaderboard.standings import ALPHA, Board, Standings
from gec_hub.leaderboard.store import Store
from gec_hub.leaderboard.times import show_time
from gec_hub.text import get_language

_LONG_NAME = 16


def _name(text: str) -> Markup:
    """A name keeps its own direction. If it is a long file name, it may break after each of its parts."""
    parts = re.split(r"(?<=\w[_/])(?=\w)", text) if len(text) > _LONG_NAME else [text]
    return Markup("<bdi>{}</bdi>").format(Markup("<wbr>").join(parts))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "time": show_time,
        "interval": show_interval,
        "prose": prose,
        "name": _name,
    }
    environment.globals |= {
        "asset": lambda name: (files(__package__) / "assets" / name).read_text(encoding="utf-8"),
        "columns": columns,
        "file_format": file_format,
        "get_language": get_language,
        "heatmap": heatmap,
        "plot": plot,
        "rule_list": rule_list,
        "version": __version__,
        "ALPHA": ALPHA,
        "EXPORTS": EXPORTS,
        "OUTDATED": OUTDATED,
        "QUOTED": QUOTED,
        "RESAMPLES": RESAMPLES,
    }
    return environment


def _script(record: str) -> str:
    """A page that is opened from disk can load a script, but not a file of data."""
    return f"document.currentScript.record = {record};\n"


def _exports(standings: Standings) -> dict[str, str]:
    texts = {extension: export.write(standings) for extension, export in EXPORTS.items()}
    texts["js"] = _script(json.dumps(texts))
    return {f"exports/{standings.name}.{extension}": text for extension, text in texts.items()}


def _sentences(standings: Standings, store: Store) -> dict[str, str]:
    """The scripts that the sentence viewer loads."""
    gold = standings.data.gold_sentences if standings.data else None
    if gold is None:
        return {}
    paths = {row.id: store.sentences_path(row.id) for row in standings.rows}
    scripts = {f"sentences/{id}.js": _script(path.read_text()) for id, path in paths.items() if path.exists()}
    gold_script = _script(json.dumps(gold, separators=(",", ":")))
    return scripts | {f"sentences/{standings.name}.gold.js": gold_script} if scripts else {}


def _kit(name: str, kit: Mapping[str, str]) -> dict[str, str | bytes]:
    """The kit as one download, which is the same bytes in every build, and its sentences on their own."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file, text in kit.items():
            archive.writestr(zipfile.ZipInfo(file), text, zipfile.ZIP_DEFLATED)
    texts = {f"data/{name}/{file}": text for file, text in kit.items() if file != RULES_FILE}
    return {f"data/{name}-kit.zip": packed.getvalue(), **texts}


def render_site(board: Board, store: Store) -> dict[str, str | bytes]:
    """By path, with the pages after the files that they link to."""
    template = _environment().get_template("page.html")
    pages = {one.name: f"track-{one.name}.html" for one in board.rankings}
    pages[board.rankings[0].name] = "index.html"
    site: dict[str, str | bytes] = {}
    for standings in board.rankings:
        sentences = _sentences(standings, store)
        site |= {**sentences, **_exports(standings)}
        if standings.data and standings.data.kit:
            site |= _kit(standings.name, standings.data.kit)
        site[pages[standings.name]] = template.render(
            config=board.config,
            rankings=board.rankings,
            pages=pages,
            standings=standings,
            sentences=sentences,
        )
    return site
