"""Networks in which units compete, and classifiers that work by the nearest prototype."""

from neuralkit import publish
from neuralkit.competitive.art import (
    ART1 as ART1,
    art_update as art_update,
    category_choice as category_choice,
    resonates as resonates,
)
from neuralkit.competitive.counterpropagation import (
    Counterpropagation as Counterpropagation,
    outstar_update as outstar_update,
)
from neuralkit.competitive.lateral import (
    HammingNetwork as HammingNetwork,
    Maxnet as Maxnet,
    MexicanHat as MexicanHat,
    agreements as agreements,
    hat_step as hat_step,
    hat_weights as hat_weights,
    maxnet_step as maxnet_step,
)
from neuralkit.competitive.lvq import (
    LVQ as LVQ,
    in_window as in_window,
    lvq_step as lvq_step,
    lvq_update as lvq_update,
)
from neuralkit.competitive.prototypes import (
    LabelledMap as LabelledMap,
    NearestMean as NearestMean,
    PrototypeClassifier as PrototypeClassifier,
    class_means as class_means,
    class_shares as class_shares,
    label_units as label_units,
    nearest_label as nearest_label,
)

publish(globals())
