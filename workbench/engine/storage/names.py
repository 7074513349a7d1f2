"""The name of every type that a file can hold.

These names, and the types' field names, are the file format. To change one, add a migration in
`migrations`. Classes and modules can be renamed freely.
"""

from workbench.engine.data.problem import Problem
from workbench.engine.data.recipe import Recipe, fitted
from workbench.engine.data.recipe.file import STEPS
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.samples import Preprocessing, Samples
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.deep_forest.model import Cascade, DeepForestModel
from workbench.engine.deep_forest.scanning import Scanner, Window
from workbench.engine.evaluation.calibration import Calibration
from workbench.engine.evaluation.diversity import Diversity
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan, Split
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.backpropagation import Weights
from workbench.engine.learners.boosting import BoostedModel
from workbench.engine.learners.discriminant import DiscriminantModel
from workbench.engine.learners.inputs import Inputs
from workbench.engine.learners.knn import KnnModel
from workbench.engine.learners.linear import LinearModel
from workbench.engine.learners.mlp import MlpModel
from workbench.engine.learners.naive_bayes import NaiveBayesModel
from workbench.engine.learners.regression.model_tree import ModelTree
from workbench.engine.learners.ripper import RuleList
from workbench.engine.learners.smo import SmoModel
from workbench.engine.learners.standard_inputs import StandardInputs
from workbench.engine.learners.svm import SvmModel
from workbench.engine.learners.trees.model import Trees
from workbench.engine.predicting.schema import Schema
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.project import Project, StudyDraft
from workbench.engine.pruning import result as pruning
from workbench.engine.pruning.ballot import Ballot
from workbench.engine.pruning.blends import BlendedTree
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.judging import JudgedPool
from workbench.engine.pruning.model import MarginRows, PrunedModel
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking import result as stacking
from workbench.engine.stacking.blend import BlendModel
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.combiners import Mixture
from workbench.engine.stacking.model import Member, StackModel
from workbench.engine.stacking.responses import LinearResponses, TreeResponses
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study import result as study
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.result import PastStudy

_DATA = {
    "table": Table,
    "column": Column,
    "chosen-column": ChosenColumn,
    "kind": Kind,
    "role": Role,
    "samples": Samples,
    "problem": Problem,
    "recipe": Recipe,
    "preprocessing": Preprocessing,
    "fill": fitted.Fill,
    "rescale": fitted.Rescale,
    "bins": fitted.Bins,
    "selection": fitted.Selection,
}
_MODELS = {
    "trained-model": TrainedModel,
    "schema": Schema,
    "stack": StackModel,
    "stack-member": Member,
    "calibration": Calibration,
    "pruned": PrunedModel,
    "margin-rows": MarginRows,
    "ballot": Ballot,
    "trees": Trees,
    "blended-tree": BlendedTree,
    "deep-forest": DeepForestModel,
    "cascade": Cascade,
    "scanner": Scanner,
    "scan-window": Window,
    "boosted": BoostedModel,
    "rules": RuleList,
    "naive-bayes": NaiveBayesModel,
    "inputs": Inputs,
    "standard-inputs": StandardInputs,
    "network": MlpModel,
    "network-weights": Weights,
    "linear-machines": SmoModel,
    "gaussian-machines": SvmModel,
    "neighbours": KnnModel,
    "linear": LinearModel,
    "discriminant": DiscriminantModel,
    "mixture": Mixture,
    "blend": BlendModel,
    "linear-responses": LinearResponses,
    "tree-responses": TreeResponses,
    "model-tree": ModelTree,
}
_RUNS = {
    "project": Project,
    "run": PastRun,
    "settings": RunSettings,
    "estimate": Estimate,
    "stack-settings": StackSettings,
    "stack-result": stacking.StackResult,
    "plan": Plan,
    "split": Split,
    "member-run": stacking.MemberRun,
    "member-results": stacking.MemberResults,
    "score": stacking.Score,
    "predictions": Predictions,
    "diversity": Diversity,
    "choice": stacking.Choice,
    "findings": stacking.Findings,
    "difference": Difference,
    "prune-settings": PruneSettings,
    "prune-result": pruning.PruneResult,
    "pool-search": pruning.PoolSearch,
    "final-pool": FinalPool,
    "judged-pool": JudgedPool,
    "front-point": FrontPoint,
    "tested-rows": pruning.TestedRows,
    "method-score": pruning.MethodScore,
}
_STUDIES = {
    "study": Study,
    "past-study": PastStudy,
    "study-draft": StudyDraft,
    "study-file": StudyFile,
    "study-stack-options": StackOptions,
    "study-prune-options": PruneOptions,
    "study-result": study.StudyResult,
    "study-row": study.StudyRow,
    "study-stack-figures": study.StackFigures,
    "study-stacked": study.Stacked,
    "study-prune-figures": study.PruneFigures,
    "study-noise-figures": study.NoiseFigures,
}

TYPES: dict[str, type] = {
    **_DATA,
    **_MODELS,
    **_RUNS,
    **_STUDIES,
    **{f"step/{step.key}": step for step in STEPS},
    **{f"learner/{name}": type(learner) for name, learner in METAS.items()},
    **{f"model/{name}": learner.own_model for name, learner in METAS.items() if learner.own_model},
}
