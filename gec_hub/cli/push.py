"""Upload a model, an exported dataset or a metric to the Hugging Face Hub. Log in first: hf auth login"""

import argparse

from gec_hub.cli.output import add_json_option, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="the folder to upload, or a shipped model's name")
    parser.add_argument("repo_id", help="the repository, as OWNER/NAME")
    parser.add_argument(
        "--public",
        action="store_true",
        help="let anyone see it; the data's terms must allow that (default: private)",
    )
    parser.add_argument("--update", action="store_true", help="replace the files of an existing repository")
    parser.add_argument("--dry-run", action="store_true", help="list the files, and send nothing")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.hub.push import plan, push

    upload = plan(args.folder)
    url = None if args.dry_run else push(upload, args.repo_id, public=args.public, update=args.update)
    if args.json:
        print_json({"url": url, "repo_type": upload.repo_type, "files": upload.files})
    else:
        print(url or "\n".join(upload.files))
