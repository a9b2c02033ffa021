"""Networks that remember: Hopfield's, old and new, the Boltzmann machine and nearest neighbours."""

from neuralkit.memory.boltzmann import (
    BoltzmannMachine,
    Machine,
    boltzmann_rule,
    dream,
    free_energy,
    hidden_probabilities,
    log_partition,
    visible_probabilities,
)
from neuralkit.memory.capacity import HEBBIAN_CAPACITY, Capacity, capacity_experiment, corrupt
from neuralkit.memory.hopfield import (
    MAX_UNITS,
    RULES,
    Hopfield,
    activations,
    contribution_matrix,
    energy,
    hebb_weights,
    opposed,
    pseudoinverse_weights,
    settle,
    storkey_update,
    sweep_in_turn,
    update_all,
    update_unit,
)
from neuralkit.memory.modern import ModernHopfield, attention, attention_update, modern_energy
from neuralkit.memory.neighbours import KNeighbors, nearest_examples, vote
from neuralkit.memory.patterns import Recollection

__all__ = [
    "HEBBIAN_CAPACITY",
    "MAX_UNITS",
    "RULES",
    "BoltzmannMachine",
    "Capacity",
    "Hopfield",
    "KNeighbors",
    "Machine",
    "ModernHopfield",
    "Recollection",
    "activations",
    "attention",
    "attention_update",
    "boltzmann_rule",
    "capacity_experiment",
    "contribution_matrix",
    "corrupt",
    "dream",
    "energy",
    "free_energy",
    "hebb_weights",
    "hidden_probabilities",
    "log_partition",
    "modern_energy",
    "nearest_examples",
    "opposed",
    "pseudoinverse_weights",
    "settle",
    "storkey_update",
    "sweep_in_turn",
    "update_all",
    "update_unit",
    "visible_probabilities",
    "vote",
]
