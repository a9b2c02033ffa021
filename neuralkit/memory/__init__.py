"""Networks that remember: Hopfield's, old and new, the Boltzmann machine and nearest neighbours."""

from neuralkit import publish
from neuralkit.memory.boltzmann import (
    BoltzmannMachine as BoltzmannMachine,
    Machine as Machine,
    boltzmann_rule as boltzmann_rule,
    dream as dream,
    free_energy as free_energy,
    hidden_probabilities as hidden_probabilities,
    log_partition as log_partition,
    visible_probabilities as visible_probabilities,
)
from neuralkit.memory.capacity import (
    HEBBIAN_CAPACITY as HEBBIAN_CAPACITY,
    Capacity as Capacity,
    capacity_experiment as capacity_experiment,
    corrupt as corrupt,
)
from neuralkit.memory.hopfield import (
    MAX_UNITS as MAX_UNITS,
    RULES as RULES,
    Hopfield as Hopfield,
    activations as activations,
    contribution_matrix as contribution_matrix,
    energy as energy,
    hebb_weights as hebb_weights,
    pseudoinverse_weights as pseudoinverse_weights,
    settle as settle,
    storkey_update as storkey_update,
    sweep_in_turn as sweep_in_turn,
    update_all as update_all,
    update_unit as update_unit,
)
from neuralkit.memory.modern import (
    ModernHopfield as ModernHopfield,
    attention as attention,
    attention_update as attention_update,
    modern_energy as modern_energy,
)
from neuralkit.memory.neighbours import (
    KNeighbors as KNeighbors,
    nearest_examples as nearest_examples,
    vote as vote,
)
from neuralkit.memory.patterns import Recollection as Recollection

publish(globals())
