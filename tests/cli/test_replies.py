"""Reading the replies of Elasticsearch and Solr."""

import json

from harness import GROUPS, TEXTS, CommandTest, groups, json_lines, labels

IDS = [f"d{i}" for i in range(len(TEXTS))]


def elastic(hits):
    return {"took": 3, "timed_out": False, "_shards": {"total": 1, "failed": 0},
            "hits": {"total": {"value": 99, "relation": "eq"}, "max_score": 2.5, "hits": hits}}


def hits(members):
    return [{"_index": "news of the day", "_id": name, "_score": 2.5, **members(text)}
            for name, text in zip(IDS, TEXTS)]


def solr(docs, query="*:*", **more):
    return {"responseHeader": {"status": 0, "QTime": 1, "params": {"q": query}},
            "response": {"numFound": 99, "start": 0, "docs": docs}, **more}


HITS = hits(lambda text: {"_source": {"title": text}, "fields": {"title.keyword": [text]},
                          "highlight": {"title": ["<em>part</em> of it"]}})
DOCS = [{"id": name, "title": [text], "_version_": 17} for name, text in zip(IDS, TEXTS)]


class Replies(CommandTest):
    def test_every_kind_of_reply_gives_its_hits(self):
        found = {name: {"title": [text]} for name, text in zip(IDS, TEXTS)}
        grouping = {"groups": [{"doclist": {"numFound": 1, "docs": [doc]}} for doc in DOCS]}
        replies = {
            "source": [elastic(HITS)],
            "fields": [elastic(hits(lambda text: {"fields": {"title": [text]}}))],
            "highlights": [elastic(hits(lambda text: {"highlight": {"title": [text]}}))],
            "pages": [elastic(HITS[:4]), elastic(HITS[4:]), elastic([])],
            "msearch": [{"responses": [elastic(HITS[:4]), elastic(HITS[4:])]}],
            "async": [{"is_running": False, "response": elastic(HITS)}],
            "bulk": [line for doc in DOCS for line in ({"index": {"_id": doc["id"]}}, doc)],
            "solr's stream": [{"result-set": {"docs": [*DOCS, {"EOF": True}]}}],
            "solr": [solr(DOCS)],
            "solr's pages": [solr(DOCS[:4]), solr(DOCS[4:])],
            "solr's highlights": [solr([{"id": name} for name in IDS], highlighting=found)],
            "solr's groups": [{"responseHeader": {}, "grouped": {"a": grouping, "b": grouping}}],
        }
        for kind, values in replies.items():
            for content in (json_lines(values), "".join(json.dumps(v, indent=2) for v in values)):
                with self.subTest(kind):
                    answer = self.cluster(stdin=content)
                    self.assertEqual((groups(answer), answer["ids"]), (GROUPS, IDS))

    def test_fields_have_the_names_of_the_source(self):
        self.assertEqual(self.records("--fields", "title", stdin=json.dumps(elastic(HITS)))[0],
                         {"_id": "d0", "title": TEXTS[0], "_score": "2.5"})

    def test_the_query_of_solr_is_no_label(self):
        self.assertIn("solar panel", labels(self.cluster(stdin=json.dumps(solr(DOCS)))))
        reply = solr(DOCS, '{!lucene}title:"solar panel"')
        self.assertNotIn("solar panel", labels(self.cluster(stdin=json.dumps(reply))))

    def test_a_failed_search_is_an_error(self):
        for reply in ({"error": {"root_cause": [], "reason": "no such index"}, "status": 404},
                      {"error": "no such index", "status": 405},
                      {"result-set": {"docs": [{"EXCEPTION": "no such index", "EOF": True}]}},
                      {"responseHeader": {"status": 400}, "error": {"msg": "no such index"}}):
            self.assert_refused("a search that failed: no such index", "cluster",
                                stdin=json.dumps(reply))

    def test_missing_hits_are_reported(self):
        self.assertEqual(self.klynge("cluster", stdin=json.dumps(elastic(HITS)))[1], "")
        for reply in (elastic(HITS) | {"timed_out": True},
                      elastic(HITS) | {"_shards": {"failed": 2}},
                      solr(DOCS) | {"responseHeader": {"partialResults": True}}):
            self.assertIn("hits are missing", self.klynge("cluster", stdin=json.dumps(reply))[1])

    def test_a_reply_that_is_cut_short_is_an_error(self):
        whole = json.dumps(elastic(HITS[:2]))
        for end in range(whole.index('"hits": ['), len(whole), 7):
            self.assert_refused("it ends too early", "cluster", stdin=whole[:end])

    def test_a_document_may_count_its_hits(self):
        lines = json_lines({"text": text, "hits": 3} for text in TEXTS)
        self.assertEqual(groups(self.cluster(stdin=lines)), GROUPS)
        self.assertEqual(self.records(stdin='{"text": "oak", "hits": {"hits": 3}}'),
                         [{"text": "oak", "hits.hits": "3"}])
