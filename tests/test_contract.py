"""What every model promises."""

import json
import pickle
from dataclasses import FrozenInstanceError, dataclass, replace

import numpy as np
import pandas as pd
import pytest
from every_model import (
    BINARY,
    MEMORIES,
    MODELS,
    SAVED,
    answers,
    asking,
    name,
    rows_for,
    targets_for,
    trained,
)
from numpy.testing import assert_allclose, assert_array_equal

import neuralkit as nk
from neuralkit.core import Count, Share, Start


def each(models):
    return pytest.mark.parametrize("model", models, ids=name)


BATCH_MAP = nk.SOM((3, 2), algorithm="batch")
every_model = each([*MODELS, BATCH_MAP])
answering = each([model for model in MODELS if asking(model)])
# The others answer with the values that they are given, or take binary patterns only.
geometric = each(
    [
        model
        for model in [*MODELS, BATCH_MAP]
        if not isinstance(model, (*BINARY, nk.Maxnet, nk.MexicanHat))
    ]
)


def test_no_model_is_left_out():
    public = [getattr(nk, each) for each in nk.__all__]
    models = {kind for kind in public if isinstance(kind, type) and issubclass(kind, nk.Model)}
    assert models - {type(model) for model in MODELS} == {nk.Model, nk.ThresholdUnit, nk.Circuit}
    assert {path.name.split(".")[0] for path in SAVED.glob("*.nk")} >= {
        kind.__name__ for kind in models - {nk.Model}
    }


@every_model
def test_fitting_twice_equals_a_fresh_fit_and_changes_nothing_else(model, capsys):
    X, global_state = rows_for(model), np.random.get_state()[1].copy()  # noqa: NPY002
    twice = trained(model, X[::-1]).fit(X, targets_for(model))
    assert_array_equal(answers(twice, X), answers(trained(model, X.tolist())))
    assert twice.history_ == trained(model).history_
    assert twice.get_params() == model.get_params()
    assert_array_equal(X, rows_for(model))
    assert_array_equal(np.random.get_state()[1], global_state)  # noqa: NPY002
    assert capsys.readouterr() == ("", "")


@every_model
def test_a_model_does_not_hold_on_to_the_callers_array(model):
    X = rows_for(model)
    fitted = trained(model, X)
    X[:] = 1
    assert_array_equal(answers(fitted), answers(trained(model)))


@every_model
@pytest.mark.parametrize("detail", ["epoch", "sample"])
def test_a_traced_fit_equals_a_plain_one_and_its_steps_never_change(model, detail):
    traced, steps, copies = replace(model), [], []
    for step in traced.fit_steps(rows_for(model), targets_for(model), detail=detail):
        steps.append(step)
        copies.append(pickle.dumps(dict(step.state)))
    plain = trained(model)
    assert_allclose(answers(traced), answers(plain), atol=1e-9)
    assert traced.history_ == [pytest.approx(entry) for entry in plain.history_]
    assert [step.index for step in steps] == list(range(len(steps)))
    for step, copy in zip(steps, copies, strict=True):
        for key, value in pickle.loads(copy).items():
            if isinstance(value, np.ndarray | tuple):
                np.testing.assert_equal(step.state[key], value)
    with pytest.raises(FrozenInstanceError):
        steps[0].index = 7


@every_model
@pytest.mark.parametrize("detail", ["epoch", "sample"])
def test_a_model_stopped_early_is_usable(model, detail, tmp_path):
    stopped = replace(model)
    next(stopped.fit_steps(rows_for(model), targets_for(model), detail=detail))
    assert answers(stopped).shape == answers(trained(model)).shape
    stopped.save(tmp_path / "model.nk")
    assert_array_equal(answers(nk.load(tmp_path / "model.nk")), answers(stopped))


@every_model
def test_saving_then_loading_changes_nothing(model, tmp_path):
    fitted = trained(model)
    fitted.save(tmp_path / "first.nk")
    loaded = nk.load(tmp_path / "first.nk")
    loaded.save(tmp_path / "second.nk")
    assert (tmp_path / "first.nk").read_bytes() == (tmp_path / "second.nk").read_bytes()
    assert loaded.get_params() == model.get_params()
    assert_array_equal(answers(loaded), answers(fitted))


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.json")), ids=lambda path: path.stem)
def test_models_saved_by_earlier_releases_give_the_same_answers(path):
    expected, model = json.loads(path.read_text("utf-8")), nk.load(path.with_suffix(".nk"))
    assert_allclose(answers(model, expected["rows"]), expected["answers"], atol=1e-6)


@pytest.mark.parametrize("kind", [nk.Perceptron, nk.LVQ, nk.GrowingNeuralGas])
def test_a_saved_setting_is_kept_unless_it_has_since_gone(kind):
    path = SAVED / "0.2.0" / f"{kind.__name__}.nk"
    assert b'"engine": "fast"' in path.read_bytes()
    expected = json.loads((SAVED / "0.2.0" / "answers.json").read_text("utf-8"))[kind.__name__]
    model = nk.load(path)
    assert answers(model).tolist() == expected
    assert model.get_params().get("engine") == ("fast" if kind is nk.Perceptron else None)
    assert trained(model).history_


