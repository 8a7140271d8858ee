"""Every file of the site, as text."""

import json
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gec_hub.core import percent
from gec_hub.core.version import __version__
from gec_hub.leaderboard.exports import EXPORTS, OUTDATED, QUOTED
from gec_hub.leaderboard.judge import RESAMPLES
from gec_hub.leaderboard.records import show_time
from gec_hub.leaderboard.site.heatmap import heatmap
from gec_hub.leaderboard.site.plot import plot
from gec_hub.leaderboard.standings import ALPHA, Board, Row, Standings
from gec_hub.leaderboard.store import Store


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "time": show_time}
    environment.globals |= {
        "asset": lambda name: (files(__package__) / "assets" / name).read_text(encoding="utf-8"),
        "plot": plot,
        "heatmap": heatmap,
        "version": __version__,
        "ALPHA": ALPHA,
        "EXPORTS": EXPORTS,
        "OUTDATED": OUTDATED,
        "QUOTED": QUOTED,
        "RESAMPLES": RESAMPLES,
    }
    return environment


def _script(record: str) -> str:
    return f"document.currentScript.record = {record};\n"


def _viewer(standings: Standings, store: Store) -> tuple[dict[str, Any] | None, dict[str, str]]:
    """What the sentence viewer's controls offer, and the scripts that it loads."""
    gold = standings.gold_sentences
    rows: list[Row] = [row for row in standings.rows if store.sentences_path(row.id).exists()]
    if gold is None or not rows:
        return None, {}
    scripts = {f"sentences/{row.id}.js": _script(store.sentences_path(row.id).read_text()) for row in rows}
    systems = list(zip(scripts, (row.name for row in rows), strict=True))
    path = f"sentences/{standings.name}.gold.js"
    scripts[path] = _script(json.dumps(gold, separators=(",", ":")))
    return {"gold": path, "systems": systems, "types": gold["types"]}, scripts


def render_site(board: Board, store: Store) -> dict[str, str]:
    """By path, with the pages after the files that they link to."""
    template = _environment().get_template("page.html")
    paths = ["index.html", *(f"track-{standings.name}.html" for standings in board.tracks[1:])]
    navigation = list(zip(paths, board.tracks, strict=True))
    site: dict[str, str] = {}
    for path, standings in navigation:
        viewer, scripts = _viewer(standings, store)
        site |= scripts
        site |= {f"exports/{standings.name}.{ext}": write(standings) for ext, (_, write) in EXPORTS.items()}
        site[path] = template.render(
            config=board.config, navigation=navigation, standings=standings, viewer=viewer
        )
    return site
