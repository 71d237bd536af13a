"""What --format html embeds. tests/page looks at the page itself."""

import json

from harness import GROUPS, TEXTS, CommandTest, groups

OPENING = '<script type="application/json" id="answer">'


class HtmlTest(CommandTest):
    def embedded(self, request, *options):
        out, _ = self.klynge("cluster", "--format", "html", *options, stdin=json.dumps(request))
        answer = out.partition(OPENING)[2].removesuffix("</script>\n")
        self.assertNotIn("<", answer)
        return json.loads(answer)

    def test_documents_come_back_as_they_were_read(self):
        documents = [{"id": "a", "title": "</script><!--", "tags": ["x", "", "y"], "note": ""},
                     {"tags": ["z"], "text": "\u2028\\<"}, {}]
        answer = self.embedded(documents)
        self.assertEqual(answer["documents"], [
            {"id": "a", "title": "</script><!--", "tags": ["x", "y"]},
            {"tags": "z", "text": "\u2028\\<"}, {}])
        self.assertEqual(answer["fields"], {"id": "id", "title": "title", "text": ["title", "text"],
                                            "all": ["id", "title", "tags", "note", "text"]})

    def test_the_options_query_outranks_the_requests(self):
        request = {"query": "first", "documents": TEXTS}
        self.assertEqual(self.embedded(request)["query"], "first")
        answer = self.embedded(request, "--query", "second")
        self.assertEqual((answer["query"], groups(answer)), ("second", GROUPS))

    def test_a_page_too_large_for_a_browser_is_refused(self):
        documents = [{"text": "a", "tags": "<" * 45_000_000}]
        self.assert_refused("its limit is 256", "cluster", "--format", "html",
                            stdin=json.dumps(documents))
