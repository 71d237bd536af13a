"""Carrot2's protocol, as its clients use it."""

import json
from pathlib import Path

from harness import GROUPS, TEXTS, groups, labels
from serving import BANNER_GLOBS, BANNERED, DOCUMENTS, ServerTest

PATH = "/service/cluster"
ALGORITHMS = ["Bisecting K-Means", "Lingo", "STC"]
NATIVE = ["agglomerative", "auto", "kmeans", "shoc"]
EXAMPLE = json.loads((Path(__file__).parents[2] / "examples/mercury.json").read_text())
RESULTS = [{key: hit[key] for key in ("title", "snippet", "url")} for hit in EXAMPLE["documents"]]
FACTORY = "matrixReducer.factorizationFactory"
FILTERS = "preprocessing.labelFilters"

SHARED_DEFAULTS = {
    "queryHint": None, "preprocessing.wordDfThreshold": 1,
    "dictionaries.@type": "EphemeralDictionaries", "dictionaries.wordFilters": [],
    "dictionaries.labelFilters": [{"@type": "DefaultDictionaryImpl", "exact": [], "glob": []}],
}
MATRIX_DEFAULTS = {
    "matrixBuilder.@type": "TermDocumentMatrixBuilder", "matrixBuilder.boostFields": [],
    "matrixBuilder.boostedFieldWeight": 2, "matrixBuilder.maximumMatrixSize": 37500,
    "matrixBuilder.maxWordDf": 0.9, "matrixBuilder.termWeighting.@type": "LogTfIdfTermWeighting",
    f"{FACTORY}.@type": "NonnegativeMatrixFactorizationEDFactory",
    f"{FACTORY}.factorizationQuality": "HIGH",
}
DEFAULTS = {
    "Lingo": {
        **MATRIX_DEFAULTS, "desiredClusterCount": 30, "scoreWeight": 0,
        "clusterBuilder.phraseLabelBoost": 1.5, "clusterBuilder.phraseLengthPenaltyStart": 8,
        "clusterBuilder.phraseLengthPenaltyStop": 8, "clusterBuilder.clusterMergingThreshold": 0.7,
        "clusterBuilder.labelAssigner.@type": "UniqueLabelAssigner",
        "preprocessing.@type": "CompletePreprocessingPipeline",
        "preprocessing.phraseDfThreshold": 1,
        "preprocessing.documentAssigner.exactPhraseAssignment": False,
        "preprocessing.documentAssigner.minClusterSize": 2,
        **{f"{FILTERS}.{name}LabelFilter.enabled": True for name in
           ("query", "stopWord", "stop", "numeric", "genitive", "complete", "minLength")},
        f"{FILTERS}.stopLabelFilter.@type": "StopLabelFilter",
        f"{FILTERS}.completeLabelFilter.labelOverrideThreshold": 0.65,
        f"{FILTERS}.minLengthLabelFilter.minLength": 3,
    },
    "STC": {
        "preprocessing.@type": "BasicPreprocessingPipeline", "maxClusters": 15.0,
        "maxBaseClusters": 300, "minBaseClusterScore": 2, "minBaseClusterSize": 2,
        "ignoreWordIfInHigherDocsPercent": 0.9, "mergeThreshold": 0.6,
        "mergeStemEquivalentBaseClusters": True, "maxPhraseOverlap": 0.6,
        "mostGeneralPhraseCoverage": 0.5, "maxWordsPerLabel": 4, "maxPhrasesPerLabel": 3,
        "singleTermBoost": 0.5, "optimalPhraseLength": 3, "optimalPhraseLengthDev": 2,
        "documentCountBoost": 1, "scoreWeight": 0,
    },
    "Bisecting K-Means": {
        **MATRIX_DEFAULTS, "clusterCount": 25, "maxIterations": 15, "partitionCount": 2,
        "labelCount": 3, "useDimensionalityReduction": True,
    },
}


def nested(dotted):
    tree = {}
    for path, value in dotted.items():
        *parents, key = path.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[key] = value
    return tree


def request(algorithm="Lingo", parameters=None, documents=DOCUMENTS, language="English"):
    return {"language": language, "algorithm": algorithm, "documents": documents,
            "parameters": nested(parameters or {})}


