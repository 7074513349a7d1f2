import pytest

from tests.shared import needs_shared, shared_table
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.run import run_stack

pytestmark = pytest.mark.slow


@needs_shared
@pytest.mark.parametrize(
    ("name", "best_member", "best_stack", "dis", "printed_df"),
    [
        ("balance-scale", 0.907, 0.954, 0.13, 0.78),
        ("sonar", 0.822, 0.856, 0.27, 0.62),
        ("vehicle", 0.817, 0.837, 0.30, 0.55),
    ],
)
def test_reproduces_table_2(name, best_member, best_stack, dis, printed_df):
    result = run_stack(shared_table(name), PAPER.changed(protocol="paper"), Progress())
    accuracies = (result.best_member.accuracy, result.accuracy)
    assert accuracies == pytest.approx((best_member, best_stack), abs=0.03)
    values = result.members.diversity.values
    assert (values["dis"], values["both_correct"]) == pytest.approx((dis, printed_df), abs=0.02)
