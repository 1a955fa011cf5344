"""How long the report takes to build, and to open in headless Chromium: python -m benchmarks.report"""

import math
import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from meshtune.report.page import render
from meshtune.spec.history import History
from meshtune.spec.records import Cause, State
from meshtune.spec.study import StudySpec
from meshtune.study.engine import Engine

SIZES = [(50, 30), (500, 30), (5_000, 30), (500, 2_000)]
REPEATS = 3
SPACE = {
    "lr": {"type": "float", "low": 1e-5, "high": 1, "log": True},
    "batch_size": {"type": "int", "low": 16, "high": 512, "log": True},
    "dropout": {"type": "float", "low": 0, "high": 0.8},
    "optimizer": {"type": "categorical", "choices": ["sgd", "adam", "rmsprop"]},
    "momentum": {"type": "float", "low": 0, "high": 0.99, "when": {"optimizer": ["sgd"]}},
    "layers": {"type": "blocks", "max": 4, "space": {"width": {"type": "int", "low": 8, "high": 512}}},
}


def simulate(trials: int, epochs: int) -> History:
    """A study of made-up curves, in which some trials are stopped and some fail."""
    settings = {
        "objective": {"metric": "val_accuracy", "direction": "maximize"},
        "space": SPACE,
        "budget": {"trials": trials},
        "search": {"method": "random"},
        "stopping": {"method": "none"},
        "trial": {"maxEpochs": epochs},
    }
    engine, rng = Engine(StudySpec.model_validate(settings)), random.Random(0)
    while trial := engine.next():
        params = trial.params
        ceiling = 0.95 - 0.06 * (math.log10(params["lr"]) + 2.5) ** 2 - 0.4 * (params["dropout"] - 0.2) ** 2
        stop = rng.randint(epochs // 10 + 1, epochs // 2) if ceiling < 0.8 else None
        for epoch in range(1, (stop or epochs) + 1):
            accuracy = ceiling * (1 - math.exp(-7 * epoch / epochs)) + rng.gauss(0, 0.005)
            engine.report(trial, epoch, {"val_accuracy": accuracy})
        trial.seconds = trial.epochs * 100 / params["batch_size"]
        engine.history.elapsed += trial.seconds
        if params["batch_size"] > 450:
            engine.end(trial, Cause.OUT_OF_MEMORY, "CUDA out of memory")
        elif stop:
            engine.finish(trial, State.STOPPED, f"it trails the best at epoch {stop}")
        else:
            engine.end(trial)
    return engine.history


def measure(browser, history: History, file: Path) -> tuple[float, ...]:
    started = time.process_time()
    file.write_text(render("benchmark", history), encoding="utf-8")
    build = time.process_time() - started
    page = browser.new_page()
    page.goto(file.as_uri(), wait_until="commit")
    page.wait_for_selector("body[aria-busy=false]", timeout=120_000)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def used() -> float:
        """CPU seconds of the page's process, once the next frame is painted."""
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    opened = used()
    page.evaluate("document.querySelector('#trials th:nth-child(5)').click()")
    sort = used() - opened
    page.close()
    return build, file.stat().st_size / 1e6, opened, sort


def main() -> None:
    from playwright.sync_api import sync_playwright

    print("| Trials | Epochs | Build (CPU s) | Size (MB) | Open, all charts (CPU s) | Sort (CPU s) |")
    print("|--:|--:|--:|--:|--:|--:|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for trials, epochs in SIZES:
            history = simulate(trials, epochs)
            runs = [measure(browser, history, Path(folder, "report.html")) for _ in range(REPEATS)]
            figures = "{:.2f} | {:.1f} | {:.1f} | {:.2f}".format(*map(median, zip(*runs, strict=True)))
            print(f"| {trials:,} | {epochs:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
