"""Which kind of target a study is for. Its files decide that, once for all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.roles import class_problem, guess_roles
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.definition import StudyFile
from workbench.engine.study.files import prepare_file


def commonest_first(tasks: Iterable[Task]) -> list[Task]:
    """Rank the tasks of some files. Classification wins a tie. With no files, all tasks tie."""
    counts = Counter(tasks)
    ranked = sorted(filter(counts.get, Task), key=lambda task: -counts[task])
    return ranked or list(Task)


def settled_task(tasks: Sequence[Task], unread: int) -> Task | None:
    """Return the commonest of these tasks, or None if the unread files could change which it is."""
    leaders = {commonest_first([*tasks, *[task] * unread])[0] for task in Task}
    return leaders.pop() if len(leaders) == 1 else None


def tasks_among(files: Sequence[StudyFile], recipe: Recipe, progress: Progress) -> list[Task]:
    """Read the files, and rank the tasks of those that have a usable target."""
    tasks = []
    for place, file in enumerate(files):
        progress.report(0, f"Finding the target of file {place + 1:,} of {len(files):,}")
        with suppress(Exception):  # The study will give the cause, in that file's row.
            table = guess_roles(prepare_file(file, recipe, progress.silent()).table)
            if not class_problem(target := table.with_role(Role.CLASS)[0]):
                tasks.append(target.task)
        progress.check()  # A stop within that block was suppressed too.
    return commonest_first(tasks)


def other_kind_problem(target: str, own: Task, study: Task) -> str:
    """Say why a file with this target cannot join the study, or nothing if it can."""
    if own is study:
        return ""
    if own is Task.REGRESSION:
        return (
            f"'{target}' is a continuous measurement, but this study predicts classes. Choose "
            "another class column, or give the file a study of its own."
        )
    return (
        f"'{target}' holds labels, but this study predicts numbers. Choose another target, or "
        "remove the file. If they are amounts, choose to predict a number (--task regression)."
    )
