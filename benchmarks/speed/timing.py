"""Measuring time and memory, and printing ratios."""

import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil


def seconds(work: Callable[[], object], budget: float = 0.5) -> float:
    """The best of at least three runs, after one to warm up."""
    work()
    times: list[float] = []
    while len(times) < 3 or (sum(times) < budget and len(times) < 200):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextmanager
def resident_memory() -> Iterator[list[int]]:
    """Readings above the level at the start. Unlike `peak_bytes`, it slows nothing down."""
    process, readings, done = psutil.Process(), [0], threading.Event()
    start = process.memory_info().rss

    def watch() -> None:
        while not done.wait(0.02):
            readings.append(process.memory_info().rss - start)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        done.set()


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 1 else f"{value:,.{2 if value < 100 else 0}f} s"


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
