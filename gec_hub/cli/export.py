"""Let a tagger or encoder detector run on a CPU without torch, by adding its ONNX graph to its folder."""

import argparse
import json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="MODEL", help="the model's folder")
    parser.add_argument("--json", action="store_true", help="print the graph's path as JSON")


def run(args: argparse.Namespace) -> None:
    from gec_hub.models.onnx.export import export

    graph = export(args.folder)
    print(json.dumps({"graph": str(graph)}) if args.json else graph)
