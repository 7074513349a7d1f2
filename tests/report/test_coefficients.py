from dataclasses import replace

import numpy as np
import pytest

from tests.samples import number_samples, table_of
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.data.samples import ScaledColumn
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.number_blend import NumberBlend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.document import Table
from workbench.report.fitted import entrant_parts
from workbench.report.models.registry import Setting, model_parts


@pytest.mark.parametrize("name", ["ridge", "pls", "elastic-net"])
@pytest.mark.parametrize("log_scale", [False, True])
def test_the_coefficients_per_unit_give_the_prediction(name, log_scale):
    rows = number_samples(gaps=0)
    values = rows.values * [1e-3, 50, 1, 1, 1] + [0, 900, 0, 0, 0]
    rows = replace(rows, values=values, log_scale=log_scale)
    model = REGRESSORS[name].fit_tuned(rows, 1, Progress()).model
    words = Vocabulary(list(map(ScaledColumn, table_of(rows).predictors)), ())
    *said, table = model_parts(model, Setting(words))
    assert ("logarithm" in table.caption) == bool(said) == log_scale
    total = np.full(len(values), table.rows[0][2].value)
    for term, _, coefficient in table.rows[1:]:
        column, _, label = term.text.partition(" = ")
        cells = values[:, int(column[1:])]
        total += coefficient.value * (cells == int(label) if label else cells)
    expected = np.exp(total) if log_scale else total
    undamped = expected <= rows.targets.max()
    np.testing.assert_allclose(model.outputs(values)[undamped, 0], expected[undamped])


def test_every_entrant_is_shown_and_the_blends_weights_sum_to_one():
    members = tuple(REGRESSORS[name] for name in ("ridge", "svm", "mlp", "knn"))
    settings = StackSettings(members=members, metas=(NumberBlend(),), folds=2, jobs=1)
    result = run_stack(table_of(number_samples(40)), settings, Progress())
    for entrant in result.entrants:
        parts = entrant_parts(result, entrant, Progress())
        text = " ".join(getattr(part, "text", "") or part.caption for part in parts)
        assert text
        assert not any(word in text for word in ("class", "vote", "probabilit"))
    [weights] = [
        one for one in entrant_parts(result, result.main, Progress()) if type(one) is Table
    ]
    assert sum(row[1].value for row in weights.rows) == pytest.approx(1, abs=0.005)
