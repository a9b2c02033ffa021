"""Views of data in fewer dimensions, and measures of what they keep."""

from neuralkit import publish
from neuralkit.projection.curvilinear import (
    CurvilinearComponents as CurvilinearComponents,
    continuity as continuity,
    curvilinear_update as curvilinear_update,
    stress as stress,
    trustworthiness as trustworthiness,
)
from neuralkit.projection.pca import (
    PCA as PCA,
    HebbianPCA as HebbianPCA,
    hebb_rule as hebb_rule,
    oja_rule as oja_rule,
    project as project,
    reconstruct as reconstruct,
    sanger_rule as sanger_rule,
)

publish(globals())
