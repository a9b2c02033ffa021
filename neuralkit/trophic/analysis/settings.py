"""The choices of an analysis. Where Francisco (2004) made the same choice, it is the default."""

from collections.abc import Sequence
from dataclasses import dataclass

from neuralkit.matrix import check_choice, check_count, check_flag, check_number
from neuralkit.som import REGION_METHODS

REGION_RULES = ("dominant", *REGION_METHODS)
SHAPE, MOST_SIDE = (8, 6), 20
FULL_EPOCHS, MIN_STOMACHS = 350, 10
TRAINING_SHARE = 0.7


@dataclass(frozen=True)
class StudySettings:
    """What `analyse` takes as keywords, and the command as options.

    min_stomachs  a species with fewer non-empty stomachs in a period is left out of it
    threshold     the share of its stomachs that a specialist has in one guild's region
    regions       "dominant": each unit joins its largest guild; or a linkage, or "kmeans"
    n_regions     for a linkage or k-means; without it, the best silhouette decides
    hellinger     train on the square roots of the proportions
    equal_weight  every species shapes the map equally, however many stomachs it has
    split         the guild to divide into sub-guilds; without it, the largest
    epochs        of each period's main map; without it, 350, or fewer for a large survey
    maps          how many maps to average; without it, as many as settle the calls
    seed          the same seed gives the same result
    size_classes  the lengths that part the classes; without them, each species gets even classes
    compare       species to test against each other, or "all"
    meals         how many kinds of meal to find; without it, as many as fit best
    shape         the rows and columns of the map of meals
    """

    min_stomachs: int = MIN_STOMACHS
    threshold: float = 2 / 3
    regions: str = "dominant"
    n_regions: int | None = None
    hellinger: bool = False
    equal_weight: bool = False
    split: str | None = None
    epochs: int | None = None
    maps: int | None = None
    seed: int = 0
    size_classes: Sequence[float] = ()
    compare: str | Sequence[str] = ()
    meals: int | None = None
    shape: tuple[int, int] = SHAPE

    def __post_init__(self) -> None:
        check_count("min_stomachs", self.min_stomachs)
        check_number("threshold", self.threshold, 0.5, 1)
        check_choice("regions", self.regions, REGION_RULES)
        check_flag("hellinger", self.hellinger)
        check_flag("equal_weight", self.equal_weight)
        check_count("seed", self.seed, low=0)
        spans = ("n_regions", 2, 24), ("epochs", 2, 10_000), ("maps", 1, 1000)
        for name, low, high in (*spans, ("meals", 1, MOST_SIDE)):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name), low, high)
        if len(self.shape) != 2 or not all(2 <= side <= MOST_SIDE for side in self.shape):
            raise ValueError(f"--shape takes two sides from 2 to {MOST_SIDE}, as in 10x8.")
        limits = [check_number("size_classes", limit) for limit in self.size_classes]
        if limits != sorted(set(limits)):
            raise ValueError("--size-classes must rise, as in 15,25,40.")
        if self.n_regions and self.regions == "dominant":
            raise ValueError(
                "The dominant-food rule finds its own number of regions. To set one, also choose "
                f"the regions from {', '.join(REGION_METHODS)}."
            )
