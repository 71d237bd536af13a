"""Run the parts of the benchmark that are named, or all of them."""

import argparse
import tempfile
from pathlib import Path

from bench import extraction, formats, growth, interfaces, languages, page, quality, search, server
from bench import scale, speed, thesis
from bench.data import Data
from bench.programs import Klynge

PARTS = {
    part.__name__: part
    for part in (
        speed.warm, speed.shoc, speed.cold, speed.sklearn, speed.memory, speed.threads,
        growth.growth, growth.repeats, languages.languages,
        scale.million, scale.tenfold, scale.ranks, scale.shares,
        quality.results, quality.collections, quality.compare, quality.assign, quality.steps,
        formats.readers, formats.files, formats.writers,
        page.page, server.server, server.mixed, interfaces.interfaces,
        extraction.extraction, search.search, search.crawl, thesis.thesis,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("--klynge", default="build/klynge", help="the binary to measure")
    parser.add_argument("data", type=Path, help="a folder laid out as bench/README.md says")
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    arguments = parser.parse_args()
    for name in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'; choose from {', '.join(PARTS)}")

    with tempfile.TemporaryDirectory() as scratch:
        try:
            data = Data(arguments.data, Path(scratch))
            for name in arguments.parts or PARTS:
                print(f"### {name}\n\n{PARTS[name].__doc__}\n")
                PARTS[name](Klynge(arguments.klynge), data)
        except OSError as error:
            raise SystemExit(f"bench: {error}")


main()
