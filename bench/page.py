"""How fast the browser view opens and answers."""

from statistics import median

from bench.chromium import start_chromium
from bench.data import POSTS, Data
from bench.programs import Klynge, run
from bench.table import duration, megabytes, row, table

# Scripts that are run for each `step` from 0 to 9.
ACTIONS = {
    "choose a topic": "document.querySelectorAll('#tree [aria-level=\"1\"]')[step + 1].click()",
    "zoom in or out": "document.querySelector('#zoom button:enabled').click()",
    "type a letter in the filter": """const box = document.getElementById('filter');
        box.value = 'government'.slice(0, step + 1);
        box.dispatchEvent(new Event('input'))""",
}


def until_painted(action: str, start: str = "performance.now()") -> str:
    return f"""const [step, done] = arguments;
        const start = {start};
        {action};
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));"""


def page(klynge: Klynge, data: Data) -> None:
    """The file of --format html for the posts at depth 2: time until the next frame is painted."""
    path = data.scratch / "view.html"
    run([klynge.path, "cluster", data.write("posts", data.documents(POSTS)), "--depth=2",
         "--format=html", "--output", path])
    with start_chromium("--window-size=1360,900") as browser, table("action", "median", "worst"):
        browser.get(path.as_uri())
        with row(f"open the file of {megabytes(path.stat().st_size / 1e6)}") as cells:
            cells += [duration(browser.execute_async_script(until_painted("", "0"), 0)), ""]
        for name, action in ACTIONS.items():
            with row(name) as cells:
                ms = [browser.execute_async_script(until_painted(action), i) for i in range(10)]
                cells += [duration(median(ms)), duration(max(ms))]
