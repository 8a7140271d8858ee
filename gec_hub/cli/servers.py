"""What the verbs that start a server share."""

import argparse
import logging
from typing import TYPE_CHECKING

from gec_hub.cli.output import print_json

if TYPE_CHECKING:
    from gec_hub.serving.http import Application

logger = logging.getLogger(__name__)


def add_address_options(parser: argparse.ArgumentParser, port: int) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, default=port, help=f"default: {port}; 0 takes any free one")


def serve(application: "Application", args: argparse.Namespace) -> None:
    from gec_hub.serving.http import Server

    with Server(application, args.host, args.port) as server:
        if args.json:
            print_json({"url": server.url})
        print(end="" if args.json else f"{server.url}\n", flush=True)
        logger.info("Serving; press Ctrl-C to stop.")
        server.serve_forever()
