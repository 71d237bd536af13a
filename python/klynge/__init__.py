"""klynge sorts search results and documents into named topics.

    result = klynge.cluster(["solar panel prices fall", "cleaning a solar panel", ...])
    for cluster in result.clusters:
        print(cluster.label, cluster.documents)

Calls release the GIL, and may be made from any thread. Only `Clusterer` needs scikit-learn.
"""

import os
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from klynge import _native
from klynge._clustering import Model, cluster, parameters
from klynge._errors import (
    DamagedError, Error, FileError, InputError, InputWarning, LimitError, ParameterError,
)
from klynge._index import Changes, Index, IndexWriter, Term
from klynge._results import Cluster, Hit, Result, SearchResult

if TYPE_CHECKING:
    from klynge.sklearn import Clusterer as Clusterer  # noqa: F401
else:
    def __getattr__(name):
        if name != "Clusterer":
            raise AttributeError(f"module 'klynge' has no attribute '{name}'")
        return import_module("klynge.sklearn").Clusterer

__version__ = _native.VERSION
__all__ = [
    "Changes", "Cluster", "DamagedError", "Error", "FileError", "Hit", "Index", "IndexWriter",
    "InputError", "InputWarning", "LimitError", "Model", "ParameterError", "Result",
    "SearchResult", "Term", "cluster", "parameters",
]

# Pickles and tracebacks then hold the public names, which later releases keep.
for _name in __all__:
    globals()[_name].__module__ = __name__

os.register_at_fork(before=_native.hold_fork,
                    after_in_parent=partial(_native.release_fork, False),
                    after_in_child=partial(_native.release_fork, True))
