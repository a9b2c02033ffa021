"""The labs in a terminal, and the experiment of the paper that described the Kohonen lab."""

from neuralkit.terminal.lab.desk import run_lab
from neuralkit.terminal.lab.experiment import Conclusion, Experiment, run_experiment

__all__ = ["Conclusion", "Experiment", "run_experiment", "run_lab"]
