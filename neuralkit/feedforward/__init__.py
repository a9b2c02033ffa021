"""Networks whose signals run one way: gates, linear units, the MLP, the RBF and rule networks."""

from neuralkit import publish
from neuralkit.feedforward.adaline import Adaline as Adaline, delta_rule as delta_rule
from neuralkit.feedforward.combinatorial import (
    CombinatorialNetwork as CombinatorialNetwork,
    fuzzy_and as fuzzy_and,
    fuzzy_evidence as fuzzy_evidence,
    fuzzy_or as fuzzy_or,
    pruned_weights as pruned_weights,
    reward_and_punish as reward_and_punish,
    written_rules as written_rules,
)
from neuralkit.feedforward.gates import (
    AND as AND,
    GATES as GATES,
    HALF_ADDER as HALF_ADDER,
    NAND as NAND,
    NOR as NOR,
    NOT as NOT,
    OR as OR,
    XOR as XOR,
    Circuit as Circuit,
    Gate as Gate,
    ThresholdUnit as ThresholdUnit,
    TruthTable as TruthTable,
    fires as fires,
)
from neuralkit.feedforward.mlp import (
    MLP as MLP,
    SLOPES as SLOPES,
    MLPRegressor as MLPRegressor,
    backward as backward,
    decide as decide,
    descend as descend,
    forward as forward,
    gradient_check as gradient_check,
    layer_deltas as layer_deltas,
    numerical_gradients as numerical_gradients,
    respond as respond,
)
from neuralkit.feedforward.network import (
    ACTIVATIONS as ACTIVATIONS,
    gaussian_units as gaussian_units,
    loss as loss,
    relu as relu,
    sigmoid as sigmoid,
    softmax as softmax,
    threshold as threshold,
)
from neuralkit.feedforward.perceptron import (
    Perceptron as Perceptron,
    perceptron_rule as perceptron_rule,
)
from neuralkit.feedforward.rbf import (
    RBFNetwork as RBFNetwork,
    RBFRegressor as RBFRegressor,
    centre_spacing as centre_spacing,
    output_layer as output_layer,
)

publish(globals())
