"""The two kinds of file: `MODEL.save(model, path)`, `PROJECT.load(path)` and so on."""

from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.project import Project
from workbench.engine.storage.archive import FileKind

MODEL = FileKind("model", ".ewmodel", TrainedModel)
PROJECT = FileKind("project", ".ewproject", Project)
