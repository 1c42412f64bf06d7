"""DuckDB's `lag` and `group by` on the events of `sensor-store`, as `duck.py` loaded them.

COLUMNS FILE

It is spared two things that concepta does: picking the latest event of each bucket, since no sensor
has two in one, and sorting the edges.
"""

import json
import sys
import time

import duckdb  # type: ignore[import-not-found, unused-ignore]

BINS = 4
HOUR = 3_600_000_000


def main(columns: int, path: str) -> None:
    state = " + ".join(f"c{column}::INTEGER * {BINS**column}" for column in range(columns))
    edges = f"""
        CREATE TEMP TABLE edges AS
        SELECT source, target, count(*) AS steps, avg(1 / apart) AS weight
        FROM (
            SELECT lag(state) OVER track AS source, state AS target,
                bucket - lag(bucket) OVER track AS apart
            FROM (SELECT key, epoch_us(t) // {HOUR} AS bucket, {state} AS state FROM events)
            WINDOW track AS (PARTITION BY key ORDER BY bucket)
        )
        WHERE source IS NOT NULL GROUP BY source, target"""
    duckdb.execute("SET threads = 1")
    duckdb.read_parquet(path).create_view("events")
    start = time.perf_counter()
    duckdb.execute(edges)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "edges": duckdb.execute("FROM edges").fetchall()}))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
