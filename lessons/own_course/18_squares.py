# %% question
import numpy as np

from neuralkit.scenes import Bars, Slider, live
from neuralkit.terminal import draw


# %% figure powers
@live(power=Slider("power", 1, range(5)))
def powers(power):
    heights = np.arange(1, 6) ** power
    return Bars(heights), f"the last is {heights[-1]}"


draw(powers)

# %% square
squares = np.arange(1, 6) ** 2  # each times itself
print("the squares:", squares)

# %% try
