"""Parameters, and words about them, that several labs have."""

from typing import Any, Unpack

from eigenscope.files.kinds import WRITABLE_CLOUD_SUFFIXES
from eigenscope.text import tr
from eigenscope.workflow.params import Placement, integer, number
from eigenscope.workflow.result import Note

RULE_NAMES = {"oja": tr("Oja"), "sanger": tr("Sanger"), "apex": tr("APEX")}
ONE_NEURON = Note(tr("Oja's rule has one neuron, so it keeps one component."))


def cloud_files(*keys: str) -> tuple[str, ...]:
    """The names that these exports of a cloud may have."""
    return tuple(key + suffix for key in keys for suffix in WRITABLE_CLOUD_SUFFIXES)


def epoch_count(**how: Unpack[Placement]) -> Any:
    help = tr("Passes over the samples; under APEX, for each neuron.")
    return integer(None, tr("Epochs"), help, 1, 1_000_000, span=(1, 5000), log=True, **how)


def draw_count(default: int, help: str, **how: Unpack[Placement]) -> Any:
    return integer(default, tr("Iterations"), help, 1, 1_000_000, span=(1, 10_000), log=True, **how)


def stopping_confidence(lowest_shown: float, **how: Unpack[Placement]) -> Any:
    help = tr("Stop when this sure of having drawn a sample of inliers alone. 1 never stops early.")
    return number(0.999, tr("Confidence"), help, 0.01, 1, span=(lowest_shown, 1), **how)
