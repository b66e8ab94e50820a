"""`make faults`: 200 seeded rounds, or the seeds that are given. Fails if any round does."""

import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.faults.bench import Bench, Draw

ROUNDS = 200


def main(seeds):
    folder, began = Path(tempfile.mkdtemp(prefix="ethogram-faults-")), time.monotonic()
    passed, failed = Counter(), []
    with Bench(folder) as bench:
        for draw in map(Draw.of, seeds):
            try:
                print(f"{draw}: {bench.play(draw)}", flush=True)
                passed[draw.fault.__name__] += 1
            except Exception:
                print(f"{draw}: FAILED\n{traceback.format_exc()}", flush=True)
                failed.append(str(draw.seed))
    print(f"\n{passed.total()} of {len(seeds)} rounds held, in {time.monotonic() - began:.0f} s:")
    print(", ".join(f"{fault} {count}" for fault, count in passed.items()))
    if failed:
        print(f'Their files are in {folder}. Again: make faults SEEDS="{" ".join(failed)}"')
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main([int(seed) for seed in sys.argv[1:]] or range(ROUNDS)))
