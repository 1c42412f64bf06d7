"""What all calls share: options, errors, warnings, progress and Ctrl-C."""

import errno
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from datetime import date, datetime, timedelta, timezone

import concepta
import definitions as oracle
import pytest

HIKES = oracle.EXAMPLES / "hikes.csv"
ENDLESS = oracle.all_but_one(60)


@pytest.fixture
def log(tmp_path):
    rows = [f"2024-03-0{day}T23:30:00,{'ab'[day % 2]},s{day}" for day in range(1, 7)]
    (path := tmp_path / "log.csv").write_text("\n".join(["at,who,state", *rows]))
    return path


@pytest.mark.parametrize(
    ("options", "days"),
    [
        ({"events": range(1, 3)}, "23"),
        ({"events": [slice(1), (4, None)]}, "156"),
        ({"during": (date(2024, 3, 2), datetime(2024, 3, 4, 23, 31))}, "234"),
        ({"during": "2024-03-05.."}, "56"),
        ({"during": (None, "2024-03-02T00:00Z"), "timezone": timezone(-timedelta(hours=1))}, ""),
        ({"entity": "who", "bucket": timedelta(days=700)}, "56"),
    ],
)
@pytest.mark.filterwarnings("ignore:no event is asked about")
def test_options_take_pythons_types(log, options, days):
    context = concepta.read(log, time="at", columns=["state"], **options)
    assert sorted(context.attributes) == [f"state=s{day}" for day in days]


def test_a_float_is_a_share():
    rows = [["rare"]] * 7 + [["usual"]] * 93
    supports = [concepta.build(rows, min_support=it).min_support for it in (0.07, "7%", 7, 1.0, 1)]
    assert supports == [7, 7, 7, 100, 1]


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"min_suport": 2}, TypeError, "did you mean 'min_support'"),
        ({"top": True}, TypeError, "top= cannot take"),
        ({"header": "no"}, TypeError, "True or False"),
        ({"top": 0}, concepta.UsageError, "top= cannot be `0`"),
        ({"min_support": 2.5}, ValueError, "share from 0 to 1"),
        ({"algorithm": "best"}, concepta.UsageError, "auto, batch, addatom"),
        ({"entity": "km"}, concepta.UsageError, "time= and bucket= must be given"),
        ({"events": range(0, 9, 2)}, concepta.UsageError, "step"),
        ({"columns": ["a --top b"]}, KeyError, "no column is named `a --top b`"),
        ({"limit": 2}, concepta.TooLargeError, "top=K  keeps"),
    ],
)
def test_wrong_options(options, kind, message):
    with pytest.raises(kind, match=message):
        concepta.build(HIKES, **options)


def test_errors_have_their_place_and_pickle(tmp_path):
    (path := tmp_path / "my --top file.csv").write_text("hike,km\nridge,3\nlake,far\n")
    with pytest.raises(ValueError, match='missing="WORD"') as caught:
        concepta.build(path, scale={"km": "bins:5"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), str(error)) == (concepta.InputError, str(caught.value))
    assert (error.source, error.line, error.column) == (str(path), 3, "km")
    assert str(error).startswith(f"{path}:3: ")
    with pytest.raises(FileNotFoundError) as caught:
        concepta.build(tmp_path / "absent.csv")
    assert pickle.loads(pickle.dumps(caught.value)).errno == errno.ENOENT


def test_a_damaged_file(tmp_path):
    concepta.build(HIKES).save(path := tmp_path / "hikes.concepta")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(concepta.DamagedStoreError):
        concepta.build(path)


def test_a_panic_is_a_silent_exception(capfd):
    with pytest.raises(concepta.InternalError, match="a bug in concepta"):
        _ = concepta.Node(concepta.aoc(HIKES), 10**6).intent
    assert capfd.readouterr() == ("", "")


def test_notes_are_kept_or_warned_of_but_not_printed(tmp_path, capfd):
    assert "km" in concepta.read(HIKES).scaling
    (path := tmp_path / "rows.dat").write_text("1 2\n\n")
    with pytest.warns(concepta.ConceptaWarning, match="ends in a blank line") as caught:
        concepta.build(path)
    assert caught[0].filename == __file__ and capfd.readouterr() == ("", "")


def test_a_column_named_like_an_option_keeps_its_name(tmp_path):
    (path := tmp_path / "odd.csv").write_text("name,--top,--limit\nx,a,a\ny,b,a\n")
    assert "--top, --limit: by value" in concepta.read(path).scaling


def test_progress_ends_with_the_result():
    seen = []
    lattice = concepta.build(HIKES, progress=seen.append)
    assert seen[-1][:2] == ("concepts", len(lattice))


def test_other_threads_run_during_a_call():
    started, answered = threading.Event(), threading.Event()
    threading.Thread(target=lambda: started.wait() and answered.set(), daemon=True).start()

    def watch(progress):
        started.set()
        if answered.is_set() and progress.done:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        concepta.count(ENDLESS, progress=watch, threads=1)


def test_ctrl_c_stops_a_search_and_erases_the_status_line():
    script = f"""
import concepta, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    concepta.count({ENDLESS}, progress=True)
except KeyboardInterrupt:
    print(concepta.count([["a"], ["b"]]))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            assert child.stderr.read(2) == b"\r["
            child.send_signal(signal.SIGINT)
            out, status = child.communicate(timeout=60)
        finally:
            child.kill()
    assert out == b"4\n" and b" concepts" in status and status.endswith(b" \r")


@pytest.mark.parametrize("call", [concepta.build, concepta.concepts, concepta.transitions])
def test_an_interrupt_does_not_wait_for_a_step_that_cannot_stop(tmp_path, call):
    # Opening a pipe lasts until it has a writer.
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(ZeroDivisionError):
        call(pipe, progress=lambda _: 1 / 0)
    pipe.open("w").close()


def last_support(size):
    return concepta.build(oracle.all_but_one(size))[-2].support


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_work_after_its_parent_has():
    assert last_support(15) == 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(last_support, [15]).get(timeout=60) == 1


def test_importing_loads_no_large_library():
    script = "import concepta, sys; print({'pyarrow', 'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"
