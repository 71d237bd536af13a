"""SQLite FTS5 and Xapian: search_peer.py fts5|xapian build|query|snippets DATABASE FILE

`build` reads documents and prints its time; the others read queries and print the time of each.
Both peers stem English, keep positions and the text, rank by BM25, and are set up to be fast: one
transaction, large buffers, and SQLite's file mapped. The times are processor time, without reading
the input or waiting for the disk.
"""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

TOP = 500
PASSES = 2

Documents = list[tuple[str, str, str]]
Search = Callable[[str], object]


def build_fts5(path: str, documents: Documents) -> None:
    database = sqlite3.connect(path)
    database.executescript("""
        pragma page_size = 16384; pragma cache_size = -262144;
        create virtual table pages using fts5(id unindexed, title, text, tokenize = porter);
        insert into pages(pages, rank) values('hashsize', 268435456);""")
    with database:
        database.executemany("insert into pages values(?, ?, ?)", documents)
    database.close()


def open_fts5(path: str, snippets: bool) -> Search:
    database = sqlite3.connect(path)
    database.executescript("pragma mmap_size = 2000000000; pragma cache_size = -262144")
    # Fifty words are about 320 characters.
    columns = "id, title, snippet(pages, 2, '[', ']', '...', 50)" if snippets else "rowid"
    statement = f"select {columns} from pages where pages match ? order by rank limit {TOP}"
    return lambda query: database.execute(statement, (query,)).fetchall()


def build_xapian(path: str, documents: Documents) -> None:
    import xapian

    os.environ["XAPIAN_FLUSH_THRESHOLD"] = "100000"
    database = xapian.WritableDatabase(path, xapian.DB_CREATE)
    terms = xapian.TermGenerator()
    terms.set_stemmer(xapian.Stem("english"))
    for fields in documents:
        document = xapian.Document()
        document.set_data("\n".join(fields))
        terms.set_document(document)
        terms.index_text("\n".join(fields[1:]))
        database.add_document(document)
    database.close()


def open_xapian(path: str) -> Search:
    import xapian

    enquire = xapian.Enquire(xapian.Database(path))
    parser = xapian.QueryParser()
    parser.set_stemmer(xapian.Stem("english"))
    parser.set_default_op(xapian.Query.OP_AND)

    def search(query: str) -> object:
        enquire.set_query(parser.parse_query(query))
        return enquire.get_mset(0, TOP)

    return search


def processor_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def main() -> None:
    peer, job, database, source = sys.argv[1:]
    lines = Path(source).read_text(encoding="utf-8").split("\n")[:-1]
    if job == "build":
        documents = [(row["id"], row["title"], row["text"]) for row in map(json.loads, lines)]
        build = build_fts5 if peer == "fts5" else build_xapian
        print(processor_ms(partial(build, database, documents)))
        return
    search = open_fts5(database, job == "snippets") if peer == "fts5" else open_xapian(database)
    for query in lines:
        print(min(processor_ms(partial(search, query)) for _ in range(PASSES)))


if __name__ == "__main__":
    main()
