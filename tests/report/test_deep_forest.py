from tests.report.test_words import methods_of, report_of
from workbench.engine.evaluation.history import setting_texts
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.report.document import Figure
from workbench.report.rerun import command


def has_layers_figure(run):
    figures = [part for _, part in report_of(run).walk() if isinstance(part, Figure)]
    return any("accuracy by layer" in figure.caption for figure in figures)


def test_a_member_is_described_cited_and_plotted(plants, stacked):
    run = stacked(plants(), members=(DeepForest(forests=10, trees=2, pruning="kappa"),))
    text = methods_of(run)
    assert "deep forest (Zhou and Feng 2017) with its last" in text and "Hu et al. (2019)" in text
    assert "layers of 10 forests of 2 trees" in text and "scanned" not in text
    assert has_layers_figure(run) and not has_layers_figure(stacked(plants()))


def test_a_pool_is_described_cited_and_plotted(plants, pruned):
    run, plain = pruned(plants(), pool="deep-forest", trees=2), pruned(plants())
    text = methods_of(run)
    assert "8 forests in the last layer of a deep forest (Zhou and Feng 2017) was trained," in text
    assert "bootstrap" not in text and "out-of-fold rows" in text
    assert "the unpruned deep forest (wrong on" in run.result.verdict
    assert {"--pool=deep-forest", "--trees=2"} <= set(command(run))
    assert has_layers_figure(run) and not has_layers_figure(plain)
    assert setting_texts(run).keys() - setting_texts(plain).keys() == {
        "Trees per forest",
        "Maximum layers",
        "Scan the columns",
    }
