"""Classic neural networks in plain NumPy, for learning and teaching."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

# The names offered here, by package. They load on first use, so that commands start quickly.
HOMES = {
    "matrix": ["Scaling"],
    "core": ["Model", "Step", "Trace", "load"],
    "feedforward": [
        "ThresholdUnit",
        "Circuit",
        "Perceptron",
        "Adaline",
        "MLP",
        "MLPRegressor",
        "RBFNetwork",
        "RBFRegressor",
        "CombinatorialNetwork",
    ],
    "memory": ["Hopfield", "ModernHopfield", "BoltzmannMachine", "KNeighbors"],
    "clustering": ["KMeans", "Agglomerative", "Divisive", "SpanningTreeClustering"],
    "projection": ["PCA", "HebbianPCA", "CurvilinearComponents"],
    "som": ["SOM", "Phase", "Lattice", "GrowingSOM", "GrowingGrid", "GrowingNeuralGas"],
    "competitive": [
        "NearestMean",
        "PrototypeClassifier",
        "LabelledMap",
        "LVQ",
        "Maxnet",
        "MexicanHat",
        "HammingNetwork",
        "Counterpropagation",
        "ART1",
    ],
}
__all__ = [name for names in HOMES.values() for name in names]

if TYPE_CHECKING:
    from neuralkit.clustering import *  # noqa: F403
    from neuralkit.competitive import *  # noqa: F403
    from neuralkit.core import *  # noqa: F403
    from neuralkit.feedforward import *  # noqa: F403
    from neuralkit.matrix import *  # noqa: F403
    from neuralkit.memory import *  # noqa: F403
    from neuralkit.projection import *  # noqa: F403
    from neuralkit.som import *  # noqa: F403


def publish(package: dict[str, Any]) -> None:
    """Give a package an `__all__` of what it imports, so that each public name is listed once.

    It imports them in the form `name as name`, which tells type checkers that they are public.
    """
    package["__all__"] = sorted(
        name
        for name, value in package.items()
        if not name.startswith("_") and value is not publish and not isinstance(value, ModuleType)
    )


def __getattr__(name: str) -> Any:
    for package, names in HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"neuralkit.{package}"), name)  # asked once
            return globals()[name]
    if name in HOMES or name in ("datasets", "plots", "routing", "terminal", "trophic"):
        return import_module(f"neuralkit.{name}")
    raise AttributeError(f"module 'neuralkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
