"""Runs the fuzzers of a build, one after the other: briefly, or for some minutes each.

A long run keeps the inputs that reach new code in BUILD/corpus. One that fails goes to BUILD/found.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from seeds import write_seeds

# Each takes about two seconds.
BRIEF_RUNS = {"index": 4000, "model": 20000, "pages": 16000, "query": 12000, "records": 12000,
              "server": 6000}
LIMITS = ["-max_len=8192", "-timeout=20", "-rss_limit_mb=2048", "-malloc_limit_mb=256"]


def fuzz(build, target, seconds, scratch):
    corpus = (build / "corpus" if seconds else scratch) / target
    write_seeds(target, corpus)
    (build / "found").mkdir(exist_ok=True)
    brief = ["-seed=1", f"-runs={BRIEF_RUNS[target]}"]
    length = [f"-max_total_time={seconds}"] if seconds else brief
    done = subprocess.run([build / "tests/fuzz" / f"fuzz_{target}", corpus, *LIMITS, *length,
                           "-reload=0", f"-artifact_prefix={build}/found/{target}-"],
                          stderr=subprocess.PIPE, text=True, errors="replace")
    lines = done.stderr.splitlines()
    print(f"{target}:", "\n".join(lines[-120:]) if done.returncode else lines[-1], flush=True)
    return not done.returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="*", default=BRIEF_RUNS)
    parser.add_argument("--seconds", type=int, default=0, help="for each target; 0 is a brief run")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        passed = [fuzz(options.build, target, options.seconds, Path(scratch))
                  for target in options.targets]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
