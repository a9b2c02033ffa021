# %% 1
penguin = ["medium", "two_legs", "feathers", "hunts", "swims"]
ostrich = ["big", "two_legs", "feathers", "runs"]
whale = ["big", "hunts", "swims"]
rows = [np.isin(animals.columns, x) * 1.0 for x in (penguin, ostrich, whale)]
lands = np.take(legend, owners[zoo.predict(rows)])
away = [zoo.quantization_error([row]) for row in rows]
print(lands, np.round(away, 2))

# %% 2
marked = datasets.load_animals(symbol=0.2).X
roomy = SOM((10, 10), "rectangular", random_state=0).fit(marked)
owl, hawk = roomy.predict(marked)[[4, 5]]
print(owl, hawk)
draw(scenes.labels(roomy, marked, names))

# %% 3
fierce = animals.X * np.where(np.array(animals.columns) == "hunts", 3, 1)
hunt = SOM((6, 6), "rectangular", random_state=0).fit(fierce)
draw(scenes.labels(hunt, fierce, names))
for rows in (animals.X, fierce):
    print(*names[np.argsort(((rows - rows[6]) ** 2).sum(axis=1))[1:7]])

# %% 4
two = X[:, [0, 2]]
company(SOM((6, 9), scaling="zscore", random_state=0).fit(two), two)

# %% 5
from pathlib import Path

from neuralkit.io import read_table

path, agreement = Path("start-business.csv"), {}
if path.exists():
    survey = read_table(path)
    B = survey.matrix(survey.select("procedures_man:paid_in_min"))
    economies = SOM((15, 15), scaling="zscore", random_state=0).fit(B)
    for column in ("facility_group", "income_group"):
        groups = np.array(survey.text(column))
        near, anywhere = agreement[column] = kinship(economies, B, groups)
        print(f"{column:15} neighbours {near:.0%}, any two {anywhere:.0%}")
    codes, ease = survey.text("country_code"), survey.text("facility_group")
    draw(scenes.labels(economies, B, codes, groups=ease))
else:
    print(f"There is no {path} in this folder, so this map is skipped.")
