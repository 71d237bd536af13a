"""Write documents about planted topics as JSON Lines: planted.py COUNT [WORDS] [SEED]

There are 200 topics of uneven size. Each has phrases of its own, and single words that a few others
have too. 70% of a document's words come from a Zipf vocabulary without an end, and 5% of the
documents are an earlier one with a few words changed. A smaller collection is the start of a
larger one with the same seed. The field "topic" holds the truth as a number.
"""

import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy

TOPICS, PHRASES_A_TOPIC, WORDS_A_TOPIC, TOPIC_VOCABULARY = 200, 6, 80, 8000
ZIPF_EXPONENT = 1.2
SYLLABLES = [c + v for c in "bdfgklmnprtvz" for v in "aiou"]
FIRST_TOPIC_WORD = 10**12  # above any rank of the common vocabulary
BLOCK = 1000

# A slot is a common word, a topic word, a phrase or a full stop: one word on average.
SLOT_SHARES = numpy.array([0.70, 0.175, 0.05, 0.075])
CHANGED_SHARE, NEAR_COPIES = 0.06, 0.05


@lru_cache(maxsize=1 << 18)
def word(number: int) -> str:
    syllables = ["x"] if number >= FIRST_TOPIC_WORD else []
    number = number % FIRST_TOPIC_WORD + len(SYLLABLES)
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        syllables.insert(0, SYLLABLES[digit])
    return "".join(syllables)


def falling(count: int, exponent: float) -> Any:
    weights = numpy.arange(1, count + 1) ** -exponent
    return weights / weights.sum()


def topic_phrases(topic: int) -> list[str]:
    first = FIRST_TOPIC_WORD + TOPIC_VOCABULARY + 3 * PHRASES_A_TOPIC * topic
    return [
        " ".join(word(first + 3 * phrase + i) for i in range(2 + phrase % 2))
        for phrase in range(PHRASES_A_TOPIC)
    ]


def common_words(random: Any, count: int) -> Iterator[str]:
    return map(word, ((random.zipf(ZIPF_EXPONENT, count) - 1) % FIRST_TOPIC_WORD).tolist())


def block(random: Any, own: Any, words: int) -> list[tuple[int, list[str]]]:
    topics = random.choice(TOPICS, BLOCK, p=falling(TOPICS, 0.7))
    lengths = random.poisson(words, BLOCK) + 1
    total = lengths.sum()
    kinds = random.choice(len(SLOT_SHARES), total, p=SLOT_SHARES)
    picks = numpy.where(
        kinds == 1,
        random.choice(WORDS_A_TOPIC, total, p=falling(WORDS_A_TOPIC, 0.8)),
        WORDS_A_TOPIC + random.choice(PHRASES_A_TOPIC, total, p=falling(PHRASES_A_TOPIC, 0.8)),
    )
    slots = own[numpy.repeat(topics, lengths), picks]
    slots[kinds == 0] = list(common_words(random, (kinds == 0).sum()))
    slots[kinds == 3] = "."
    texts = [part.tolist() for part in numpy.split(slots, lengths.cumsum()[:-1])]
    documents = list(zip(topics.tolist(), texts))
    for copy in numpy.flatnonzero(random.random(BLOCK - 1) < NEAR_COPIES) + 1:
        topic, text = documents[random.integers(copy)]
        text = text.copy()
        places = random.integers(len(text), size=1 + int(CHANGED_SHARE * len(text)))
        for place, other in zip(places, common_words(random, len(places))):
            text[place] = other
        documents[copy] = topic, text
    return documents


def lines(words: int = 50, seed: int = 1) -> Iterator[str]:
    random = numpy.random.default_rng(seed)
    own = numpy.empty((TOPICS, WORDS_A_TOPIC + PHRASES_A_TOPIC), dtype=object)
    for topic in range(TOPICS):
        numbers = FIRST_TOPIC_WORD + random.choice(TOPIC_VOCABULARY, WORDS_A_TOPIC, replace=False)
        own[topic] = [*map(word, numbers.tolist()), *topic_phrases(topic)]
    while True:
        for topic, text in block(random, own, words):
            yield '{"text": "%s", "topic": %d}\n' % (" ".join(text).replace(" .", "."), topic)


if __name__ == "__main__":
    count, *options = map(int, sys.argv[1:])
    sys.stdout.writelines(islice(lines(*options), count))
