"""What the labs that train a network say about it."""

from typing import Any, Unpack

from eigenscope.text import tr
from eigenscope.workflow.params import Placement, integer
from eigenscope.workflow.result import Note

RULE_NAMES = {"oja": tr("Oja"), "sanger": tr("Sanger"), "apex": tr("APEX")}
ONE_NEURON = Note(tr("Oja's rule has one neuron, so it keeps one component."))


def epoch_count(**how: Unpack[Placement]) -> Any:
    help = tr("Passes over the samples; under APEX, for each neuron.")
    return integer(None, tr("Epochs"), help, 1, 1_000_000, span=(1, 5000), log=True, **how)
