import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

import workbench
from workbench.api.estimator import Estimator
from workbench.engine.catalogue import LEARNERS, REGRESSORS

NAMES = [
    name for name in workbench.__all__ if name[0].isupper() and name not in ("UserError", "Model")
]
QUICK = {
    "Stacker": {"learners": "nb,c45", "folds": 3},
    "MBPEP": {"pool_size": 8},
    "RandomForest": {"trees": 10},
    "ExtraTrees": {"trees": 10},
    "Boosting": {"rounds": 10},
    "StackerRegressor": {"learners": "ridge,pls", "folds": 2},
    "MBPEPRegressor": {"pool_size": 8},
    "RandomForestRegressor": {"trees": 10},
    "ExtraTreesRegressor": {"trees": 10},
    "BoostingRegressor": {"rounds": 30},
}
# A weight changes a row's chance in a random draw, or counts relative to the others.
NOT_AS_REPEATED_ROWS = {"check_sample_weight_equivalence_on_dense_data": "weights are relative"}


def test_every_learner_has_an_estimator():
    kinds = {getattr(getattr(workbench, name), "kind", None) for name in NAMES}
    assert kinds == {None, *LEARNERS.values(), *REGRESSORS.values()}


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_passes_scikit_learns_common_checks(name):
    estimator = getattr(workbench, name)(**QUICK.get(name, {}))
    assert isinstance(estimator, Estimator)
    results = check_estimator(
        estimator, expected_failed_checks=NOT_AS_REPEATED_ROWS, on_skip=None, on_fail=None
    )
    assert len(results) > 40
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Stacker", "MBPEP"])
def test_the_ensembles_are_accurate_at_their_defaults(name):
    assert (
        cross_val_score(getattr(workbench, name)(), *load_wine(return_X_y=True), cv=3).mean() > 0.9
    )


def test_parameters_can_be_searched_and_are_checked():
    search = GridSearchCV(workbench.CART(), {"depth": np.array([1, 4])}).fit(
        *load_wine(return_X_y=True)
    )
    assert search.best_params_ == {"depth": 4}
    with pytest.raises(ValueError, match="Maximum depth must be"):
        workbench.CART(depth=-1).fit([[0], [1]], [0, 1])
    with pytest.raises(TypeError):
        workbench.CART(trees=1)


def test_a_frame_with_labels_and_dates_goes_to_a_file_and_back(tmp_path):
    frame = pd.DataFrame(
        {
            "soil": ["loam", "clay", None, "sand"] * 10,
            "wet": [True, False] * 20,
            "seen": pd.date_range("2021-01-01", periods=40),
            "height": pd.array([1, None, 3, 4] * 10, "Int64"),
        }
    )
    species = pd.Series(np.where(frame["soil"] == "loam", "oak", "ash"), name="species")
    stack = workbench.Stacker(learners=["nb", workbench.C45(prune=False), "c45"]).fit(
        frame, species
    )
    assert stack.score(frame, species) == 1
    for _ in range(2):
        stack.save(tmp_path / "trees.ewmodel")
    frame.to_csv(tmp_path / "trees.csv")
    with pytest.raises(workbench.UserError, match="is a table of data"):
        stack.save(tmp_path / "trees.csv")

    model = workbench.load_model(tmp_path / "trees.ewmodel")
    shuffled = frame[::-1][["height", "seen", "wet", "soil"]].assign(extra=1)
    with pytest.warns(UserWarning, match="trained on 40 rows"):
        assert model.predict(shuffled).tolist() == species[::-1].tolist()
    frame = frame.assign(seen=frame["seen"] + pd.Timedelta(hours=1))
    np.testing.assert_allclose(model.predict_proba(frame), stack.predict_proba(frame), atol=1e-6)
    with pytest.warns(UserWarning, match="'peat'"):
        model.predict(frame.assign(soil=["peat", *frame.soil[1:]]))
    with pytest.raises(workbench.UserError, match="lacks 1 column: 'wet'"):
        model.predict(frame.drop(columns="wet"))


