"""Explain mode: each step's arithmetic with the numbers filled in, to be checked by hand."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from rich.console import Console

from neuralkit.clustering import KMeans
from neuralkit.core import Trace
from neuralkit.datasets import load_worked_example
from neuralkit.feedforward import MLP, Circuit, MLPRegressor, Perceptron, ThresholdUnit
from neuralkit.language import _
from neuralkit.matrix import check_count
from neuralkit.memory import Hopfield
from neuralkit.scenes.arithmetic import figure
from neuralkit.som import SOM, Phase
from neuralkit.terminal.explanations import competition, memory, networks
from neuralkit.terminal.explanations.common import Working
from neuralkit.terminal.screen import chosen_console

# Models that share a picture may differ in their arithmetic, so these go by class and not by kind.
EXPLANATIONS: dict[type, Callable[[Trace], Iterator[Working]]] = {
    ThresholdUnit: networks.explain_gate,
    Circuit: networks.explain_gate,
    Perceptron: networks.explain_perceptron,
    MLP: networks.explain_backpropagation,
    MLPRegressor: networks.explain_backpropagation,
    Hopfield: memory.explain_hopfield,
    KMeans: competition.explain_kmeans,
    SOM: competition.explain_kohonen,
}


def explain(steps: Trace, *, limit: int = 12, console: Console | None = None) -> Any:
    """Print the arithmetic of the first `limit` steps, finish the run, and return the model.

    Numbers are rounded to four decimals for print only. These models can be explained:

    - Gates and circuits.
    - `Perceptron`, with at most 10 columns.
    - `MLP` and `MLPRegressor`, with at most 60 weights and 8 rows in a batch. Only the steps of
      "sgd" are worked out in full.
    - `Hopfield`, with at most 16 units: storing by Hebb's rule, and recall.
    - `KMeans`, with at most 30 rows, 8 columns and 6 clusters.
    - `SOM`, online and Euclidean, with at most 25 units and 7 columns.

    The perceptron, the MLPs, the SOM and asynchronous recall need steps with `detail="sample"`.
    """
    if not isinstance(steps, Trace):
        raise TypeError("explain takes a model's steps, as in explain(model.fit_steps(X)).")
    check_count("limit", limit)
    known = [each for each in EXPLANATIONS if isinstance(steps.model, each)]
    if not known:
        problem = _("explain knows {models}; for {model}, try watch.")
        models = ", ".join(each.__name__ for each in EXPLANATIONS)
        raise ValueError(problem.format(models=models, model=type(steps.model).__name__))
    console, workings = chosen_console(console), EXPLANATIONS[known[0]](steps)
    scaling = steps.model.scaling_
    if scaling.kind == "proportion" or scaling.offset.any() or (scaling.spread != 1).any():
        note = _("Rows are shown as the model sees them, after {kind} scaling.")
        console.print(note.format(kind=scaling.kind), end="\n\n")
    for working in islice(workings, limit):
        console.print(*working, "", sep="\n")
    if next(workings, None):
        note = _("The run goes on in the same way; limit={limit} ends the workings here.")
        console.print(note.format(limit=limit))
    steps.drain()
    return steps.model


def explain_worked_example(console: Console | None = None) -> Any:
    """Print Francisco's (2004) worked example, checked against its figures, and return the map."""
    example, console = load_worked_example(), chosen_console(console)
    patterns, epochs = example["patterns"], example["epochs"]
    som = SOM(
        shape=(3, 3),
        lattice="rectangular",
        neighborhood="square",
        init=example["initial_weights"],
        phases=[Phase(1, each["rate"], each["radius"], decay="constant") for each in epochs],
        shuffle=False,
    )
    source = _("Francisco (2004), Annex I. Units are numbered 0-8 row by row on a 3x3 grid.")
    console.print(source, end="\n\n")
    explain(
        som.fit_steps(patterns, detail="sample"), limit=len(epochs) * len(patterns), console=console
    )
    gap = np.abs(som.weights_ - epochs[-1]["weights_printed"]).max()
    units = ", ".join(map(str, som.predict(patterns)))
    console.print(_("The patterns now fall on units {units}.").format(units=units))
    check = _("No final weight differs from the printed one by more than {gap}.")
    console.print(check.format(gap=figure(gap)))
    erratum = _(
        "Erratum, with patterns counted from 1: the annex's closing list puts pattern 5 on unit 4 "
        "(P22), but its own distances (0.0378 against 0.0801) put it on unit 5 (P23)."
    )
    console.print(erratum)
    return som
