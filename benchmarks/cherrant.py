"""ChERRANT on MuCGEC dev, as whole processes: `python benchmarks/cherrant.py MUCGEC_FOLDER TABLES_FOLDER`.

The official program needs 89 CPU seconds for the references and the example prediction.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path


def cpu_seconds(*arguments: object) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    subprocess.run([sys.executable, "-m", "gec_hub", *map(str, arguments)], check=True, capture_output=True)
    return used() - start


def main() -> None:
    mucgec, tables = map(Path, sys.argv[1:])
    gold, prediction = mucgec / "MuCGEC_dev.txt", mucgec / "example_pred_dev.txt"
    score = ("score", prediction, "--metric", "cherrant", "--gold", gold, "--data-dir", tables)
    print(f"score: {min(cpu_seconds(*score) for _ in range(3)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for path in (gold, prediction):
            seconds = cpu_seconds(
                "parallel_to_m2", "-f", path, "-o", Path(folder, "m2"), "--data-dir", tables
            )
            print(f"parallel_to_m2 on {path.name}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
