"""Each gives a result or a clear message in every panel. A crash in a job fails through `jobs`."""

import pytest

from tests.gui.endurance.tour import Tour, quicker

pytestmark = pytest.mark.slow


def rows(cells, count=24):
    return "\n".join(["a,b,kind", *(f"{cells(n)},{'xy'[n % 2]}" for n in range(count))])


TABLES = {
    "one class": "a,b,kind\n" + "\n".join(f"{n * 1.5},{n % 3},x" for n in range(24)),
    "one row a class": "a,b,kind\n" + "\n".join(f"{n * 1.5},{n % 3},k{n}" for n in range(9)),
    "two rows": rows(lambda n: f"{n + 0.5},3", 2),
    "constant columns": rows(lambda n: "1,same"),
    "empty columns": rows(lambda n: ","),
    "infinities": rows(lambda n: f"{('inf', '-inf', n % 2 + n / 50)[min(n % 7, 2)]},{n % 5}"),
    "1e300": rows(lambda n: f"{(-1) ** n * (1 + n % 5)}e300,{n % 5}e-300"),
}
RUNNABLE = ("infinities", "1e300")


@pytest.mark.parametrize("name", TABLES)
def test_an_awkward_table_gives_a_result_or_a_message_in_each_panel(name, window, tmp_path):
    file = tmp_path / "table.csv"
    file.write_text(TABLES[name])
    tour = Tour(window, tmp_path, quicker)
    tour.take(file)
    tour.study(file)
    refused = set() if name in RUNNABLE else {"stack", "prune", "stack study", "prune study"}
    assert set(tour.messages) == refused
    for message in tour.messages.values():
        assert len(message.split()) > 5 and message.endswith("."), message
