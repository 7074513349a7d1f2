"""The predictors in the order in which "Select the best columns" would keep them."""

import numpy as np

from workbench.engine.data import table as data
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.learned import rank_columns
from workbench.engine.data.summaries import sample_remark, some_rows
from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Name, Table, number

_MOST_ROWS, _MOST_CELLS = 50_000, 10_000_000
_MERITS = {
    Task.CLASSIFICATION: (
        "Information gain (bits)",
        "How much this column alone tells about the class. At 0, nothing clear was found. "
        "With two equally common classes, 1 tells everything.",
    ),
    Task.REGRESSION: (
        "Variance explained",
        "The share of the variance of the target's ranks that this column explains alone, beyond "
        "chance. At 0, nothing clear was found, and near 1 it tells everything.",
    ),
}


def ranking_table(table: data.Table, progress: Progress) -> Table:
    rows = some_rows(table.rows, min(_MOST_ROWS, _MOST_CELLS // len(table.columns)))
    problem = pose_problem(table.take(np.sort(rows)) if len(rows) < table.rows else table)
    ranked, gains = rank_columns(problem.samples, progress)
    gains = np.maximum(gains, 0)  # A useless column can be just below.
    merit, meaning = _MERITS[problem.target.task]
    bars, lines = gains / (gains.max() or 1), []
    for rank, position in enumerate(ranked.tolist(), 1):
        name = problem.predictors[position].name
        first = Name(name, key=name, bar=float(bars[position]))
        lines.append((first, number(gains[position], ".3f"), number(rank)))
    caption = (
        "For the eye only: this ranking has seen the rows that a run would test on, so keeping "
        "its best columns by hand would flatter the scores. Use Learned steps > Select the best "
        f"columns instead. {sample_remark(len(rows), table.rows)}"
    )
    return Table(
        "Ranking of the columns",
        ("Column", merit, "Rank"),
        lines,
        caption.strip(),
        meanings=("", meaning, "The order in which Select the best columns would keep them."),
    )
