"""What a type can declare so that files from before a change go on opening."""

from dataclasses import dataclass

import pytest

from workbench.engine.runtime.parameters import Configurable, parameter
from workbench.engine.storage import registry
from workbench.engine.storage.codec import Decoder, Encoder
from workbench.engine.storage.registry import migration, retire, stored


@pytest.fixture(autouse=True)
def own_registrations():
    tables = registry.TYPES, registry.FORMS, registry.MIGRATIONS
    before = list(map(dict, tables))
    yield
    for table, entries in zip(tables, before, strict=True):
        table.clear()
        table.update(entries)


@dataclass(frozen=True)
class Plot(Configurable):
    width: int
    area: int
    soil: str = "clay"
    seeds: int = parameter(5, "Seeds", "", high=9, former=0)


def entry(name, **fields):
    return {"type": name, "fields": fields}


def decode(data, version=3):
    return Decoder(version, [].__getitem__).decode(data)


def test_fields_are_added_renamed_dropped_and_derived_by_declaration():
    stored(
        "plot",
        former={"soil": "unknown"},
        renamed={"side": "width"},
        dropped=("sketch",),
        derived={"area": lambda plot: plot["width"] ** 2},
    )(Plot)
    assert decode(entry("plot", side=3, sketch=[1])) == Plot(3, 9, "unknown", 0)
    assert Encoder().encode(Plot(2, 4)) == entry("plot", width=2, soil="clay", seeds=5)


def test_a_default_is_not_taken_for_a_former_value():
    stored("plot")(Plot)
    with pytest.raises(ValueError, match="out of bounds"):
        decode(entry("plot", width=3, area=9))


def test_a_migration_sees_retired_types_and_the_value_that_holds_it():
    stored("plot")(Plot)
    retire("field", "square", before=3)

    @migration("plot", before=3)
    def migrate(old):
        return Plot(side := old["shape"]["side"], side**2, old.within["soil"], old.version)

    plots = [entry("plot", shape=entry("square", side=4)), {"same": 1}]
    one, again = decode(entry("field", soil="peat", plots=plots), version=2)["plots"]
    assert one is again and one == Plot(4, 16, "peat", 2)
    assert decode(Encoder().encode(one)) == one


def test_a_reference_survives_a_new_value_before_it():
    stored("plot")(Plot)
    data = Encoder().encode((Plot(1, 1),) * 2)
    _, one, again = decode([Encoder().encode(Plot(2, 4)), *data])
    assert one is again and one.width == 1


def test_two_types_cannot_share_a_name():
    stored("plot")(Plot)
    with pytest.raises(ValueError, match="both stored as 'plot'"):
        stored("plot")(Configurable)