def test_random_states_and_jobs_are_taken_as_scikit_learn_does(monkeypatch):
    X, y = load_diabetes(return_X_y=True)

    def fitted(**given):
        return workbench.ExtraTreesRegressor(trees=2, **given).fit(X[:60], y[:60]).predict(X[60:])

    shared = np.random.RandomState(0)
    first, second = fitted(random_state=shared), fitted(random_state=shared)
    assert (first != second).any()
    np.testing.assert_array_equal(first, fitted(random_state=np.random.RandomState(0)))
    monkeypatch.setattr(np.random.mtrand, "_rand", np.random.RandomState(0))
    np.testing.assert_array_equal([fitted(random_state=None) for _ in "ab"], [first, second])
    np.testing.assert_array_equal(*(fitted(random_state=2**32 - 1, n_jobs=n) for n in (None, -99)))

    monkeypatch.setattr("workbench.engine.runtime.parallel.cpu_count", lambda: 4)
    stack = workbench.StackerRegressor(learners="ridge", folds=2, n_jobs=-2).fit(X, y)
    assert stack.model_.settings.jobs == 3
    for wrong in ({"n_jobs": 0}, {"random_state": -1}, {"random_state": "a"}):
        with pytest.raises(ValueError, match=r"n_jobs|[Ss]eed"):
            fitted(**wrong)


@pytest.mark.parametrize("name", ["RidgeRegressor", "StackerRegressor", "MBPEPRegressor"])
@pytest.mark.parametrize("log_scale", [False, True])
def test_a_regressors_intervals_hold_and_are_saved(name, log_scale, tmp_path):
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    quick = {"pool_size": 40} if name == "MBPEPRegressor" else QUICK.get(name, {})
    estimator = getattr(workbench, name)(log_scale=log_scale, **quick)
    values = estimator.fit(X[:240], y[:240]).predict(new := X[240:])
    assert estimator.score(new, y[240:]) > 0.25
    estimator.save(tmp_path / "a.ewmodel")
    model, bounds = workbench.load_model(tmp_path / "a.ewmodel"), estimator.predict_interval(new)
    assert 0.83 < np.mean((bounds[:, 0] <= y[240:]) & (y[240:] <= bounds[:, 1])) < 0.97
    np.testing.assert_array_equal(model.predict(new), values)
    np.testing.assert_array_equal(model.predict_interval(new), bounds)
    assert model.task == "regression"
    with pytest.raises(workbench.UserError, match="Use predict or predict_interval"):
        model.predict_proba(new)


def test_groups_keep_replicates_from_narrowing_an_interval():
    random, groups = np.random.default_rng(0), np.arange(160) // 4
    X, y = random.normal(size=(40, 3))[groups], random.normal(size=40)[groups]
    X += random.normal(0, 1e-3, X.shape)
    widths = [
        np.diff(workbench.ExtraTreesRegressor(trees=5).fit(X, y, groups=one).predict_interval(X))
        for one in (None, groups)
    ]
    assert widths[0].mean() < 2.5 < widths[1].mean()


def test_a_regressor_refuses_what_is_not_for_it():
    X, y = load_diabetes(return_X_y=True)
    for given, words in [
        ({"learners": [workbench.CART()]}, "for a continuous target"),
        ({"learners": [workbench.CARTRegressor(log_scale=True)]}, "share one scale"),
        ({"metric": "accuracy"}, "Use rmse"),
        ({"log_scale": True}, "no logarithm"),
    ]:
        with pytest.raises(ValueError, match=words):
            workbench.StackerRegressor(**given).fit(X, y - 100 * ("log_scale" in given))
    assert not {"balance", "costs"} & set(workbench.StackerRegressor().get_params())
    assert not {"balance", "margin"} & set(workbench.MBPEPRegressor().get_params())


def test_a_file_reads_into_a_frame(tmp_path):
    (tmp_path / "plots.csv").write_text("id;mass;seen\n007;1,5;2021-04-30\n012;;\n")
    frame = workbench.read_frame(tmp_path / "plots.csv")
    assert frame.iloc[0].tolist() == ["007", 1.5, pd.Timestamp("2021-04-30")]
    assert frame.iloc[1].isna().tolist() == [False, True, True]
