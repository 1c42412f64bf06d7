//! Published data sets, and files from other FCA tools, against counts from other programs.
//!
//! The data is not in the repository. These tests run if it is in `../shared/data`, or where
//! `CONCEPTA_TEST_DATA` points.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use concepta::io::{Format, Reader};

use crate::harness::{BINARY, Folder, Outcome, parse};

const ALGORITHMS: [&str; 2] = ["batch", "addatom"];

pub fn data(folder: &str) -> Option<PathBuf> {
    if let Some(root) = env::var_os("CONCEPTA_TEST_DATA") {
        return Some(Path::new(&root).join(folder));
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(folder);
    if !path.exists() {
        eprintln!("skipped: there is no {}", path.display());
    }
    path.exists().then_some(path)
}

fn run(arguments: &str, input: &Path) -> Outcome {
    Outcome::of(Command::new(BINARY).args(arguments.split_whitespace()).arg(input))
}

fn build(algorithm: &str, input: &Path) -> [u64; 4] {
    run(&format!("build --json --algorithm {algorithm}"), input).sizes()
}

#[test]
fn files_from_other_tools() {
    let Some(folder) = data("contexts") else { return };
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.skip(1).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let path = folder.join(row[0]);
        let number = |column: usize| row[column].parse::<u64>().unwrap();
        // Nothing tells a list of pairs from a table of two columns.
        let format = (row[1] == "csv-pairs").then_some(Format::Pairs);
        let context = Reader::new().format(format).open(&path).unwrap();
        assert_eq!(context.incidence_count(), number(4), "{}", row[0]);
        let option = if format.is_some() { "--format pairs" } else { "" };
        for algorithm in ALGORITHMS {
            let sizes = build(&format!("{algorithm} {option}"), &path);
            assert_eq!(sizes, [2, 3, 5, 6].map(number), "{}", row[0]);
        }
    }
}

#[test]
fn tables_by_the_default_scales() {
    let Some(folder) = data("tables") else { return };
    let sizes = |name| build("auto", &folder.join(name));
    assert_eq!(sizes("mushroom.csv"), [8_124, 119, 238_710, 1_370_991]);
    assert_eq!(sizes("zoo.csv"), [101, 43, 4_579, 19_076]);
    assert_eq!(sizes("titanic.csv"), [2_201, 10, 97, 265]);
    // Three species, islands, years and spellings of sex, NA included, and four sets of quartiles.
    assert_eq!(sizes("penguins.csv")[..2], [344, 4 * 3 + 4 * 4]);
}

#[test]
fn logs_as_whole_tables() {
    let Some(folder) = data("streams") else { return };
    let sizes = |name: &str, columns: &str, options: &str| {
        let mut command = Command::new(BINARY);
        command.args(["build", "--json", "--columns", columns]).args(options.split_whitespace());
        Outcome::of(command.arg(folder.join(name))).sizes()
    };
    let grocery = sizes("grocery_purchases_2017.csv", "department", "--object household_id");
    assert_eq!(grocery, [2_328, 25, 1_399, 5_176]);

    let columns = "Effect Amount of damage,Phase of flight,Wildlife Size,Time of day,Origin State";
    assert_eq!(sizes("birdstrikes.csv", columns, "")[2..], [5_906, 22_268]);
    assert_eq!(sizes("birdstrikes.csv", columns, "--min-support 50")[2..], [955, 2_779]);

    let scales = "--scale temp=bins:32,50,68,86 --scale humid=bins:40,70,90 \
                  --scale wind_speed=bins:10,20 --scale visib=bins:1,5";
    let [objects, _, concepts, edges] =
        sizes("nyc_airport_weather_2013.csv", "temp,humid,wind_speed,visib", scales);
    assert_eq!([objects, concepts, edges], [26_115, 300, 957]);
}

#[test]
fn whole_lattices() {
    let Some(folder) = data("bench") else { return };
    for (name, concepts, edges) in [
        ("mushroom.dat", 238_710, 1_370_991),
        ("nursery.dat", 183_079, 1_133_755),
        ("car.dat", 12_640, 60_506),
        ("spect.dat", 21_550, 110_606),
        ("rand100x50d25.dat", 5_827, 23_071),
        ("rand1000x100d10.dat", 38_670, 163_265),
        ("rand100x100d30.dat", 85_427, 412_148),
        ("rand10000x100d05.dat", 67_282, 293_854),
        ("contra18.dat", 262_144, 2_359_296),
    ] {
        let path = folder.join(name);
        assert_eq!(run("concepts --count", &path).json(), concepts, "{name}");
        for algorithm in ALGORITHMS {
            assert_eq!(build(algorithm, &path)[2..], [concepts, edges], "{name} by {algorithm}");
        }
    }
}

