"""Find what is wrong with an M2 gold file, and print the best score that its own references get.

The exit status is 1 if there is a fault, and 2 if the file cannot be read.
Scoring still gives such a file's official counts.
"""

import argparse
import logging
from collections import Counter

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import GecError, percent

FAILURE_STATUS = 2

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", nargs="?", default="-", metavar="GOLD")
    parser.add_argument(
        "--metric", action="append", choices=("m2", "errant"), help="whose ceiling to print (default: both)"
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from gec_hub.metrics import Gold
    from gec_hub.metrics.audit import audit, ceiling

    gold = Gold.from_m2(args.gold)
    findings, ceilings = audit(gold.blocks), {}
    for metric in args.metric or ("m2", "errant"):
        try:
            ceilings[metric] = ceiling(gold, metric)
        except GecError as error:
            logger.warning("No ceiling for %s: %s", metric, error)
    if args.json:
        listed = [{**f._asdict(), "fault": f.is_fault, "message": f.message} for f in findings]
        scores = {metric: score._replace(by_type={}).to_dict() for metric, score in ceilings.items()}
        print_json({"gold": args.gold, "sentences": len(gold.sources), "findings": listed, "ceiling": scores})
    else:
        for finding in findings:
            print(f"{args.gold}, line {finding.line}: {finding.kind}: {finding.message}")
        kinds = ", ".join(
            f"{count} {kind}" for kind, count in Counter(f.kind for f in findings).most_common()
        )
        print(f"{len(gold.sources)} sentences; {kinds or 'nothing found'}")
        for score in ceilings.values():
            print(
                f"Ceiling, with the first reference as the hypothesis: {score.label} {percent(score.value)}"
            )
    return int(any(finding.is_fault for finding in findings))
