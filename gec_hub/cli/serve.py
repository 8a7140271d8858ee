"""Put the correctors in an editor, LibreOffice or a browser add-on, through LanguageTool's protocol."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from gec_hub.cli import proofreading
from gec_hub.cli.output import add_json_option
from gec_hub.cli.servers import add_address_options, serve
from gec_hub.core import GecError
from gec_hub.text import language_code

if TYPE_CHECKING:
    from gec_hub.documents import Proofreader


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_options(parser, port=8081)
    add = parser.add_argument
    add(
        "--model", dest="models", action="append", default=[], help="one for each language (default: shipped)"
    )
    add("--lang", type=language_code, metavar="CODE", help="serve only this language")
    proofreading.add_shared_arguments(parser)
    add_json_option(parser)


def _loaders(args: argparse.Namespace) -> dict[str, Callable[[], "Proofreader"]]:
    from gec_hub import systems

    options = proofreading.model_options(args)
    loaders: dict[str, Callable[[], Proofreader]] = {}
    for name in args.models or filter(None, [getattr(args, "model", None)]):
        model = systems.load(name, language=args.lang, **options)
        if model.language in loaders:
            raise GecError(f"two models are for {model.language}; name one for each language")
        loaders[model.language] = partial(lambda loaded: loaded, model)
    if loaders:
        return loaders
    shipped = [args.lang] if args.lang else systems.default_languages()
    return {code: partial(systems.default, code, **options) for code in shipped}


def run(args: argparse.Namespace) -> None:
    from gec_hub.serving import LanguageTool

    proofreading.apply_settings(args)
    loaders = _loaders(args)
    application = LanguageTool(loaders, args.protect, bool(args.quotations))
    application.proofreader(next(iter(loaders))).detect("This sentence warm the model up. 準備します。准备。")
    serve(application, args)
