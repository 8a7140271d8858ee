"""Score a bundled sample task in three languages, correct a paragraph, and build the task's site."""

import argparse
import logging
from functools import partial

from gec_hub import sample
from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import GecError, Result

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", default="gec-hub-demo", metavar="DIR", help="where the task and its site go")
    parser.add_argument(
        "--no-model",
        action="store_true",
        help="skip the correction, whose encoder is downloaded on first use",
    )
    add_json_option(parser)


def _print_track(language: str, results: list[Result], as_json: bool) -> None:
    from gec_hub.cli.score_tables import print_results

    if as_json:
        for result in results:
            print_json(result._replace(task=f"sample-{language}", metadata={}).to_dict(samples=False))
    else:
        print(f"== {sample.TRACKS[language][0]} ==")
        print_results(results)
        print()


def _correct(as_json: bool) -> None:
    from gec_hub.systems import default

    try:
        correction = default("en").correct(sample.PARAGRAPH)
    except (GecError, OSError) as error:
        logger.warning("Skipping the correction: %s", error)
        return
    if as_json:
        print_json(correction.to_json())
    else:
        print(
            "== The shipped English corrector ==",
            f"- {correction.source}",
            f"+ {correction.text}\n",
            sep="\n",
        )


def run(args: argparse.Namespace) -> None:
    from gec_hub.leaderboard.sample import build_sample

    logger.info("The sample's sentences and outputs are model-written, and its gold is model-labelled.")
    page = build_sample(args.out, partial(_print_track, as_json=args.json)).resolve()
    if not args.no_model:
        _correct(args.json)
    if args.json:
        print_json({"site": str(page)})
    else:
        print(f"The sample task's leaderboard: {page.as_uri()}")
