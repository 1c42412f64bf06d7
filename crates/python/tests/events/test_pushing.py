import random
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta, timezone

import concepta
import numpy
import pandas
import polars
import pytest

pytestmark = pytest.mark.timeout(60)


def supports(lattice):
    return {frozenset(concept.intent): concept.support for concept in lattice if concept.support}


def test_the_live_lattice_and_its_changes_follow_the_definition(store):
    rng, rows, held = random.Random(1), [], set()
    with concepta.Stream(store, window=6, min_support=2, changes=True) as stream:
        for _ in range(25):
            rows.append(frozenset(name for name in "abcd" if rng.random() < 0.6))
            changes = stream.push(rows[-1])
            for change in changes:
                if change.kind != "novel":
                    (held.add if change.kind == "born" else held.remove)(frozenset(change.intent))
            window, closed = rows[-6:], set()
            for row in window:
                closed |= {row} | {row & other for other in closed}
            counts = {intent: sum(intent <= row for row in window) for intent in closed}
            expected = {intent: count for intent, count in counts.items() if count >= 2}
            assert held == set(expected)
            assert supports(stream.lattice()) == expected
            is_novel = not any(rows[-1] <= row for row in rows[:-1])
            assert any(change.kind == "novel" for change in changes) == is_novel


@pytest.mark.parametrize("form", ["pandas", "indexed", "polars", "dicts"])
def test_pushed_rows_are_the_files(examples, store, form):
    path = examples / "hikes.csv"
    scale = {"km": [5, 15], "features": "list"}
    options = {"time": "walked", "columns": ["region", "dogs"], "scale": scale}
    frame = pandas.read_csv(path, parse_dates=["walked"])
    with concepta.Stream(store, **options) as stream:
        if form == "dicts":
            stream.extend(iter(frame.to_dict("records")))
        elif form == "polars":
            stream.push(polars.read_csv(path, try_parse_dates=True))
        else:
            frame = frame.set_index("walked") if form == "indexed" else frame
            stream.push(frame.iloc[[0, 1, 2]])
            stream.push(frame.iloc[3:])
        assert supports(stream.lattice()) == supports(concepta.build(path, **options))
    assert stream.history.span.last == datetime(2024, 9, 14, tzinfo=timezone.utc)


def test_a_large_frame_gives_the_published_figures(published, store):
    frame = polars.read_csv(published("streams/grocery_purchases_2017.csv"), infer_schema=False)
    options = {"object": "household_id", "time": "transaction_timestamp", "columns": "department"}
    with concepta.Stream(store, window="all", **options) as stream:
        stream.push(frame)
        live = stream.lattice()
    assert (len(live), live.edge_count) == (1399, 5176)
    assert len(stream.history.build(during="2017-01..2017-04")) == 620


def test_a_frame_keeps_text_that_json_escapes(store):
    words = ["plain", 'a"b', "a\\b", "a\tb", "ü"]
    with concepta.Stream(store, scale={"x": "nominal"}) as stream:
        stream.push(polars.DataFrame({"x": words}))
    assert stream.history.events()["attributes"] == [(f"x={word}",) for word in words]


def test_values_of_many_types(store):
    when = datetime(2024, 3, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    event = {"at": when, "n": numpy.int64(3), "tags": {"b", "a"}, "x": float("nan"), "y": pandas.NA}
    with concepta.Stream(store, time="at") as stream:
        stream.push(event)
        stream.push({"at": numpy.datetime64("2024-03-01T11:00", "ns"), "é": "ü\n"})
        with pytest.raises(TypeError, match="object"):
            stream.push({"at": when, "n": object()})
        events = stream.history.events()
    assert events["time"] == [when, when + timedelta(hours=1)]
    assert events["attributes"] == [("n=3", "tags=a", "tags=b"), ("é=ü",)]


def test_bins_come_from_a_first_push_of_enough_rows(store):
    with concepta.Stream(store) as stream:
        with pytest.raises(concepta.UsageError, match=r'scale=\{"temp": "bins:'):
            stream.push({"temp": 21.5})
        with pytest.raises(concepta.UsageError, match="closed"):
            stream.push({"temp": 21.5})
    assert not store.exists()
    with concepta.Stream(store) as stream:
        stream.extend([{"temp": n + 0.5} for n in range(40)])
    assert len(stream.history.attributes) == 4


def test_an_exception_commits_and_bad_events_are_kept(store):
    with (
        pytest.warns(concepta.ConceptaWarning, match="bad event: <pushed>:2"),
        pytest.raises(ZeroDivisionError),
        concepta.Stream(store, scale={"temp": [0]}) as stream,
    ):
        for temp in [1, "warm", -1, 0]:
            stream.push({"temp": temp if temp else 1 / temp})
    assert stream.history.events()["attributes"] == [("temp>=0",), ("temp<0",)]
    assert stream.history.bad_events()["text"] == ['{"temp":"warm"}']
    with concepta.Stream(store) as stream:
        stream.push({"temp": 5})
        assert (stream.report().events, stream.report().new) == (3, 1)


def test_events_are_committed_unasked(store):
    with concepta.Stream(store) as stream:
        stream.push({"tea"})
        stream.push({"jam"})
        while len(concepta.History(store)) < 2:
            time.sleep(0.02)
        assert concepta.query(store, "jam").support == 1


def test_threads_share_a_stream(store):
    with concepta.Stream(store) as stream:
        rows = [[{name}] * 200 for name in "abc"]
        threads = [threading.Thread(target=stream.extend, args=(iter(each),)) for each in rows]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert stream.history.query().also == {"a": 200, "b": 200, "c": 200}


def is_locked(path):
    """Whether another process finds a POSIX lock on the file."""
    probe = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    done = subprocess.run([sys.executable, "-c", probe, path], capture_output=True, text=True)
    return "BlockingIOError" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the locks are POSIX's")
def test_nothing_in_this_process_takes_the_writers_locks(examples, store, printed):
    with concepta.Stream(store) as stream:
        stream.push({"tea"})
        history = stream.history
        lattice = history.build()
        for second_writer in [
            lambda: concepta.Stream(store),
            lambda: concepta.stream(examples / "baskets.dat", store),
            lambda: history.prune(events=range(1)),
        ]:
            with pytest.raises(concepta.BusyStoreError):
                second_writer()
        with pytest.raises(concepta.StoreError):
            lattice.save(store)
        assert is_locked(store)
        stream.push({"jam"})
        stream.commit()
        assert printed("snapshots", store)["events"] == 2
        store.read_bytes()
        assert not is_locked(store)


def test_a_forgotten_stream_commits(store):
    concepta.Stream(store).extend(iter([{"tea"}, {"jam"}]))
    with concepta.Stream(store) as stream:
        assert stream.report().events == 2
