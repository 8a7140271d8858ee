"""Score a folder of submissions and build the site: `python score_submissions.py TASK INBOX SITE`.

A rejected file stops neither the others nor the build, and makes the exit status 1.
"""

import sys

from gec_hub.cli import main

if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    task, inbox, site = sys.argv[1:]
    submitted = main(["leaderboard", "submit", task, inbox])
    sys.exit(main(["leaderboard", "build", task, "--out", site]) or submitted)
