"""Plain logistic regression shows its odds ratios."""

from collections.abc import Iterator

from workbench.engine.learners.plain_logistic import PlainLogisticModel
from workbench.report.document import Block, Paragraph
from workbench.report.models.registry import Setting, shows
from workbench.report.odds_ratios import odds_report


@shows(PlainLogisticModel)
def odds_ratios(_: PlainLogisticModel, setting: Setting) -> Iterator[Block]:
    if setting.result is None:
        yield Paragraph(
            "This one did not learn from the table's own rows and columns, so it has no odds "
            "ratios. To get them, choose Compare > Odds ratios on the Scores tab."
        )
        return
    warnings, tables = odds_report(setting.result, setting.progress)
    yield from (Paragraph(words, "warning") for words in warnings)
    yield from tables
