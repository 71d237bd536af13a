"""klynge as an estimator of scikit-learn."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from klynge._arguments import Documents
from klynge._clustering import Model
from klynge._results import Cluster


def _identity(cluster: Cluster) -> tuple[object, ...]:
    """What a model keeps of a cluster."""
    return *cluster.labels, *cluster.words, float(numpy.float32(cluster.score))


class Clusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Sorts raw texts, dicts or a pandas frame into named topics; it needs no vectorizer.

    `n_clusters=None` finds the number from the data, and `n_jobs=None` uses all cores where that
    pays. `parameters` holds any others of `klynge.parameters()`, as {"auto.resolution": 2}.

    After `fit`, `labels_` has each document's topic as a number, or -1 for none; `topics_` has the
    name of each number, `result_` the whole `Result`, and `model_` the `Model`.
    """

    def __init__(self, n_clusters: int | None = None, *, algorithm: str = "auto",
                 language: str = "auto", query: str | None = None, assign_all: bool = False,
                 fields: Iterable[str] | None = None, stop_words: Iterable[str] | None = None,
                 n_jobs: int | None = None, parameters: Mapping[str, object] | None = None) -> None:
        self.n_clusters = n_clusters
        self.algorithm = algorithm
        self.language = language
        self.query = query
        self.assign_all = assign_all
        self.fields = fields
        self.stop_words = stop_words
        self.n_jobs = n_jobs
        self.parameters = parameters

    def _settings(self) -> dict[str, Any]:
        own = self.get_params(deep=False)
        own["clusters"] = own.pop("n_clusters")
        own["threads"] = max(own.pop("n_jobs") or 0, 0)
        others = own.pop("parameters") or {}
        return {name.replace("-", "_"): value for name, value in {**own, **others}.items()}

    def fit(self, X: Documents, y: object = None) -> Self:
        self.model_, self.result_ = Model.fit(X, **self._settings())
        self.labels_ = numpy.array(self.result_.assignments(), dtype=numpy.intp)
        self.topics_ = [cluster.label for cluster in self.result_.clusters]
        self.n_clusters_ = len(self.topics_)
        return self

    def predict(self, X: Documents) -> Any:
        """The topic of each document, or -1. Those of `fit` get their `labels_` again."""
        check_is_fitted(self)
        settings = self._settings()
        placed = self.model_.assign(X, assign_all=settings["assign_all"],
                                    threads=settings["threads"])
        known = {_identity(cluster): number for number, cluster in enumerate(self.result_.clusters)}
        numbers = [known[_identity(cluster)] for cluster in placed.clusters] + [-1]
        return numpy.array(numbers, dtype=numpy.intp)[placed.assignments()]

    def _more_tags(self) -> dict[str, object]:
        return {"X_types": ["string", "dict"]}
