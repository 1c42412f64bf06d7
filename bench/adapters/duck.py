"""DuckDB on the events of `sensor-store`, as zstd Parquet with one small integer for each bin.

load MODEL COLUMNS V1_FILE V2_FILE < CSV
ask MODEL COLUMNS FILE FROM TO ATTRIBUTE...    (seconds since 1970; numbers of attributes)
"""

import json
import sys
import time

import duckdb  # type: ignore[import-not-found, unused-ignore]

BINS = 4
HOUR = 3_600_000_000


def load(model: str, columns: int, first: str, second: str) -> None:
    names = [f"c{column}" for column in range(columns)]
    types = {"t": "BIGINT", "key": "VARCHAR"} | dict.fromkeys(names, "UTINYINT")
    kept = ", ".join(["make_timestamp(t) AS t", *(["key"] if model != "rows" else []), *names])
    csv = f"read_csv('/dev/stdin', header = false, auto_detect = false, columns = {types})"
    for source, path, version in ((f"SELECT {kept} FROM {csv}", first, 1), ("FROM v1", second, 2)):
        options = f"FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION V{version}"
        duckdb.execute(f"COPY ({source}) TO ? ({options})", [path])
        duckdb.read_parquet(first).create_view("v1")


def _sql(model: str, columns: int, start: int, end: int, asked: list[int]) -> str:
    """Gives the support, the intent as bits, and the first and last time."""
    during = f"t >= make_timestamp({start * 10**6}) AND t < make_timestamp({end * 10**6})"
    events = f"read_parquet(?) WHERE {during}"
    row = " | ".join(f"({1 << BINS * column} << c{column})" for column in range(columns))
    if model == "rows":
        has = " AND ".join(f"c{each // BINS} = {each % BINS}" for each in asked)
        return f"SELECT count(*), bit_and({row}), min(t), max(t) FROM {events} AND {has}"
    objects = {
        "pairs": f"bit_or({row}) AS bits, min(t) AS a, max(t) AS b FROM {events} GROUP BY key",
        "temporal": f"arg_max({row}, t) AS bits, max(t) AS a, a AS b FROM {events} "
        f"GROUP BY key, epoch_us(t) // {HOUR}",
    }[model]
    mask = sum(1 << each for each in asked)
    answer = "count(*), bit_and(bits), min(a), max(b)"
    return f"SELECT {answer} FROM (SELECT {objects}) WHERE bits & {mask} = {mask}"


def ask(path: str, sql: str) -> None:
    duckdb.execute("SET threads = 1; SET parquet_metadata_cache = true")
    times: list[float] = []
    # A quick question is asked again, so that DuckDB's start is not held against it.
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        [(support, intent, *_)] = duckdb.execute(sql, [path]).fetchall()
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "support": support, "intent": intent or 0}))


if __name__ == "__main__":
    verb, model, columns, path, *rest = sys.argv[1:]
    if verb == "load":
        load(model, int(columns), path, *rest)
    else:
        start, end, *asked = map(int, rest)
        ask(path, _sql(model, int(columns), start, end, asked))
