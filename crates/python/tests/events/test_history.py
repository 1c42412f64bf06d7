import csv
from datetime import date, datetime, timezone

import concepta
import pytest

BIRDS = ["Effect Amount of damage", "Phase of flight", "Wildlife Size", "Time of day"]
PARTS = [(0, 6000), (2000, 7000)]


@pytest.fixture
def hikes(examples, store):
    options = {"time": "walked", "columns": ["region", "dogs"], "snapshot_every": 5}
    concepta.stream(examples / "hikes.csv", store, **options)
    return concepta.History(store)


def test_events_are_the_rows(examples, hikes):
    rows = list(csv.DictReader((examples / "hikes.csv").read_text().splitlines()))
    times = [datetime.fromisoformat(row["walked"]).replace(tzinfo=timezone.utc) for row in rows]
    assert (hikes.span, hikes.model) == ((12, 0, 12, min(times), max(times)), "rows")
    events = hikes.events()
    assert events["time"] == times
    expected = [{f"region={row['region']}", f"dogs={row['dogs']}"} for row in rows]
    assert list(map(set, events["attributes"])) == expected
    june = hikes.events(during=(date(2024, 6, 1), date(2024, 7, 1)))
    assert june["position"] == [n for n, time in enumerate(times) if time.month == 6]


def test_snapshots_queries_and_comparisons_are_the_commands(hikes, store, printed, plain):
    listed = [list(each.values()) for each in printed("snapshots", store)["snapshots"]]
    assert [list(row.values()) for row in plain(hikes.snapshots())] == listed

    expected = printed("query", store, "--has=dogs=yes", "--per=month", "--timezone=Asia/Tokyo")
    answer = hikes.query("dogs=yes", per="month", timezone="Asia/Tokyo")
    assert answer.also == {each["attribute"]: each["support"] for each in expected.pop("with")}
    assert {key: plain(getattr(answer, key)) for key in expected} == expected
    assert hikes.counts("dogs=yes", per="month", timezone="Asia/Tokyo") == answer.periods

    expected = printed("compare", store, "--during=..2024-07", "--during=2024-07..")
    found = hikes.compare(during=["..2024-07", (date(2024, 7, 1), None)])
    assert (list(found.objects), found.steady) == (expected["objects"], expected["steady"])
    for trend in ["appeared", "vanished", "grew", "shrank"]:
        rows = [row for row in plain(found) if row.pop("trend") == trend]
        assert [{**row, "score": round(row["score"], 3)} for row in rows] == expected[trend]


def test_two_inputs_are_compared():
    found = concepta.compare([{"tea"}, {"jam"}], [{"tea"}, {"tea"}])
    trends = {row["intent"]: (row["trend"], row["before"], row["after"]) for row in found}
    assert trends == {("tea",): ("grew", 1, 2), ("jam",): ("vanished", 1, 0)}
    with pytest.raises(concepta.UsageError, match="two inputs"):
        concepta.compare([{"tea"}])


def test_published_figures(published, store, tmp_path):
    columns = [*BIRDS, "Origin State"]
    path = published("streams/birdstrikes.csv")
    live = concepta.stream(path, store, time="Flight Date", columns=columns, window=1000).lattice
    assert (len(live), live.edge_count) == (1644, 5301)
    history = concepta.History(store)
    values = ["Substantial", "Climb", "Large", "Night"]
    answer = history.query([f"{name}={value}" for name, value in zip(BIRDS, values, strict=True)])
    assert answer.support == 11
    assert (answer.first.date(), answer.last.date()) == (date(1992, 2, 20), date(2001, 1, 23))
    parts = [history.save(tmp_path / f"{n}.concepta", events=(n, m)) for n, m in PARTS]
    merged = concepta.merge(*parts)
    assert (len(merged), merged.edge_count) == (4987, 18413)


def test_pruning(hikes):
    with pytest.raises(concepta.UsageError, match="needs a range"):
        hikes.prune()
    gone = hikes.prune(events=range(4), dry_run=True)
    assert (gone.events, len(hikes)) == (4, 12)
    assert hikes.prune(events=range(4)) == gone
    assert (len(hikes), hikes.pruned) == (8, [gone])
    with pytest.warns(concepta.ConceptaWarning, match="was pruned of 4 events"):
        assert hikes.events()["position"] == list(range(4, 12))


def test_a_store_is_closed_between_calls_and_never_replaced(hikes, store):
    assert len(hikes.build(during="2024-06..")) > 1
    assert [path.name for path in store.parent.iterdir()] == [store.name]
    with pytest.raises(concepta.StoreError):
        hikes.save(store, events=range(3))
    assert len(hikes) == 12


def test_other_files_are_refused(examples, tmp_path):
    with pytest.raises(FileNotFoundError):
        concepta.History(tmp_path / "absent.concepta")
    with pytest.raises(concepta.StoreError):
        concepta.History(examples / "hikes.csv")
