"""The dendrogram file."""

from harness import LINES, TEXTS, CommandTest


class Dendrogram(CommandTest):
    def test_it_is_a_linkage_matrix(self):
        self.cluster("--algorithm", "agglomerative", "--dendrogram", "tree", stdin=LINES)
        rows = [line.split() for line in (self.folder / "tree").read_text().splitlines()]
        sizes = [1] * len(TEXTS)
        for left, right, _, size in rows:
            sizes.append(sizes[int(left)] + sizes[int(right)])
            self.assertEqual(int(size), sizes[-1])
        self.assertEqual(sorted(int(node) for row in rows for node in row[:2]), list(range(16)))
        heights = [float(row[2]) for row in rows]
        self.assertEqual(heights, sorted(heights))