def test_a_router_saved_by_the_first_release_keeps_its_tour():
    solution = nk.load(SAVED / "Router.v1.nk").solution_
    assert solution.length == solution.problem.length(solution.routes) == 14  # round a 3 x 4 box


@every_model
def test_epochs_are_numbered_from_one(model):
    steps = replace(model).fit_steps(rows_for(model), targets_for(model))
    numbers = [step.metrics["epoch"] for step in steps if step.event == "epoch"]
    assert numbers[:1] in ([], [1])


@every_model
def test_stored_labels_equal_predict(model):
    fitted = trained(model)
    assert_array_equal(getattr(fitted, "labels_", answers(trained(model))), answers(fitted))


@geometric
def test_shifting_the_data_changes_no_answer(model):
    X = rows_for(model) + 1.7e9
    assert_allclose(answers(trained(model, X), X), answers(trained(model)), atol=1e-3)


@geometric
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_extreme_scales_are_refused(model, scale):
    with pytest.raises(ValueError, match=r"(?i)rescale"):
        trained(model, rows_for(model) * scale)


@geometric
def test_small_integers_do_not_overflow_and_a_constant_column_does_no_harm(model):
    X = np.rint(rows_for(model) * [35, 35, 0] + 30).astype(np.uint8)
    found = answers(trained(model, X), X)
    assert np.isfinite(found).all()
    assert_array_equal(found, answers(trained(model, X.astype(float)), X.astype(float)))


@geometric
def test_identical_rows_train_without_nan_or_are_refused_by_name(model):
    X = np.ones_like(rows_for(model))
    try:
        fitted = trained(model, X)
    except ValueError as error:
        assert "distinct" in str(error)
    else:
        assert np.isfinite(answers(fitted, X)).all()


@every_model
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_cell_is_named_at_once_and_earlier_training_is_kept(model, bad):
    fitted, X = trained(model), rows_for(model)
    X[3, 1] = bad
    if np.isnan(bad) and model._allows_missing:
        assert np.isfinite(answers(trained(model, X), X)).all()
        return
    with pytest.raises(ValueError, match="row 3, column 1"):
        fitted.fit_steps(X, targets_for(model))
    assert_array_equal(answers(fitted), answers(trained(model)))


@every_model
def test_every_setting_is_checked_at_once_and_numpy_integers_count(model):
    for setting, value in model.get_params().items():
        fitted = trained(model).set_params(**{setting: "misspelt"})
        if setting not in ("init_labels", "momentum"):  # read only along with another setting
            with pytest.raises(ValueError):
                fitted.fit_steps(rows_for(model), targets_for(model))
                pytest.fail(f"{setting} was not checked")
        if type(value) is int:
            same = trained(replace(model, **{setting: np.int32(value)}))
            assert_array_equal(answers(same), answers(trained(model)))
    with pytest.raises(ValueError, match="must be one of"):
        replace(model).set_params(misspelt=1)


@answering
def test_too_few_columns_are_refused(model):
    with pytest.raises(ValueError):
        answers(trained(model), rows_for(model)[:, :1])


@answering
def test_columns_are_matched_by_name(model):
    frame = pd.DataFrame(rows_for(model)).add_prefix("column ")
    fitted = trained(model, frame)
    refused = [frame.add_prefix("other ")]
    if isinstance(model, MEMORIES):
        refused.append(frame.iloc[:, ::-1])
    else:
        assert_array_equal(answers(fitted, frame.iloc[:, ::-1]), answers(fitted))
    for other in refused:
        with pytest.raises(ValueError, match="trained on columns"):
            answers(fitted, other)


@answering
def test_an_untrained_model_says_so(model):
    with pytest.raises(ValueError, match="not fitted"):
        answers(replace(model))


@each([model for model in MODELS if model._role == "classifier" and not isinstance(model, BINARY)])
def test_labels_may_be_text(model):
    names = np.array(["carp", "dourado", "piranha"])
    fitted = replace(model).fit(rows_for(model), list(names[targets_for(model)]))
    assert_array_equal(answers(fitted), names[answers(trained(model))])


def test_a_model_of_your_own_needs_only_a_training_loop():
    @dataclass(eq=False, repr=False)
    class Drift(nk.Model):
        epochs: "Count | None" = None
        rate: "Share" = 0.5

        def training_loop(self, X, y, detail):
            self.place_ = np.zeros(X.shape[1])
            yield Start("curves", self.epochs, {"place": self.place_})
            for epoch in range(1, (self.epochs or 2) + 1):
                self.place_ += self.rate * (X[0] - self.place_)
                yield "epoch", {"epoch": epoch}, {"place": self.place_}

    steps = Drift().fit_steps([[8.0]])
    assert [step.state["place"].item() for step in (steps.start, *steps)] == [0, 4, 6]
    for setting in ({"epochs": 0}, {"rate": 1.5}, {"rate": None}):
        with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
            Drift(**setting).fit_steps([[8.0]])
