"""One member of a pool, written out for a person to read."""

import numpy as np

from workbench.engine.data.table import Column, Kind
from workbench.engine.explaining.readable import Vocabulary, rules_text, tree_text
from workbench.engine.learners.ripper import RuleList
from workbench.engine.learners.trees.model import Trees
from workbench.engine.pruning.blends import NO_LABEL, BlendedTree
from workbench.engine.pruning.final import FinalPool
from workbench.engine.runtime.arrays import Records


def member_text(pool: FinalPool, member: int) -> str:
    model = pool.judged.members[member]
    words = _BlendWords(pool.predictors, pool.target, pool.judged.preprocessing)
    if isinstance(model, BlendedTree):
        formulas = words.adopt_blends(model)
        return "\n".join([*formulas, "", tree_text(model.tree, words)]).lstrip("\n")
    if isinstance(model, Trees) and len(model.roots) == 1 and not pool.judged.cascade:
        return tree_text(model, words)
    if isinstance(model, RuleList):
        return rules_text(model, words)
    return "This member is no single tree or list of rules, so it cannot be written out."


class _BlendWords(Vocabulary):
    def adopt_blends(self, model: BlendedTree) -> list[str]:
        """Speak of the model's own columns from now on. Returns each blend's formula."""
        names = [f"Blend {number + 1}" for number in range(len(model.blends))]
        formulas = [f"{n} = {self._sum(b)}" for n, b in zip(names, model.blends, strict=True)]
        self.columns = [self.columns[column] for column in model.columns]
        self.columns += [Column(name, Kind.NUMERIC, np.empty(0)) for name in names]
        self._units = np.hstack([self._units[:, model.columns], np.tile([[0], [1]], len(names))])
        return formulas

    def _sum(self, blend: Records) -> str:
        text = ""
        for column, label, centre, weight in blend[blend["weight"] != 0].tolist():
            if label == NO_LABEL:
                origin, unit = self._units[:, column]
                value, centre, weight = (
                    self.columns[column].name,
                    origin + unit * centre,
                    weight / unit,
                )
            else:
                value = f"[{self.test(column, '=', label)}]"
            text += f" {_signed(weight, 4)} × ({value} {_signed(-centre, 6)})"
        return text.removeprefix(" +").strip()


def _signed(number: float, digits: int) -> str:
    return f"{'−' if number < 0 else '+'} {abs(number):.{digits}g}"
