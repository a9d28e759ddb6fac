"""What a benchmark is made of. Each `bench_*.py` has a `TITLE` and a `races(scale)` generator."""

import itertools
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Race:
    """One job done by Eigenscope and by its peers."""

    job: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    target: float | None = None  # the least ratio wanted against the fastest peer
    accuracy: Callable[[Any], str] | None = None  # judges the value that any contestant returns
    repeats: int = 5


@dataclass
class SelfTimed:
    """Returned by a contestant that measures itself, such as a program less its load time."""

    seconds: float
    value: Any = None


@dataclass
class Timing:
    runs: list[float] = field(default_factory=list)
    value: Any = None

    @property
    def median(self):
        return statistics.median(self.runs)


def time_race(race, patience=6.0):
    """Interleave the contestants. One that has used `patience` seconds is not run again."""
    contestants = {"Eigenscope": race.ours, **race.peers}
    timings = {name: Timing() for name in contestants}
    for round_number in range(race.repeats + 1):
        for name, contestant in contestants.items():
            timing = timings[name]
            if sum(timing.runs) > patience:
                continue
            _wait_for_quiet()
            start = time.perf_counter()
            value = contestant()
            seconds = time.perf_counter() - start
            if isinstance(value, SelfTimed):
                seconds, value = value.seconds, value.value
            timing.value = value
            # The first round warms up, unless a peer is too slow to be worth repeating.
            if round_number or (name in race.peers and seconds > patience):
                timing.runs.append(seconds)
    return timings


def _wait_for_quiet():
    """BLAS and OpenMP threads spin for a while after a job, and would slow the next contestant."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.01)
        if time.process_time() - used < 0.002:
            return


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def table(titles, rows):
    """Markdown, a line at a time; each also goes to stderr, to show progress."""
    for cells in itertools.chain([titles, ["---"] * len(titles)], rows):
        line = f"| {' | '.join(map(str, cells))} |"
        print(line, file=sys.stderr, flush=True)
        yield line


def race_table(races):
    titles = ["Job", "Eigenscope", "Fastest peer", "Ratio", "Target", "Accuracy: ours / peer's"]
    return table(titles, map(_race_row, races))


def _race_row(race):
    timings = time_race(race)
    ours = timings.pop("Eigenscope")
    judged = [race.accuracy(ours.value)] if race.accuracy else []
    if not timings:
        return race.job, duration(ours.median), "", "", "", "".join(judged)
    name, peer = min(timings.items(), key=lambda item: item[1].median)
    judged += [race.accuracy(peer.value)] if race.accuracy else []
    ratio = peer.median / ours.median
    target = (
        f"{race.target:.3g}×" + (" **missed**" if ratio < race.target else "")
        if race.target
        else ""
    )
    times = duration(ours.median), f"{name}, {duration(peer.median)}"
    return (
        race.job,
        *times,
        f"{ratio:.3g}×" if ratio < 1000 else f"{ratio:,.0f}×",
        target,
        " / ".join(judged),
    )


def write_part(path, part, text):
    """Replace what stands between a page's two marks for this part."""
    start, end = f"<!-- {part} -->\n", f"\n<!-- end of {part} -->"
    page = path.read_text(encoding="utf-8")
    before, after = page[: page.index(start)], page[page.index(end) :]
    path.write_text(before + start + text + after, encoding="utf-8")
