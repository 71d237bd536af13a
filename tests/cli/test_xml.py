"""Reading Carrot2's XML."""

import json

from harness import GROUPS, TEXTS, CommandTest, groups, labels


def result(content, prolog='<?xml version="1.0" encoding="UTF-8"?>\n'):
    return f"{prolog}<searchresult>\n{content}\n</searchresult>\n"


def documents(texts):
    return "\n".join(f'<document id="d{i}"><title>{text}</title></document>'
                     for i, text in enumerate(texts))


class Carrot2Xml(CommandTest):
    def test_it_is_a_request_with_its_query(self):
        request = {"query": "solar panel",
                   "documents": [{"id": f"d{i}", "title": text} for i, text in enumerate(TEXTS)]}
        expected = self.cluster(stdin=json.dumps(request))
        self.assertNotIn("solar panel", labels(expected))
        content = result("<query>solar panel</query>" + documents(TEXTS))
        self.assertEqual(self.cluster(self.write("a.XML", content)), expected)
        self.assertEqual(self.cluster(stdin=content), expected)

    def test_in_a_folder_only_the_documents_count(self):
        self.write("in/a.xml", result("<query>solar panel</query>" + documents(TEXTS)))
        self.assertIn("solar panel", labels(self.cluster("in")))
        self.assertEqual(groups(self.cluster("in")), GROUPS)

    def test_children_are_fields(self):
        content = result(
            "<document><title>oak <b>shel</b>f &amp; caf&#233;</title>"
            "<snippet><![CDATA[a < b]]></snippet><tag>x</tag><tag>y</tag>"
            '<field key="year"><value type="java.lang.Integer" value="2009"/></field></document>'
            '<group><title><phrase>Oak</phrase></title><document refid="0"/></group>')
        self.assertEqual(self.records(stdin=content), [
            {"title": "oak shelf & café", "snippet": "a < b", "tag": "x; y", "year": "2009"}])

    def test_any_encoding(self):
        for saved, declared in (("utf-16", "UTF-16"), ("utf-16", "UTF-8"), ("utf-8-sig", "UTF-8"),
                                ("utf-8", "ISO-8859-2"), ("iso-8859-2", "ISO-8859-2")):
            prolog = f'<?xml version="1.0" encoding="{declared}"?>'
            content = result(documents(["żółty łoś"]), prolog).encode(saved)
            with self.subTest(saved):
                self.assertEqual(self.records(stdin=content)[0]["title"], "żółty łoś")
                found = self.records(self.write("a.xml", content))
                self.assertEqual(found[0]["title"], "żółty łoś")

    def test_faults_are_named(self):
        self.write("other.txt", "oak")
        many = " ".join(f'a{i}=""' for i in range(200000))
        faults = {
            "a.xml:1: of XML, only Carrot2's <searchresult> is read, and this is <rss>": "<rss/>",
            "a.xml:3: invalid XML: ": result(documents(["salt & pepper"])),
            "invalid XML: it ends too early": result(documents(TEXTS))[:-17],
            "declares entities": result(documents(["&a;"]),
                                        '<!DOCTYPE d [<!ENTITY a SYSTEM "other.txt">]>'),
            "XML nested more than 256 deep": result("<a>" * 300),
            "more than 1000 attributes": result(f"<a {many}/>"),
        }
        for message, content in faults.items():
            with self.subTest(message):
                self.assert_refused(message, "cluster", self.write("a.xml", content))

    def test_a_named_dtd_is_not_read(self):
        self.write("other.dtd", '<!ENTITY a "oak">')
        content = result(documents(["&a;"]), '<!DOCTYPE searchresult SYSTEM "other.dtd">')
        self.assert_refused("Entity 'a' not defined", "cluster", stdin=content)