class Carrot2Test(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve()

    def answer(self, *arguments, **options):
        return self.ask(PATH, request(*arguments, **options)).json

    def clusters(self, algorithm, parameters=None):
        return self.answer(algorithm, {"queryHint": "mercury", **(parameters or {})},
                           RESULTS)["clusters"]


class Requests(Carrot2Test):
    def test_list(self):
        reply = self.ask("/service/list")
        self.assertEqual(reply.headers["Content-Type"], "application/json; charset=UTF-8")
        self.assertEqual(list(reply.json["algorithms"]), ALGORITHMS + NATIVE)
        self.assertEqual(list(reply.json["templates"]),
                         ["frontend-default", "lingo", "stc", "bkmeans"])
        self.assertEqual(reply.json["templates"]["stc"],
                         {"language": "English", "algorithm": "STC"})

    def test_every_listed_algorithm_and_language_clusters(self):
        for algorithm, languages in self.ask("/service/list").json["algorithms"].items():
            self.assertEqual(languages, sorted(languages))
            self.assertEqual(len(languages), 35)
            for language in languages if algorithm == "STC" else ["English"]:
                with self.subTest(algorithm=algorithm, language=language):
                    self.assertEqual(groups(self.answer(algorithm, language=language)), GROUPS)

    def test_a_language_without_a_stop_list_has_its_words_and_stems(self):
        for language, texts in {
            "Russian": "кошка спит|кошки играют|поезд ушёл|поезда стоят",
            "Croatian": "mačka spava|mačke skaču|knjiga gori|knjige padaju",
            "Polish": "żółw śpi|mały żółw|pociąg stoi|szybki pociąg",
            "Thai": "ซ่อมจักรยาน|จักรยานสีแดง|ดื่มกาแฟ|กาแฟร้อน",
            "Japanese": "自転車修理|赤い自転車|太陽電池価格|新型太陽電池",
            "Korean": "자전거 수리|빨간 자전거|커피 가격|뜨거운 커피",
        }.items():
            answer = self.answer("STC", None, [{"t": text} for text in texts.split("|")], language)
            self.assertEqual(groups(answer), [[0, 1], [2, 3]], language)

    def test_shape_and_order(self):
        for algorithm in ALGORITHMS:
            with self.subTest(algorithm):
                clusters = self.clusters(algorithm)
                order = [(-len(c["documents"]), ", ".join(c["labels"])) for c in clusters]
                self.assertGreater(len(order), 3)
                self.assertEqual(order, sorted(order))
                for cluster in clusters:
                    self.assertEqual(list(cluster), ["labels", "documents", "clusters", "score"])
                    self.assertEqual(cluster["documents"], sorted(cluster["documents"]))
                    self.assertEqual(cluster["clusters"], [])
                    self.assertEqual(cluster["score"] is None, algorithm == ALGORITHMS[0])
                    self.assertLessEqual(len(cluster["labels"]), 1 if algorithm == "Lingo" else 3)

    def test_kmeans_gives_disjoint_clusters_named_by_words(self):
        clusters = self.clusters(ALGORITHMS[0], {"clusterCount": 25})
        members = [member for cluster in clusters for member in cluster["documents"]]
        self.assertEqual(len(members), len(set(members)))
        self.assertGreater(min(len(cluster["documents"]) for cluster in clusters), 1)
        self.assertNotIn(" ", "".join(labels({"clusters": clusters})))

    def test_labels_are_capitalised(self):
        texts = ["lord of the rings maps", "lord of the rings cast", "iPod éclair", "iPod éclair 2"]
        clusters = self.answer("STC", None, [{"t": text} for text in texts])["clusters"]
        self.assertEqual({c["labels"][0] for c in clusters}, {"Lord of the Rings", "iPod Éclair"})

    def test_every_field_is_text(self):
        for name in ("id", "url", "tags"):
            documents = [{name: [text], "empty": [], "blank": ""} for text in TEXTS] + [{}]
            self.assertEqual(groups(self.answer(documents=documents)), GROUPS)

    def test_no_documents(self):
        for body in ({}, {"documents": [], "parameters": None, "language": None}):
            self.assertEqual(self.ask(PATH + "?template=lingo", body).json, {"clusters": []})

    def test_comments_and_trailing_text(self):
        documents = json.dumps(DOCUMENTS + [{"text": "it's \" /* no // comment \\"}])
        body = f'\ufeff// it\'s "one\n{{/* " */"documents": {documents}}} and \'so" on'
        self.assertEqual(groups(self.ask(PATH + "/more?template=stc", body).json), GROUPS)

    def test_indent_and_service_info(self):
        for value, on in (("", True), ("=YES", True), ("=enabled", True), ("=1", False)):
            reply = self.ask(f"{PATH}?indent{value}&serviceInfo{value}", request())
            self.assertEqual(b"\n" in reply.body, on)
            self.assertEqual(b"\n" in self.ask(f"/service/list?indent{value}").body, on)
            self.assertEqual(groups(reply.json), GROUPS)
            types = {key: type(ms) for key, ms in reply.json.get("serviceInfo", {}).items()}
            right = {"clusteringTimeMillis": int, "requestHandlingTimeMillis": int}
            self.assertEqual(types, right if on else {})

    def test_methods(self):
        self.refusal(PATH, status=405)
        self.refusal("/service/list", {}, status=405)
        self.refusal("/service/clusters", {}, status=404)
        self.ask(PATH, method="OPTIONS")

    def test_custom_templates(self):
        parameters = {"dictionaries.labelFilters": [{"glob": ["* solar *", "* panel *"]}]}
        self.write("t/07 my news.json", "/* ours */" + json.dumps(request("STC", parameters)))
        self.write("t/notes.txt", "not a template")
        self.serve("--templates", "t")
        self.assertEqual(self.ask("/service/list").json["templates"]["my news"],
                         {"language": "English", "algorithm": "STC"})
        path = PATH + "?template=my%20news"
        for given, right in (({"maxClusters": 9}, GROUPS[1:]), ({"dictionaries": {}}, GROUPS)):
            answer = self.ask(path, {"documents": DOCUMENTS, "parameters": given}).json
            self.assertEqual(groups(answer), right)
        self.assertEqual(self.ask(path, {}).json, {"clusters": []})

    def test_a_bad_template_stops_the_start(self):
        self.write("t/bad.json", '{"algoritm": "STC"}')
        self.assert_refused('t/bad.json: unknown key "algoritm"', "serve", "--templates=t")
        self.assert_refused("absent: cannot read", "serve", "--templates=absent")


class Errors(Carrot2Test):
    def test_messages_in_their_order(self):
        self.assertEqual(self.refusal(PATH + "?template=lingo%3F%26other%3D1", "{"),
                         "Template not available: lingo?&other=1")
        body = {"parameters": {"a": 1, "scoreWeight": 1.5, "maxBaseClusters": 1, "b": 2,
                               "maxClusters": "10"}}
        given = body["parameters"]
        for message, mend in (
            ("Algorithm must not be empty.", lambda: body.update(algorithm="stc")),
            ("Algorithm not available: stc", lambda: body.update(algorithm="STC")),
            ("Value at key 'maxClusters' should be an instance of 'Number', but encountered class "
             "'String': '10'", lambda: given.pop("maxClusters")),
            ("Value must be <= 1.0: 1.5", lambda: given.pop("scoreWeight")),
            ("Value must be >= 2: 1", lambda: given.pop("maxBaseClusters")),
            ("Unrecognized extra attributes with keys: a, b", given.clear),
            ("Clustering language must not be empty.", lambda: body.update(language="english")),
            ("Language not available: english", lambda: body.update(language="English")),
        ):
            error = self.ask(PATH, body, 400).json
            self.assertEqual(error, {"type": "BAD_REQUEST", "message": message})
            mend()
        self.ask(PATH, body)

    def test_bad_bodies(self):
        values = ("1", "true", "null", "{}", '["a", 1]', '[["a"]]', "'a'")
        for body in ("", "[]", "null", "{", '{"query": "a"}', "{'documents': []}",
                     '{"documents": [],}', "{/* open", '{"a\\', '{"documents": null}', "[" * 999,
                     '{"documents": [null]}', '{"documents": ["a"]}', '{"parameters": []}',
                     b'{"documents": [{"a": "\xff"}]}', '{"language": 1}',
                     *('{"documents": [{"a": %s}]}' % value for value in values)):
            with self.subTest(body):
                error = self.ask(PATH + "?template=stc", body, 400).json
                self.assertEqual(error["message"], "Could not parse request body.")
                self.assertTrue(error["exception"])

    def test_bad_parameters(self):
        for parameters, message in (
            ({"desiredClusterCount": 3.5}, "'Integer'"),
            ({"desiredClusterCount": None}, "'Number'"),
            ({"maxClusters": 3}, "keys: maxClusters"),
            ({"preprocessing.documentAssigner.size": 3}, "keys: size"),
            ({"preprocessing": 3}, "'Map'"),
            ({"preprocessing.@type": "BasicPreprocessingPipeline"}, "one of Complete"),
            ({"matrixBuilder.boostFields": "title"}, "'List'"),
            ({"matrixBuilder.boostFields": [None]}, "'String'"),
            ({f"{FACTORY}.factorizationQuality": "low"}, "one of LOW"),
            ({f"{FACTORY}.@type": "PartialSingularValueDecompositionFactory",
              f"{FACTORY}.factorizationQuality": "LOW"}, "keys: factorizationQuality"),
            ({"dictionaries.labelFilters": [{"regexp": ["("]}]}, "not a regular expression"),
            ({"dictionaries.wordFilters": [{"words": []}]}, "keys: words"),
        ):
            with self.subTest(parameters):
                self.assertIn(message, self.refusal(PATH, request("Lingo", parameters)))
        dotted = {**request(), "parameters": {"preprocessing.wordDfThreshold": 2}}
        self.assertIn("keys: preprocessing.wordDfThreshold", self.refusal(PATH, dotted))


class Parameters(Carrot2Test):
    def test_all_at_their_defaults(self):
        for algorithm, defaults in DEFAULTS.items():
            with self.subTest(algorithm):
                answer = self.answer(algorithm, {**SHARED_DEFAULTS, **defaults})
                self.assertEqual(groups(answer), GROUPS)

    def test_counts(self):
        keys = ("clusterCount", "desiredClusterCount", "maxClusters")
        for algorithm, key in zip(ALGORITHMS, keys):
            self.assertEqual(len(self.clusters(algorithm, {key: 3})), 3, algorithm)
        self.assertGreater(len(self.clusters("STC", {"maxClusters": 2**31 - 1})), 15)

    def test_limits_on_clusters_and_labels(self):
        for algorithm, key, value, holds in (
            ("Lingo", "preprocessing.documentAssigner.minClusterSize", 8,
             lambda c: len(c["documents"]) >= 8),
            ("Lingo", f"{FILTERS}.minLengthLabelFilter.minLength", 9,
             lambda c: len(c["labels"][0]) >= 9),
            ("STC", "minBaseClusterSize", 9, lambda c: len(c["documents"]) >= 9),
            ("STC", "maxPhrasesPerLabel", 1, lambda c: len(c["labels"]) == 1),
            ("STC", "maxWordsPerLabel", 1, lambda c: " " not in "".join(c["labels"])),
            (ALGORITHMS[0], "labelCount", 2, lambda c: len(c["labels"]) <= 2),
        ):
            with self.subTest(key):
                self.assertFalse(all(map(holds, self.clusters(algorithm))))
                self.assertEqual(set(map(holds, self.clusters(algorithm, {key: value}))), {True})

    def test_score_weight(self):
        scores = [cluster["score"] for cluster in self.clusters("STC", {"scoreWeight": 1})]
        self.assertEqual(scores, sorted(scores, reverse=True))

    def test_mapped_parameters_give_what_ours_do(self):
        for algorithm, theirs, ours in (
            ("STC", {"mergeThreshold": 0.2, "maxBaseClusters": 40, "maxClusters": 9,
                     "ignoreWordIfInHigherDocsPercent": 0.1},
             "stc&stc.overlap=0.2&stc.base-clusters=40&clusters=9&stc.common-words=0.1"),
            ("Lingo", {"matrixBuilder.boostFields": ["title"],
                       "matrixBuilder.boostedFieldWeight": 9,
                       f"{FACTORY}.@type": "PartialSingularValueDecompositionFactory"},
             "lingo&field-weights=title=9&lingo.factorization=svd"),
            ("Lingo", {f"{FACTORY}.factorizationQuality": "LOW",
                       f"{FILTERS}.numericLabelFilter.enabled": False,
                       "preprocessing.documentAssigner.exactPhraseAssignment": True},
             "lingo&lingo.iterations=3&numbers=keep&lingo.assignment=1"),
            (ALGORITHMS[0], {"clusterCount": 4, "maxIterations": 1,
                             "matrixBuilder.termWeighting.@type": "TfTermWeighting"},
             "bisecting&clusters=4&kmeans.iterations=1&kmeans.weighting=tf"),
        ):
            with self.subTest(ours):
                path = f"/api/cluster?query=mercury&language=en&algorithm={ours}"
                found = {"clusters": self.clusters(algorithm, theirs)}
                self.assertEqual(groups(found), groups(self.ask(path, RESULTS).json))

    def test_query_hint(self):
        self.assertNotIn("solar panel", labels(self.answer("Lingo", {"queryHint": "solar panel"})))
        unfiltered = {"queryHint": "solar panel", f"{FILTERS}.queryLabelFilter.enabled": False}
        self.assertIn("solar panel", labels(self.answer("Lingo", unfiltered)))

    def test_our_algorithms_take_our_parameters(self):
        body = {**request("auto", documents=RESULTS), "parameters": {"depth": 2, "clusters": 2}}
        clusters = self.ask(PATH, body).json["clusters"]
        self.assertEqual(len(clusters), 2)
        self.assertTrue(clusters[0]["clusters"])
        self.assertIn("depth", self.refusal(PATH, {**body, "parameters": {"depth": 0}}))
        self.assertIn("keys: deep", self.refusal(PATH, {**body, "parameters": {"deep": 2}}))


class Dictionaries(Carrot2Test):
    def test_a_ban_holds_for_its_request_only(self):
        connection = self.connect()
        for algorithm in ALGORITHMS + NATIVE:
            for filters in ({"labelFilters": [{"glob": BANNER_GLOBS}]},
                            {"wordFilters": [{"exact": ["daily"], "glob": ["* Bugle *"]},
                                             {"regexp": ["^dig.st$"]}]}):
                with self.subTest(algorithm=algorithm, filters=filters):
                    plain = request(algorithm, documents=BANNERED)
                    steered = {**plain, "parameters": {"dictionaries": filters}}
                    before, banned, after = (self.ask(PATH, body, connection=connection).json
                                             for body in (plain, steered, plain))
                    self.assertEqual(groups(banned), GROUPS)
                    self.assertNotRegex(" ".join(labels(banned)), "daily|bugle|digest")
                    self.assertEqual(after, before)
        self.assertIn("daily bugle digest", labels(self.answer("STC", documents=BANNERED)))

    def test_label_entries(self):
        for kind, entry, bans in (
            ("exact", "Solar Panel", True), ("exact", "Solar", False), ("exact", "a " * 99, False),
            ("glob", "solar ?", True), ("glob", "*? panel", True),
            ("glob", "solar panel +?", False),
            ("glob", "\"Solar\" 'Panel'", True), ("glob", "solar '*'", False),
            ("glob", "sol* panel", False), ("glob", '"Solar *', False), ("glob", "* ?", False),
            ("regexp", "r P", True), ("regexp", "(?)^Solar ", True), ("regexp", "(?i)R p", True),
            ("regexp", "^solar", False), ("regexp", "[A-Z]{2}", False),
        ):
            with self.subTest(entry):
                answer = self.answer("STC", {"dictionaries.labelFilters": [{kind: [entry]}]})
                self.assertEqual("solar panel" not in labels(answer), bans)
                self.assertIn("bicycle chain", labels(answer))

    def test_a_runaway_expression_is_refused(self):
        documents = [{"text": "a" * 60 + " lamp"}, {"text": "a" * 60 + " desk"}]
        for key in ("labelFilters", "wordFilters"):
            parameters = {f"dictionaries.{key}": [{"regexp": ["(a+)+b"]}]}
            self.assertIn("too long", self.refusal(PATH, request("STC", parameters, documents)))
