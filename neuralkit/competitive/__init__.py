"""Networks in which units compete, and classifiers that work by the nearest prototype."""

from neuralkit.competitive.art import ART1, art_update, category_choice, resonates
from neuralkit.competitive.counterpropagation import Counterpropagation, outstar_update
from neuralkit.competitive.lateral import (
    HammingNetwork,
    Maxnet,
    MexicanHat,
    agreements,
    hat_step,
    hat_weights,
    maxnet_step,
)
from neuralkit.competitive.lvq import LVQ, in_window, lvq_step, lvq_update
from neuralkit.competitive.prototypes import (
    LabelledMap,
    NearestMean,
    PrototypeClassifier,
    class_means,
    class_shares,
    label_units,
    nearest_label,
)

__all__ = [
    "ART1",
    "LVQ",
    "Counterpropagation",
    "HammingNetwork",
    "LabelledMap",
    "Maxnet",
    "MexicanHat",
    "NearestMean",
    "PrototypeClassifier",
    "agreements",
    "art_update",
    "category_choice",
    "class_means",
    "class_shares",
    "hat_step",
    "hat_weights",
    "in_window",
    "label_units",
    "lvq_step",
    "lvq_update",
    "maxnet_step",
    "nearest_label",
    "outstar_update",
    "resonates",
]
