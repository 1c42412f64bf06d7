import os
import signal
import sys
import threading

import concepta
import pytest

pytestmark = pytest.mark.timeout(60)


def as_printed(change, plain):
    line = plain(change)
    line["change"] = line.pop("kind")
    return {k: v for k, v in line.items() if v is not None or k in ("time", "intent")}


def test_changes_and_the_report_are_the_commands(examples, store, tmp_path, printed, plain):
    path, told = examples / "hikes.csv", []
    words = ["--time=walked", "--object=region", "--window=90d", "--half-life=30d", "--top=6"]
    *lines, last = printed("stream", path, "--store", tmp_path / "b.concepta", "--changes", *words)
    options = {"time": "walked", "object": "region", "window": "90d", "half_life": "30d", "top": 6}
    report = concepta.stream(path, store, on_change=told.append, **options)
    assert {change.kind for change in told} == {"born", "gone", "novel"}
    assert [as_printed(change, plain) for change in told] == lines
    for key in ["events", "new", "bad", "held_back", "window_events", "now", "threshold"]:
        assert plain(getattr(report, key)) == last[key]
    assert (len(report.lattice), report.lattice.edge_count) == (last["concepts"], last["edges"])


def test_a_generator_holds_the_stream_back_and_the_next_run_goes_on(examples, store, tmp_path):
    path = examples / "baskets.dat"
    whole = list(concepta.stream_changes(path, tmp_path / "whole.concepta", window=3))
    for change in concepta.stream_changes(path, store, window=3):
        if change.position == 2:
            break
    assert len(concepta.History(store)) == 3
    rest = list(concepta.stream_changes(path, store, window=3))
    assert rest == [change for change in whole if change.position > 2] != []
    assert concepta.stream(path, store).new == 0


def test_an_exception_in_a_callback_commits(examples, store):
    def fail(change):
        if change.position == 3:
            raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        concepta.stream(examples / "baskets.dat", store, on_change=fail)
    assert concepta.stream(examples / "baskets.dat", store).new == 4


@pytest.fixture
def ctrl_c():
    """Python's usual handler. A process that a shell starts in the background ignores SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself SIGINT")
def test_a_followed_file_is_read_until_ctrl_c(ctrl_c, store, tmp_path):
    path = tmp_path / "log.dat"
    path.write_text("1 2\n")

    def on_report(report):
        if report.events == 1 and path.read_text() == "1 2\n":
            with path.open("a") as log:
                log.write("2 3\n3")
        if report.events == 2:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()
            threading.Event().wait(30)

    with pytest.raises(KeyboardInterrupt):
        concepta.stream(path, store, follow=True, on_report=on_report, report_every=0.02)
    assert concepta.History(store).events()["attributes"] == [("1", "2"), ("2", "3")]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself SIGINT")
def test_ctrl_c_ends_a_wait_for_the_source(ctrl_c, examples, store):
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))

    def on_change(change):
        if change.position == 7 and not timer.ident:
            timer.start()

    with pytest.raises(KeyboardInterrupt):
        concepta.stream(examples / "baskets.dat", store, follow=True, on_change=on_change)
    assert concepta.stream(examples / "baskets.dat", store, follow=True, timeout=0.05).events == 8


def test_bad_events_are_kept_and_reported(store, tmp_path, printed):
    path = tmp_path / "log.dat"
    path.write_text("1 2\nnonsense\n2\n")
    with pytest.warns(concepta.ConceptaWarning, match=r"bad event: .*log.dat:2") as warned:
        report = concepta.stream(path, store)
    assert warned[0].filename == __file__
    assert (report.events, report.bad) == (2, 1)
    assert list(concepta.History(store).bad_events()) == printed("snapshots", store, "--bad")


def test_mistakes_leave_no_store(examples, store):
    path = examples / "hikes.csv"
    for error, words, source, options in [
        (concepta.UnknownNameError, "did you mean `walked`", path, {"time": "walkd"}),
        (concepta.UsageError, "needs time=", path, {"window": "7d"}),
        (concepta.UsageError, "together", path, {"report_every": 1}),
        (concepta.UsageError, "Kafka's settings", path, {"kafka": {"a": "b"}}),
        (FileNotFoundError, "absent.csv", examples / "absent.csv", {}),
        (TypeError, "Stream", [{"tea"}], {}),
        (TypeError, "progress", path, {"progress": "yes"}),
    ]:
        with pytest.raises(error, match=words):
            concepta.stream(source, store, **options)
        assert not store.exists()


def test_a_store_keeps_its_model_and_source(examples, store):
    concepta.stream(examples / "hikes.csv", store, time="walked")
    with pytest.raises(concepta.UsageError, match="keeps its model"):
        concepta.stream(examples / "hikes.csv", store, time="walked", object="region")
    with pytest.raises(concepta.InputError, match="new_source="):
        concepta.stream(examples / "folk.cxt", store, time="walked")


@pytest.mark.skipif(concepta._native.HAS_KAFKA, reason="this build has Kafka")
def test_kafka_says_how_to_get_it(store):
    with pytest.raises(concepta.UsageError, match=r"without Kafka.*\n.*pip install"):
        concepta.stream("kafka://localhost/orders", store)


def test_progress_counts_events_and_can_stop_a_stream(examples, store):
    seen = []
    concepta.stream(examples / "hikes.csv", store, progress=seen.append)
    assert seen[-1][:2] == ("events", 12)
    with pytest.raises(ZeroDivisionError):
        concepta.stream(examples / "hikes.csv", store, follow=True, progress=lambda _: 1 / 0)
    assert concepta.stream(examples / "hikes.csv", store).events == 12
