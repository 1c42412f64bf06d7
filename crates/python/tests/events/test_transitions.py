import random
from datetime import timedelta

import concepta
import pandas
import pytest

MODEL = {"entity": "town", "time": "at", "bucket": timedelta(hours=1)}
WORDS = ["--entity=town", "--time=at", "--bucket=1h"]


@pytest.fixture
def weather(tmp_path):
    rng, path = random.Random(2), tmp_path / "weather.csv"
    rows = [
        f"{town},2024-03-01T{hour:02}:00,{rng.choice(['fog', 'sun'])},{rng.choice(['low', 'gale'])}"
        for town in ["Ayr", "Ely"]
        for hour in rng.sample(range(24), 18)
    ]
    path.write_text("\n".join(["town,at,sky,wind", *rows, ""]))
    return path


def in_hours(rows, key):
    return [{**row, key: pytest.approx(row[key] / timedelta(hours=1))} for row in rows]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, []),
        ({"within": 3, "min_tes": 0.05}, ["--within=3", "--min-tes=0.05"]),
        ({"top": 5}, ["--top=5"]),
    ],
)
def test_edges_are_the_commands(weather, printed, plain, options, words):
    found = concepta.transitions(pandas.read_csv(weather), **MODEL, **options)
    expected = printed("transitions", weather, *WORDS, *words)
    edges = plain(found.edges())
    if not options:
        assert sum(edge["share"] for edge in edges) == pytest.approx(4)
    assert [{k: v for k, v in edge.items() if k != "share"} for edge in edges] == expected["edges"]
    for key in ["steps", "objects", "pairs", "moved"]:
        assert getattr(found, key) == expected[key]


def test_questions_paths_and_tracks_are_the_commands(weather, printed, plain):
    def command(*words):
        return printed("transitions", weather, *WORDS, *words)

    def outcomes(table):
        return [{**row, "attributes": list(row["attributes"])} for row in in_hours(table, "wait")]

    found = concepta.transitions(weather, **MODEL)
    assert outcomes(found.after("sky=fog")) == command("--from=sky=fog")["follows"]
    expected = command("--to=sky=fog", "--within=all")["precedes"]
    assert outcomes(found.before("sky=fog", within="all")) == expected

    link = found.link("sky=fog", "wind=gale", within=2)
    expected = command("--from=sky=fog", "--to=wind=gale", "--within=2")
    assert link[:3] == tuple(expected["edges"][0][key] for key in ["count", "support", "weight"])
    assert (link.hits, link.lift) == tuple(expected["follows"][0][key] for key in ["hits", "lift"])

    paths = in_hours(found.paths(2, fold=True), "duration")
    for path in paths:
        path["path"] = [list(path.pop(f"stop_{n}")) for n in range(3)]
    assert paths == command("--paths=2", "--fold")["paths"]
    assert plain(found.track("Ely", fold=True)) == command("--track=Ely", "--fold")["track"]


def test_the_picture_is_the_commands(weather, printed, tmp_path):
    ours, theirs = tmp_path / "a.svg", tmp_path / "b.svg"
    found = concepta.transitions(weather, **MODEL)
    found.save(ours, show=4)
    printed("transitions", weather, *WORDS, "--show=4", "-o", theirs)
    assert ours.read_text() == theirs.read_text() != found._repr_svg_()


def test_published_figures(published):
    scale = {
        "temp": [32, 50, 68, 86],
        "humid": [40, 70, 90],
        "wind_speed": [10, 20],
        "visib": [1, 5],
    }
    path = published("streams/nyc_airport_weather_2013.csv")
    model = {"entity": "origin", "time": "time_hour", "bucket": "6h"}
    found = concepta.transitions(path, **model, columns=list(scale), scale=scale)
    assert (found.objects, found.steps, len(found.edges())) == (4365, 4362, 768)
    assert found.entities == ["EWR", "JFK", "LGA"]


def test_mistakes(weather):
    with pytest.raises(concepta.InputError, match="entity="):
        concepta.transitions(weather)
    found = concepta.transitions(weather, **MODEL)
    with pytest.raises(concepta.UnknownNameError, match="did you mean `Ely`"):
        found.track("Elly")
    for mistake in [lambda: found.paths(0), lambda: found.after([]), lambda: found.draw(show=0)]:
        with pytest.raises(concepta.UsageError):
            mistake()
