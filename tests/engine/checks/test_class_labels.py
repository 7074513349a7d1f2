import pytest

from tests.small_tables import cells, column, table
from tests.tables import cells as cells_of
from workbench.engine.checks.examine import examine
from workbench.engine.data.class_labels import spelled_like
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import DropMissing, FilterByLabel


def examined(labels):
    return examine(table(x=[n % 7 / 3 for n in range(len(labels))], y=labels))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Ill|ill|ill|ILL |well|well|well.", "ill|ill|ill|ill|well|well|well"),
        (">50K|>50K|> 50K.|<=50K", ">50K|>50K|>50K|<=50K"),
        ("low|low|\uff4c\uff4f\uff57|high", "low|low|low|high"),
        ("M|M|m|F|F|f", "M|M|M|F|F|F"),
        ("mRNA|mRNA|mRNA|mrna|DNA", "mRNA|mRNA|mRNA|mRNA|DNA"),
        ("yes|no|NA|nan|N/A|NaN", "yes|no||||"),
        ("AA|Aa|aa|Aa.|Aa|NA", "AA|Aa|aa|Aa|Aa|"),
    ],
)
def test_spellings_are_one_class_and_marks_are_none_until_that_is_undone(typed, read):
    labels = typed.split("|")
    plots, advice = examined(labels)
    assert cells(plots, "y") == read.split("|")
    plots = table(x=range(len(labels)), y=labels)
    for one in advice:
        if one.kind.startswith("class-"):
            plots = next(iter(one.fixes.values())).apply(plots)
    assert len(examine(plots).table.column("y").labels) == len(set(labels))


@pytest.mark.parametrize(
    "typed",
    [
        "AA|Aa|aa",
        "AaBb|aabb|Aabb",
        "a|A",
        "a|b|c|d|e|A|B|C|D|E",
        "hid|hId|hEd|had|hAd",
        "+|-|none|unknown|NR",
        "EU|NA|AS",
        "Na|K|Ca",
        "null|wild type",
        "1.5|15|A+|A-",
    ],
)
def test_real_distinctions_are_kept(typed):
    labels = typed.split("|") * 3
    assert cells(examined(labels).table, "y") == labels


def test_another_table_gets_the_spellings_of_training():
    theirs = column("y", ["ILL", "well.", "NA", "odd", "Odd"])
    read = spelled_like(theirs, column("y", ["ill", "well"]))
    assert cells_of(read) == ["ill", "well", None, "odd", "odd"]
    read = spelled_like(column("y", ["Aa.", "aa"]), column("y", ["AA", "Aa", "aa"]))
    assert cells_of(read) == ["Aa", "aa"]


@pytest.mark.parametrize(
    ("step", "left"),
    [
        (FilterByLabel("y", labels=("ill",)), "well|well|odd|"),
        (FilterByLabel("y", "keep", ("ill", "odd")), "ill|ill|ill|ill|odd"),
        (RenameLabels("y", (("ill", "odd"),)), "odd|odd|odd|odd|well|well|odd|"),
        (DropMissing(("y",)), "ill|ill|ill|ill|well|well|odd"),
    ],
)
def test_an_edit_means_the_classes_as_they_are_shown(step, left):
    typed = ["ill", "ill", "Ill", "ILL.", "well", "well", "odd", "NA"]
    edited = step.apply(table(x=[0.5] * 8, y=typed))
    assert cells(examine(edited).table, "y") == left.split("|")


def test_spellings_of_a_predictor_can_be_filtered_one_by_one():
    trees = table(tree=["oak", "oak", "Oak"], y=["a", "b", "a"])
    assert cells(FilterByLabel("tree", labels=("oak",)).apply(trees), "tree") == ["Oak"]
