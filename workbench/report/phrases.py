"""What the methods paragraphs of a run and of a study both say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from workbench.engine.data.recipe.step import Step
from workbench.engine.data.wording import joined
from workbench.engine.evaluation.history import changes
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.settings import PruneSettings
from workbench.report.citations import BY_LEARNER, references
from workbench.report.document import Paragraph, Section

_ENCODINGS = {
    "probabilities": "the members' class probabilities (Ting and Witten 1999)",
    "extended": "the members' extended class probabilities (Džeroski and Ženko 2004)",
    "labels": "the members' predicted classes",
    "votes": "the members' predicted classes",
    "paper": "the members' predicted classes and confidences (Lanes et al. 2017)",
}
_POOLS = {
    "mixed": "decision trees (CARTs, Breiman et al. 1984, and three kinds that also split on "
    "linear combinations of predictors)",
    "cart": "CART trees (Breiman et al. 1984)",
    "rf": "random-forest trees (Breiman 2001)",
    "extra-trees": "extremely randomised trees (Geurts et al. 2006)",
    "deep-forest": "forests, the last layer of a deep forest (Zhou and Feng 2017),",
}
BAGGING_SENTENCE = "Full bagging was as many plain CARTs as the pool had members."


def methods_section(text: str) -> Section:
    cited = Section("References", [Paragraph(work, "reference") for work in references(text)])
    return Section("Methods", [Paragraph(text), cited])


def software_sentence(versions: Mapping[str, str], seed: int) -> str:
    version = versions["ensemble-workbench"]
    return f"The analysis used Ensemble Workbench {version}, with random seed {seed}."


def level_1_sentences(metas: Sequence[Learner], usual_encoding: str) -> Iterator[str]:
    for encoding in dict.fromkeys(meta.encoding or usual_encoding for meta in metas):
        takers = [meta for meta in metas if (meta.encoding or usual_encoding) == encoding]
        yield f"Level 1 used {learners_text(takers)}, with {_ENCODINGS[encoding]} as input."


def pruning_clause(settings: PruneSettings) -> str:
    kind = _POOLS.get(settings.pool) or f"classifiers ({learners_text(settings.learners)}, in turn)"
    bagged = " on bootstrap samples (Breiman 1996)" * (settings.pool != "deep-forest")
    return (
        f"pool of {settings.pool_size:,} {kind} was trained{bagged}, and pruned by margin-based "
        "Pareto ensemble pruning (MBPEP; Hu et al. 2019), with the search of Qian et al. (2015)"
    )


def learners_text(learners: Sequence[Learner]) -> str:
    def described(learner: Learner) -> str:
        name, _, short = learner.title.removesuffix(")").partition(" (")
        changed = ", ".join(in_a_sentence(change) for change in changes(learner))
        aside = "; ".join(filter(None, (short, BY_LEARNER.get(learner.name), changed)))
        return in_a_sentence(name) + f" ({aside})" * bool(aside)

    return joined(list(map(described, learners)))


def steps_text(steps: Iterable[Step]) -> str:
    return "; ".join(in_a_sentence(step.describe()) for step in steps)


def in_a_sentence(title: str) -> str:
    is_name = not title[1:2].islower() or title.startswith("Pareto")
    return title if is_name else title[0].lower() + title[1:]
