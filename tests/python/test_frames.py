"""pandas and scikit-learn."""

import pickle

import numpy
import pandas
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import klynge
from harness import GROUPS, TEXTS, CommandTest
from support import MERCURY, groups


def untidy_frame():
    return pandas.DataFrame({
        "id": [*range(11), None],
        "Remark": TEXTS + [None, numpy.nan, pandas.NA],
        "when": pandas.to_datetime(["2020-01-02"] * 11 + [None], utc=True),
        "shop": pandas.Categorical(["North End Shop", "South End Shop"] * 6),
        3: pandas.array([1, None] * 6, dtype="Int64"),
        "price": numpy.linspace(1, 2, 12, dtype="float32"),
    }, index=list("lkjihgfedcaa"))


class Frames(CommandTest):
    def test_an_untidy_frame_and_its_series(self):
        frame = untidy_frame()
        result = klynge.cluster(frame)
        self.assertEqual((result.fields, result.ids[:2]), (["Remark"], ["0", "1"]))
        remarks = frame["Remark"]
        for documents in (frame, remarks, remarks.astype("string"), remarks.astype("category"),
                          remarks.to_numpy(), frame[["Remark"]].to_numpy(),
                          frame.to_dict("records"), (row for _, row in frame.iterrows())):
            result = klynge.cluster(documents)
            self.assertEqual((groups(result), result.unassigned), (GROUPS, [9, 10, 11]))

    def test_the_topics_line_up_with_the_frame(self):
        frame = untidy_frame()
        frame["topic"] = klynge.cluster(frame).to_frame()["topic"]
        self.assertEqual(frame.loc["k", "topic"].lower(), "solar panel")
        self.assertEqual(frame["topic"].isna().sum(), 3)
        self.assertEqual(len(klynge.cluster(frame[:0]).to_frame()), 0)

    def test_the_topics_are_those_of_the_commands_csv(self):
        frame = pandas.DataFrame(MERCURY).drop(columns="topics")
        for algorithm in ("auto", "stc", "lingo"):
            ours = klynge.cluster(frame, algorithm=algorithm, depth=numpy.int64(3)).to_frame()
            theirs = self.rows("--algorithm", algorithm, "--depth=3",
                               self.write("frame.csv", frame.to_csv(index=False)))
            for column in ("topic", "subtopic"):
                self.assertEqual(list(ours[column].fillna("")), [row[column] for row in theirs])

    def test_a_named_index_gives_the_ids(self):
        with klynge.IndexWriter(self.folder / "index") as writer:
            writer.add(pandas.Series(TEXTS, pandas.Index(list("abcdefghi"), name="key")))
        found = klynge.Index(self.folder / "index").search("bicycle")
        self.assertEqual(sorted(found.to_frame()["id"]), ["g", "h", "i"])


class Estimator(CommandTest):
    def test_fit_and_predict(self):
        fitted = klynge.Clusterer().fit(TEXTS)
        self.assertEqual(sorted(list(numpy.flatnonzero(fitted.labels_ == n)) for n in range(3)),
                         GROUPS)
        for each in (fitted, pickle.loads(pickle.dumps(fitted))):
            for text, like in (("solar panel warranty", 0), ("new bicycle chain", 6)):
                self.assertEqual(list(each.predict([text, "chess"])), [fitted.labels_[like], -1])
        self.assertEqual(fitted.topics_[fitted.labels_[0]].lower(), "solar panel")
        self.assertEqual(fitted.predict([]).shape, (0,))

    def test_the_documents_of_the_fit_get_their_labels_again(self):
        for algorithm in ("auto", "stc", "lingo", "shoc", "kmeans", "bisecting", "agglomerative"):
            estimator = klynge.Clusterer(algorithm=algorithm, query="mercury")
            labels = list(estimator.fit_predict(MERCURY))
            self.assertEqual(list(estimator.predict(MERCURY)), labels)
            self.assertEqual(list(estimator.predict(MERCURY[40:45])), labels[40:45])

    def test_clone_and_parameters(self):
        estimator = klynge.Clusterer(2, parameters={"kmeans.restarts": 3}, n_jobs=-1).fit(TEXTS)
        copy = clone(estimator)
        self.assertEqual(copy.get_params(), estimator.get_params())
        self.assertRaises(NotFittedError, copy.predict, TEXTS)
        self.assertEqual(copy.set_params(algorithm="kmeans").fit(TEXTS).n_clusters_, 2)

    def test_in_a_pipeline_and_a_grid_search(self):
        pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["text"]),
                                 klynge.Clusterer(algorithm="kmeans"))
        search = GridSearchCV(pipeline, {"clusterer__n_clusters": [2, 3]}, cv=3,
                              scoring="adjusted_rand_score", error_score="raise")
        search.fit(pandas.DataFrame({"text": TEXTS * 3}), [0, 0, 0, 1, 1, 1, 2, 2, 2] * 3)
        self.assertEqual(search.best_params_, {"clusterer__n_clusters": 3})
        self.assertEqual(search.best_score_, 1)

    def test_vectors_are_refused(self):
        vectors = TfidfVectorizer().fit_transform(TEXTS)
        for matrix in (vectors, vectors.toarray()):
            self.assertRaisesRegex(TypeError, "vectorizer", klynge.Clusterer().fit, matrix)
