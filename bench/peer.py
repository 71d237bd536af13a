"""What a scikit-learn user would run: peer.py METHOD DOCUMENTS.jsonl CLUSTERS

Each is set up to be fast: single precision, a pruned vocabulary, one k-means start, similarities by
a sparse product, and no import that it does not use. None of them makes labels.
"""

import json
import sys
from typing import Any

import numpy
from sklearn.feature_extraction.text import TfidfVectorizer


def kmeans(vectors: Any, count: int) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(count, n_init=1, random_state=0).fit_predict(vectors)


def minibatch(vectors: Any, count: int) -> Any:
    from sklearn.cluster import MiniBatchKMeans

    return MiniBatchKMeans(count, n_init=1, batch_size=4096, random_state=0).fit_predict(vectors)


def lsa(vectors: Any, count: int) -> Any:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    return kmeans(normalize(TruncatedSVD(100, random_state=0).fit_transform(vectors)), count)


def linkage(vectors: Any, count: int) -> Any:
    import fastcluster
    from scipy.cluster.hierarchy import fcluster
    from scipy.spatial.distance import squareform

    distances = (1 - squareform((vectors @ vectors.T).toarray(), checks=False)).clip(min=0)
    tree = fastcluster.linkage(distances, "average", preserve_input=False)
    return fcluster(tree, count, "maxclust")


def main() -> None:
    method, path, count = sys.argv[1:]
    with open(path, encoding="utf-8") as lines:
        texts = [
            "\n".join(value for value in json.loads(line).values() if isinstance(value, str))
            for line in lines
        ]
    tfidf = TfidfVectorizer(
        sublinear_tf=True, stop_words="english", min_df=2, max_df=0.5, dtype=numpy.float32,
        max_features=2**15 if method == "minibatch" else None,  # its steps are dense
    )
    cluster = {"kmeans": kmeans, "minibatch": minibatch, "lsa": lsa, "linkage": linkage}[method]
    print(json.dumps(cluster(tfidf.fit_transform(texts), int(count)).tolist()))


if __name__ == "__main__":
    main()
