"""The speed of each reader and writer, and how it grows. Linear growth is 10x."""

import csv
import json
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

from bench.data import NEWS, Data, without_truth
from bench.programs import Command, Failed, Klynge
from bench.table import duration, row, table, times, verdict

Rows = list[dict[str, str]]
Saver = Callable[[Path, Rows], None]

MOST_GROWTH = 12
WIDE_COLUMNS = 200


def save_lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(each["text"] + "\n" for each in rows))


def save_csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writeheader()
        writer.writerows(rows)


def save_wide_csv(path: Path, rows: Rows) -> None:
    numbers = {f"answer {i}": str(i % 7) for i in range(WIDE_COLUMNS)}
    save_csv(path, [each | numbers for each in rows])


def save_json_lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))


def save_array(path: Path, rows: Rows) -> None:
    path.write_text(json.dumps(rows))


def save_reply(path: Path, rows: Rows) -> None:
    hits = [{"_index": "news", "_id": each["id"], "_score": 1.5, "_source": each} for each in rows]
    path.write_text(json.dumps({"hits": {"hits": hits}}))


def save_xml(path: Path, rows: Rows) -> None:
    documents = "".join(
        f'<document id="{each["id"]}"><snippet>{escape(each["text"])}</snippet></document>\n'
        for each in rows
    )
    path.write_text(f"<searchresult>{documents}</searchresult>")


def save_xlsx(path: Path, rows: Rows) -> None:
    import xlsxwriter  # type: ignore[import]

    with xlsxwriter.Workbook(path, {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(rows[0]))
        for number, each in enumerate(rows, 1):
            sheet.write_row(number, 0, [number, each["text"]])


def save_docx(path: Path, rows: Rows) -> None:
    import docx  # type: ignore[import]

    document = docx.Document()
    last = document.add_paragraph()
    for each in rows:
        last.insert_paragraph_before(each["text"])
    document.save(path)


def save_files(path: Path, rows: Rows) -> None:
    path.mkdir()
    for each in rows:
        (path / f"{each['id']}.txt").write_text(each["text"])


def save_marked_up(path: Path, rows: Rows) -> None:
    def marked(text: str) -> str:
        return '<p class="lead">' + escape(text).replace(" the ", " <em>the</em> ") + "</p>"

    save_csv(path, [each | {"text": marked(each["text"])} for each in rows])


def save_long_texts(path: Path, rows: Rows) -> None:
    texts = (" ".join(each["text"] for each in rows[i::10]) for i in range(10))
    save_csv(path, [{"text": text} for text in texts])


# The file's name, how it is written, and the rows of the larger of the two.
READERS: dict[str, tuple[str, Saver, int]] = {
    "lines of text": ("a.txt", save_lines, 1_000_000),
    "CSV": ("a.csv", save_csv, 1_000_000),
    "TSV": ("a.tsv", save_csv, 200_000),
    f"CSV, {WIDE_COLUMNS} columns more": ("a.csv", save_wide_csv, 50_000),
    "CSV with HTML in its cells": ("a.csv", save_marked_up, 200_000),
    "CSV, joined into ten cells": ("a.csv", save_long_texts, 200_000),
    "JSON Lines": ("a.jsonl", save_json_lines, 1_000_000),
    "JSON array": ("a.json", save_array, 1_000_000),
    "Elasticsearch's reply": ("a.json", save_reply, 100_000),
    "Carrot2's XML": ("a.xml", save_xml, 200_000),
    "XLSX": ("a.xlsx", save_xlsx, 200_000),
    "DOCX, as paragraphs": ("a.docx", save_docx, 50_000),
    "one file each": ("files", save_files, 50_000),
}


def quiet_ms(command: Command) -> float:
    """The best of three, with the output thrown away."""

    def once() -> float:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            raise Failed(done.stderr.partition("\n")[0])
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(3))


def growth_cells(small: float, large: float) -> list[str]:
    growth = verdict(times(large / small), large <= MOST_GROWTH * small)
    return [duration(small), duration(large), growth]


def news_rows(data: Data, count: int) -> Rows:
    """The news over and over, each time with another word, so that no two are copies."""
    texts = [" ".join(news.values()) for news in without_truth(data.documents(NEWS))]
    words = [text.split()[0] for text in texts]
    return [
        {"id": str(i), "text": f"{texts[i % len(texts)]} {words[i // len(texts)]}"}
        for i in range(count)
    ]


def reading_ms(klynge: Klynge, path: Path, save: Saver, rows: Rows) -> float:
    save(path, rows)
    ms = quiet_ms([klynge.path, "extract", "--format=json", path])
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return ms


def formats(klynge: Klynge, data: Data) -> None:
    """Whole processes on news leads: `extract` for each reader, and STC for each writer."""
    rows = news_rows(data, max(count for _, _, count in READERS.values()))
    with table("reader", "100 leads", "leads", "a tenth of them", "all", "growth"):
        for reader, (name, save, count) in READERS.items():
            with row(reader) as cells:
                path = data.scratch / name
                ms = [reading_ms(klynge, path, save, rows[:n]) for n in (100, count // 10, count)]
                cells += [duration(ms[0]), f"{count:,}", *growth_cells(ms[1], ms[2])]
    sources = [data.write(f"leads-{count}", rows[:count]) for count in (100, 10_000, 100_000)]
    with table("writer", "100 leads", "10,000", "100,000", "growth"):
        for writer in ("text", "json", "csv", "html"):
            with row(writer) as cells:
                command = [klynge.path, "cluster", "--algorithm=stc", "--format", writer]
                ms = [quiet_ms([*command, source]) for source in sources]
                cells += [duration(ms[0]), *growth_cells(ms[1], ms[2])]
