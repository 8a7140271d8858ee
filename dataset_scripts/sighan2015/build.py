"""Write this corpus as a Parquet folder: `python build.py OUT [--data-dir DIR] [--config NAME]`."""

import sys

from gec_hub.cli import main

if __name__ == "__main__":
    sys.exit(main(["data", "export", "sighan2015", *sys.argv[1:]]))
