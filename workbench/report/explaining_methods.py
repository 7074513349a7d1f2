"""How a run's models were explained, as sentences for its methods."""

from collections.abc import Iterator

from workbench.engine.data.clusters import STRONG, most_clusters
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.columns import LEAST_SHARE
from workbench.engine.explaining.kept import explanations_of
from workbench.engine.explaining.losses import LOSSES
from workbench.report.citations import Citations


def explaining_sentences(result: RunResult, cite: Citations) -> Iterator[str]:
    importances, cases = explanations_of(result)
    if importances:
        yield (
            "The importance of a predictor was its Shapley share of the rise in "
            f"{LOSSES[result.task].noun} when test rows were given the values of other "
            f"held-out rows ({cite('Casalicchio et al. 2019')})."
        )
        clusters = [effect.cluster for effect in importances[0][1].effects]
        if any(cluster.band for cluster in clusters):
            yield "Neighbouring wavelengths were taken together, in bands."
        if any(len(cluster.columns) > 1 and not cluster.band for cluster in clusters):
            how = f"average linkage down to a rank correlation of {STRONG}"
            if len(clusters) == most_clusters(len(result.plan.problem.predictors)):
                how = f"the method of {cite.named('Ward 1963')} on their rank correlations"
            yield f"Predictors were clustered without the target, by {how}."
        yield (
            "A share was said to stand out if a t-test found it at a false discovery rate of 5% "
            f"({cite('Benjamini and Hochberg 1995')}), and it was at least {LEAST_SHARE:.0%} of a "
            "whole rise that was itself significant."
        )
    if cases:
        yield (
            "Single predictions were explained by Shapley values "
            f"({cite('Štrumbelj and Kononenko 2014')}), against typical cases that summed up "
            "strata of training rows with similar predictions."
        )
