"""Views of data in fewer dimensions, and measures of what they keep."""

from neuralkit.projection.curvilinear import (
    CurvilinearComponents,
    continuity,
    curvilinear_update,
    stress,
    trustworthiness,
)
from neuralkit.projection.pca import (
    PCA,
    HebbianPCA,
    hebb_rule,
    oja_rule,
    project,
    reconstruct,
    sanger_rule,
)

__all__ = [
    "PCA",
    "CurvilinearComponents",
    "HebbianPCA",
    "continuity",
    "curvilinear_update",
    "hebb_rule",
    "oja_rule",
    "project",
    "reconstruct",
    "sanger_rule",
    "stress",
    "trustworthiness",
]
