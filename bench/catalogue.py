"""The standard inputs. Their known counts let a run without peers check itself."""

from dataclasses import replace

from bench.generators import Shape
from bench.inputs import Source

MUSHROOM = Source("mushroom", "bench/mushroom.dat", 238_710, 1_370_991)
MUSHROOM_HEAD = Source("mushroom-first2000", "bench/mushroom.dat", 58_983, 320_194, first_rows=2000)
NURSERY = Source("nursery", "bench/nursery.dat", 183_079, 1_133_755)
SPECT = Source("spect", "bench/spect.dat", 21_550, 110_606)
CAR = Source("car", "bench/car.dat", 12_640, 60_506)
RANDOM = (
    Source("rand1000x100d10", "bench/rand1000x100d10.dat", 38_670, 163_265),
    Source("rand10000x100d05", "bench/rand10000x100d05.dat", 67_282, 293_854),
    Source("rand100x100d30", "bench/rand100x100d30.dat", 85_427, 412_148),
    Source("rand100x50d25", "bench/rand100x50d25.dat", 5_827, 23_071),
)
CONTRA = Source("contra18", Shape("contranominal", 18, 18), 262_144, 2_359_296)
RETAIL = Source("retail", "bench/retail.dat", 2_183_309)
RETAIL_ICEBERG = Source("retail-support10", "bench/retail.dat", 159_397, min_support=10)
CHESS_ICEBERG = Source("chess-support1000", "bench/chess.dat", 4_445_374, min_support=1000)

COUNT = (MUSHROOM, NURSERY, SPECT, CAR, *RANDOM, CONTRA, RETAIL, RETAIL_ICEBERG, CHESS_ICEBERG)
LATTICE = (MUSHROOM, MUSHROOM_HEAD, NURSERY, SPECT, CAR, *RANDOM, CONTRA)
ADDATOM = (*LATTICE, RETAIL)

BASKETS = Source("baskets-1m", Shape("baskets", 1_000_000, 100_000, 0.00005), 6_659_572)
SPARSE = (
    Source("baskets-100k", Shape("baskets", 100_000, 10_000, 0.0008), 4_335_052),
    BASKETS,
    Source("graph-100k", Shape("graph", 100_000, 50_000, 0.00016), 2_943_249),
    Source("graph-1m", Shape("graph", 1_000_000, 300_000, 0.000017), 30_733_892),
)

# Sized so that the fastest peer needs about 0.05 to 3 s for the lattice; tiny shows fixed costs.
LATTICE_SHAPES = (
    Source("tiny", Shape("uniform", 20, 12, 0.3)),
    Source("tall", Shape("uniform", 50_000, 20, 0.15)),
    Source("wide", Shape("uniform", 60, 4000, 0.1)),
    Source("dense", Shape("uniform", 60, 40, 0.62)),
    Source("sparse", Shape("uniform", 4000, 2000, 0.004)),
    Source("skewed", Shape("skewed", 3000, 500, 0.014)),
    Source("duplicates", Shape("uniform", 50_000, 50, 0.25, distinct=200)),
    Source("table", Shape("nominal", 2000, 48, 0.25)),
    Source("chain", Shape("chain", 1500, 1500), 1500, 1499),
)

# Long enough, even for a fast engine, that starting threads does not decide the result.
LONG_COUNT = (
    RETAIL,
    BASKETS,
    SPARSE[2],
    Source("chess-support400", "bench/chess.dat", 77_890_866, min_support=400),
    Source("dense-large", Shape("uniform", 300, 100, 0.45)),
)
LONG_LATTICE = (RETAIL, CHESS_ICEBERG, Source("dense-medium", Shape("uniform", 300, 100, 0.36)))
COUNT_SHAPES = (
    LATTICE_SHAPES[0],
    Source("tall-large", Shape("uniform", 190_000, 30, 0.15)),
    Source("wide-count", Shape("uniform", 60, 4000, 0.1)),
    Source("dense-count", Shape("uniform", 100, 40, 0.68)),
    Source("sparse-large", Shape("uniform", 30_000, 4000, 0.003)),
    Source("skewed-large", Shape("skewed", 30_000, 4000, 0.003)),
    Source("duplicates-large", Shape("uniform", 190_000, 60, 0.3, distinct=1000)),
    Source("table-large", Shape("nominal", 10_000, 48, 0.25)),
    Source("chain-large", Shape("chain", 2500, 2500), 2500, 2499),
)

# One family at 10 thousand, 100 thousand and a million concepts, and then real data.
EDITS = (
    Source("uniform-10k", Shape("uniform", 450, 100, 0.1)),
    Source("uniform-100k", Shape("uniform", 1900, 100, 0.1)),
    Source("uniform-1m", Shape("uniform", 10_000, 100, 0.1)),
    CAR,
    MUSHROOM,
    RETAIL,
)
MERGES = (SPECT, CAR, MUSHROOM, RETAIL)

# In place of the concepts, these have the number of implications, and that of the poset's nodes.
BASES = tuple(
    replace(source, concepts=implications, edges=None)
    for source, implications in (
        (CAR, 578),
        (SPECT, 2_169),
        (NURSERY, 1_248),
        (MUSHROOM, 2_323),
        (RANDOM[0], 145_327),
    )
)
POSETS = tuple(
    replace(source, concepts=None, edges=None)
    for source in (
        CAR,
        SPECT,
        NURSERY,
        MUSHROOM,
        *RANDOM,
        Source("chess", "bench/chess.dat"),
        RETAIL,
    )
)
RULES = (MUSHROOM, NURSERY, RETAIL)
