"""The two kinds of file: `MODEL.save(model, path)`, `PROJECT.load(path)` and so on."""

from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects import former_runs  # noqa: F401 (it registers their migrations)
from workbench.engine.projects.project import Project
from workbench.engine.stacking import catalogue  # noqa: F401 (it registers the learners)
from workbench.engine.storage.archive import FileKind

MODEL = FileKind("model", ".ewmodel", TrainedModel)
PROJECT = FileKind("project", ".ewproject", Project)
