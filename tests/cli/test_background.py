"""Stop words that are found from the data."""

import random

from harness import CommandTest, labels, made_up_texts

BACKGROUND = [a + b for a in ("zzi", "zzu", "qqo", "qqa") for b in "bdfgkpvxz"]


class Background(CommandTest):
    def test_common_words_that_go_with_no_other_name_no_topic(self):
        chance = random.Random(1)
        self.write("a.txt", "".join(f"{text}. {' '.join(chance.sample(BACKGROUND, 20))}\n"
                                    for text in made_up_texts(2500)))
        for algorithm in "stc", "lingo":
            answer = self.cluster("a.txt", f"--algorithm={algorithm}")
            self.assertGreaterEqual(len(answer["clusters"]), 8)
            self.assertFalse(set(" ".join(labels(answer)).split()) & set(BACKGROUND))
        kept = self.cluster("a.txt", "--algorithm=stc", "--find-stop-words=false")
        self.assertTrue(labels(kept) & set(BACKGROUND))

    def test_lone_keywords_stay_topics(self):
        self.write("a.txt", "".join(f"{BACKGROUND[i % 36]} unique{i}x\n" for i in range(2500)))
        self.assertLessEqual(set(BACKGROUND), labels(self.cluster("a.txt", "--algorithm=stc")))
