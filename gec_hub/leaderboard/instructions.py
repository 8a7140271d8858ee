"""What participants are told, on the site and on Codabench alike."""

from gec_hub.leaderboard.config import Config, Track

_FORMATS = {
    "text": "the correction of each source, a line each and in order (or JSON Lines, CSV or whole essays)",
    "labels": "a token, a tab and `c` or `i` (incorrect) on each line, and a blank line between sentences",
    "flags": "`1` (has an error) or `0` for each source, a line each and in order",
    "cged": "a line `ID, start, end, type` for each error, or `ID, correct`",
}


def file_format(kind: str) -> str:
    """What a submission holds, in Markdown."""
    return _FORMATS[kind]


def rule_list(config: Config, track: Track) -> list[str]:
    """The rules that gec_hub enforces, as plain sentences."""
    periods = {"in all": config.quota.total, "a day (UTC)": config.quota.per_day}
    rules = ["A system's latest file is the one that is ranked."]
    if limits := ", and ".join(f"{limit} {period}" for period, limit in periods.items() if limit):
        rules.append(f"Submissions for each team in this track: {limits}. A rejected file does not count.")
    if track.training_data is not None:
        allowed = ", ".join(track.training_data) or "none"
        rules.append(f"Allowed training data, which you must declare: {allowed}.")
    return rules
