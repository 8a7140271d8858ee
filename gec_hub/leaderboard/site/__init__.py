"""The static site: one page per track, which needs no server and loads nothing from elsewhere."""

from gec_hub.leaderboard.site.pages import render_site

__all__ = ["render_site"]