#[test]
fn parts_of_mushroom() {
    let Some(path) = data("bench/mushroom.dat") else { return };
    assert_eq!(run("build --json --min-support 800", &path).sizes(), [8_124, 119, 4_995, 19_189]);

    let text = fs::read_to_string(path).unwrap();
    let last: String = text.split_inclusive('\n').skip(8_124 - 1_000).collect();
    let folder = Folder::with("last.dat", &last);
    for algorithm in ALGORITHMS {
        assert_eq!(build(algorithm, &folder.path("last.dat"))[2..], [27_716, 144_777]);
    }
}

#[test]
fn the_halves_of_mushroom_merge_into_the_whole() {
    let Some(path) = data("bench/mushroom.dat") else { return };
    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let folder = Folder::saved("a.dat", &lines[..4_062].concat());
    folder.write("b.dat", &lines[4_062..].concat());
    folder.run("build b.dat -o b.concepta").text();

    let whole = [8_124, 119, 238_710, 1_370_991];
    assert_eq!(folder.run("merge a.concepta b.concepta -o c.concepta --json").sizes(), whole);
    assert_eq!(folder.run("merge c.concepta c.concepta -o d.concepta --json").sizes(), whole);
    assert!(folder.bytes("c.concepta") == folder.bytes("d.concepta"));
    assert_eq!(folder.run("merge c.concepta a.dat --json").sizes(), whole);
    assert_eq!(folder.run("add a.concepta b.concepta --json").sizes(), whole);
}

#[test]
fn the_top_of_chess_takes_more_games_and_is_expanded() {
    let Some(path) = data("bench/chess.dat") else { return };
    let text = fs::read_to_string(&path).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let folder = Folder::with("early.dat", &lines[..3_000].concat());
    folder.write("late.dat", &lines[3_000..].concat());
    folder.run("build early.dat --top 10000 -o a.concepta").text();
    let top = run("build --top 10000 --json", &path).sizes();
    assert_eq!(folder.run("add a.concepta late.dat --json").sizes(), top);

    let [born, ..] = folder.run("expand a.concepta --has 4 --has 33 --json").changes();
    assert!(born > 0);
    assert_eq!(folder.run("build a.concepta --json").sizes()[2], top[2] + born);
    let held = folder.run("concepts a.concepta --json").text();
    let held: Vec<_> = held.lines().map(parse).collect();
    let answer = folder.run("query a.concepta --has 4 --has 33 --json").json();
    assert!(answer["narrower"].as_array().unwrap().iter().all(|cover| held.contains(cover)));
}

#[test]
fn retail_is_wide_and_sparse() {
    let Some(path) = data("bench/retail.dat") else { return };
    assert_eq!(run("concepts --count", &path).json(), 2_183_309);
    assert_eq!(run("build --json --min-support 10", &path).sizes()[2], 159_397);
    let [batch, addatom] = ALGORITHMS.map(|algorithm| build(algorithm, &path));
    assert_eq!(batch[..3], [88_162, 16_470, 2_183_309]);
    assert_eq!(batch, addatom);
}

#[test]
fn chess_is_refused_whole_and_counted_as_an_iceberg() {
    let Some(path) = data("bench/chess.dat") else { return };
    run("build", &path).assert_refused_for_size();
    assert_eq!(run("concepts --count --min-support 1000", &path).json(), 4_445_374);
}

#[test]
fn canonical_bases() {
    let Some(folder) = data("bench") else { return };
    for (name, size) in [
        ("mushroom.dat", 2_323),
        ("nursery.dat", 1_248),
        ("car.dat", 578),
        ("spect.dat", 2_169),
        ("rand100x50d25.dat", 12_862),
        ("rand1000x100d10.dat", 145_327),
        ("rand100x100d30.dat", 145_527),
        ("rand10000x100d05.dat", 168_800),
        ("contra18.dat", 0),
    ] {
        assert_eq!(run("implications", &folder.join(name)).text().lines().count() - 1, size);
    }
}

#[test]
fn chess_and_retail_have_an_aoc_poset_though_chess_has_no_basis_within_the_limit() {
    let Some(folder) = data("bench") else { return };
    assert_eq!(run("build --aoc --json", &folder.join("chess.dat")).sizes()[2..], [3_270, 71_529]);
    assert_eq!(
        run("build --aoc --json", &folder.join("retail.dat")).sizes()[2..],
        [96_601, 810_634]
    );
    assert!(run("implications", &folder.join("chess.dat")).failure(1).contains("--max-premise"));
}

#[test]
fn the_rules_of_the_titanic_fit_on_a_screen() {
    let Some(path) = data("tables/titanic.csv") else { return };
    let Outcome { stdout, stderr, .. } = run("rules", &path);
    assert!(stdout.lines().count() + stderr.lines().count() < 24, "{stdout}");
    assert!(stdout.contains("of the 470 objects with `sex=female`, 344 also have `survived=yes`"));
}
