"""Each language's cost, on the translations of GTK's and GLib's messages that Debian ships."""

import gettext
import re
from pathlib import Path

from bench.data import Data
from bench.programs import Klynge
from bench.table import row, table, times, verdict

LOCALES = Path("/usr/share/locale")
CATALOGUES = ("gtk30", "gtk30-properties", "glib20")
LANGUAGES = (
    "ar bg cs da de el es et fi fr ga gl hi hr hu hy id it ja ko lt lv nb nl pl pt pt_BR ro ru sv "
    "th tr zh_CN zh_TW"
).split()
PLACEHOLDER = re.compile(r"%[-0-9.$l]*[a-zA-Z]|_")
MESSAGES_A_DOCUMENT = 5
PASSES = 5
MOST_OVER_ENGLISH = 3


def translations(language: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in CATALOGUES:
        with (LOCALES / language / "LC_MESSAGES" / f"{name}.mo").open("rb") as file:
            found |= vars(gettext.GNUTranslations(file))["_catalog"]
    return {
        english.rpartition("\x04")[2]: own
        for english, own in found.items()
        if isinstance(english, str) and english not in ("", own)
    }


def ns_a_byte(klynge: Klynge, data: Data, messages: list[str], algorithm: str) -> list[float]:
    """With a new context, which has every word to stem, and with one that knows them."""
    texts = [
        PLACEHOLDER.sub("", ". ".join(messages[first : first + MESSAGES_A_DOCUMENT]))
        for first in range(0, len(messages), MESSAGES_A_DOCUMENT)
    ]
    source = data.write("requests", [{"documents": texts}] * 3)
    runs = [klynge.inner_ms(source, algorithm, "--batch", "--threads=1") for _ in range(PASSES)]
    size = sum(len(text.encode()) for text in texts)
    return [1e6 * min(run[request] for run in runs) / size for request in (0, -1)]


def languages(klynge: Klynge, data: Data) -> None:
    """In-process time for each byte on one thread, over that of the same messages in English."""
    columns = [f"{name}, {context}" for name in ("auto", "stc") for context in ("new", "reused")]
    with table("language", *columns, "at most"):
        for language in LANGUAGES:
            pairs = translations(language)
            with row(language) as cells:
                ratios = [
                    own / english
                    for algorithm in ("auto", "stc")
                    for own, english in zip(
                        ns_a_byte(klynge, data, list(pairs.values()), algorithm),
                        ns_a_byte(klynge, data, list(pairs), algorithm),
                    )
                ]
                cells += map(times, ratios)
                cells.append(verdict(f"{MOST_OVER_ENGLISH}x", max(ratios) <= MOST_OVER_ENGLISH))
