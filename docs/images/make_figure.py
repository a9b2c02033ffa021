"""Draw the figure of docs/library.md: python docs/images/make_figure.py"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from neuralkit import SOM, datasets, plots

penguins = datasets.load_penguins()
som = SOM((9, 10), scaling="zscore", random_state=0).fit(penguins.X)
regions = som.regions(3, X=penguins.X)
species, kinds = np.unique(penguins.labels, return_inverse=True)
counts = np.zeros((len(som.weights_), len(species)))
np.add.at(counts, (som.winners(penguins.X), kinds), 1)

figure = Figure(figsize=(10.5, 3.2))
left, middle, right = figure.subplots(1, 3, gridspec_kw={"wspace": 0.08})
plots.plot_mesh(som, penguins.X, penguins.labels, ax=left).get_legend().remove()
plots.plot_u_matrix(som, ax=middle)
plots.plot_pie_plane(som, species, shares=counts, regions=regions, ax=right)
plots.set_title(left, f"A map of {len(penguins.X)} penguins")
plots.set_title(middle, "Its U-matrix")
plots.set_title(right, "Three clusters, and the true species")
for ax in figure.axes:
    ax.set_anchor("N")

path = Path(__file__).with_name("figure.png")
plots.save_figure(figure, path)
with Image.open(path) as image:
    small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=100)
small.save(path, optimize=True)
