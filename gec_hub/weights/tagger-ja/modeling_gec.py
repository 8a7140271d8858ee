# ruff: noqa
from gec_hub.models.tagger.model import TaggerConfig
from gec_hub.models.tagger.model import TaggerModel
