"""`ensemble-workbench predict`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from workbench.cli import common, outputs, printing
from workbench.engine.data.matching import MissingColumns
from workbench.engine.data.reading import ReadOptions, read_new_rows
from workbench.engine.data.writing import check_suffix, write_table
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import Content


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="an .ewmodel file")
    common.add_file_options(parser, recipe=False)
    parser.add_argument(
        "--output", type=Path, required=True, metavar="OUT", help="a .csv, .xlsx or .arff file"
    )
    parser.add_argument(
        "--map",
        action="append",
        nargs=2,
        default=[],
        metavar=("MODEL_COLUMN", "FILE_COLUMN"),
        help="for a column that has another name in this file",
    )
    common.add_declared(parser, RunSettings, ["jobs"])


def run(arguments: Namespace) -> None:
    from workbench.engine.predicting.predict import predict_table
    from workbench.engine.predicting.value_scores import covered_share
    from workbench.engine.projects.files import MODEL

    check_suffix(arguments.output)
    outputs.check(arguments, output=Content.PREDICTIONS)
    options, mapping = common.with_options(ReadOptions(), arguments), dict(arguments.map)
    jobs = common.with_options(RunSettings(), arguments).jobs
    with printing.terminal_progress() as progress:
        trained = MODEL.load(arguments.model, progress)
        table = read_new_rows(arguments.file, trained.schema.sources, options, progress)
        table = trained.schema.shaped(table)
        try:
            predicted = predict_table(trained, table, progress, mapping, jobs)
        except MissingColumns as error:
            hint = f"If one has another name there, add: --map '{error.names[0]}' NAME"
            raise UserError(f"{error} {hint}") from None
    write = partial(write_table, predicted.table, arguments.output)
    lost = outputs.attempt(arguments, arguments.output, write)
    notes, scores = (*table.notes, *predicted.notes, *lost), predicted.scores
    if arguments.json:
        values = {key.replace("-", "_"): score for key, score in scores.items()}
        if predicted.scored and predicted.scored.bounds is not None:
            values["coverage"] = covered_share(predicted.scored)
        printing.print_json(
            {
                "rows": int(predicted.is_case.sum()),
                "target": trained.schema.target.name,
                "task": trained.task,
                "scores": values or None,
                "notes": notes,
            }
        )
        return
    about_model = (f"Of its training table: {finding.text}" for finding in trained.findings)
    print(predicted.verdict, *filter(None, [trained.cut]), *about_model, sep="\n")
    printing.print_notes(notes)  # They may say why the scores are poor, so they come first.
    print()
    if scores:
        from workbench.report.views.scores import metrics_table

        printing.print_table(metrics_table("Score", scores))
