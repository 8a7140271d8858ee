"""Local HTTP servers: what they share, and the one that speaks LanguageTool's protocol."""

from gec_hub.serving.http import Server
from gec_hub.serving.languagetool import LanguageTool

__all__ = ["LanguageTool", "Server"]
