"""One ranking across several tracks, by the mean of their scores. Each track counts the same."""

from collections.abc import Sequence

import numpy as np

from gec_hub.core import InputError, Result, Score, Signature
from gec_hub.leaderboard.config import Overall
from gec_hub.leaderboard.standings import Entry, Row, Standings, is_higher_better, rank
from gec_hub.leaderboard.store import Submission
from gec_hub.metrics.significance import interval


def _systems(tracks: Sequence[Standings]) -> list[dict[str, Row]]:
    """Each system's rows by track.

    Systems are matched by name. A team with one system in each track has one system, whatever its files
    were called.
    """
    teams: dict[str, list[tuple[str, Row]]] = {}
    for standings in tracks:
        for row in standings.rows:
            teams.setdefault(row.submission.entry[1], []).append((standings.name, row))
    systems: dict[tuple[str, str], dict[str, Row]] = {}
    for team, rows in teams.items():
        has_one = len(dict(rows)) == len(rows)
        for track, row in rows:
            systems.setdefault((team, "" if has_one else row.submission.entry[2]), {})[track] = row
    return list(systems.values())


def _as_one(name: str, rows: Sequence[Row]) -> Submission:
    """The latest of the submissions, with all that they declare."""
    parts = [row.submission for row in rows]
    latest = max(parts, key=lambda part: part.received)
    system = latest.system if len({part.entry[2] for part in parts}) == 1 else latest.team
    data = dict.fromkeys(corpus for part in parts for corpus in part.training_data)
    return Submission.parse(latest.model_dump() | {"track": name, "system": system, "training_data": [*data]})


def _mean(scores: Sequence[Score]) -> Score:
    """Its resamples are the means of the tracks' own, so each test set is resampled within itself."""
    labels = {score.label for score in scores}
    has_samples = all(score.samples for score in scores)
    samples = tuple(np.mean([score.samples for score in scores], axis=0).tolist()) if has_samples else ()
    parts = ",".join(f"({score.signature.comparable})" for score in scores)
    return Score(
        label=f"Mean {labels.pop()}" if len(labels) == 1 else "Mean",
        value=float(np.mean([score.value for score in scores])),
        signature=Signature(f"mean|of:{parts}", f"tracks:{len(scores)}"),
        interval=interval(samples) if samples else None,
        samples=samples,
    )


def overall_standings(name: str, overall: Overall, tracks: Sequence[Standings]) -> Standings:
    directions = {is_higher_better(row.result) for standings in tracks for row in standings.rows[:1]}
    if len(directions) > 1:
        raise InputError(f"overall ranking {name} has no mean: lower is better in only some of its tracks")
    entries, unranked = [], []
    for rows in _systems(tracks):
        submission = _as_one(name, list(rows.values()))
        if missing := [standings.title for standings in tracks if standings.name not in rows]:
            unranked.append((submission, f"it is not ranked in {', '.join(missing)}"))
            continue
        scores = {
            f"track_{track.name}": rows[track.name].result.main._replace(label=track.title, by_type={})
            for track in tracks
        }
        mean = _mean([row.result.main for row in rows.values()])
        entries.append(Entry(submission.key, submission, Result(submission.system, {"mean": mean, **scores})))
    return Standings(
        name, overall, [rank(entries, higher_is_better=all(directions))] if entries else [], unranked
    )
