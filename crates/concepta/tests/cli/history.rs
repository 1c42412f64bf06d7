//! Stores and tables of events as inputs, and the commands that read history.

use std::fs;
use std::path::Path;

use concepta::io::scale::Clock;
use concepta::stream::{Length, Model, Recorder, Settings};
use serde_json::json;

use crate::harness::{Folder, Outcome, parse};
use crate::reference::data;

/// The fifth event is late, and the last two are in one hour.
const VISITS: &str = "\
when,who,sky,road
2024-01-30T08:10:00Z,ann,fog,slow
2024-01-30T09:10:00Z,bob,fog,slow
2024-01-31T23:30:00Z,ann,sun,free
2024-02-01T08:00:00Z,bob,sun,slow
2024-01-30T08:05:00Z,ann,rain,slow
2024-02-02T08:10:00Z,cat,snow,shut
2024-02-02T08:20:00Z,cat,sun,free
";

const HOURLY: Model = Model::Temporal { bucket: 3_600_000_000 };
const MODELS: [(Model, &str); 3] =
    [(Model::Rows, ""), (Model::Pairs, "--object who"), (HOURLY, "--entity who --bucket 1h")];

/// Records a CSV file that has no quotes, with a nominal scale for each of some columns.
fn record(csv: &str, store: &Path, model: Model, every: Length, [time, key, columns]: [&str; 3]) {
    let mut lines = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let recorder = Recorder::open(store, &Settings::new(model, true)).unwrap();
    let mut recorder = recorder.snapshot_every(every).unwrap();
    for cells in lines {
        let cell = |name: &str| cells[header.iter().position(|&column| column == name).unwrap()];
        let filled = columns.split(',').filter(|column| !cell(column).is_empty());
        let names = filled.map(|column| format!("{column}={}", cell(column)));
        let mut row: Vec<_> =
            names.map(|it| recorder.vocabulary_mut().add_attribute(&it)).collect();
        row.sort_unstable();
        let time = Clock::default().parse(cell(time).as_bytes()).unwrap();
        recorder.push(Some(time.as_microsecond()), cell(key), &row).unwrap();
    }
    recorder.reject("line 9", "it has no time", b",dan,\x1b[2J").unwrap();
    recorder.close(&[]).unwrap();
}

/// A folder with `v.csv`, and its events in `v.concepta`.
fn visits(model: Model) -> Folder {
    let folder = Folder::with("v.csv", VISITS);
    record(
        VISITS,
        &folder.path("v.concepta"),
        model,
        Length::Events(3),
        ["when", "who", "sky,road"],
    );
    folder
}

#[test]
fn a_table_of_events_and_its_store_give_the_same() {
    for (model, flags) in MODELS {
        let folder = visits(model);
        let table = format!("v.csv --time when --columns sky,road {flags}");
        for range in
            ["", "--events 1..5 --events 6..", "--during ..2024-02 --events 1..", "--events 9.."]
        {
            assert_eq!(
                folder.export(&format!("{table} {range}")),
                folder.export(&format!("v.concepta {range}"))
            );
            for command in ["concepts", "query --has road=slow --per day --json"] {
                let [plain, stored] = [&table, "v.concepta"]
                    .map(|input| folder.run(&format!("{command} {input} {range}")).text());
                assert_eq!(plain, stored, "{command} {flags} {range}");
            }
        }
        assert_eq!(folder.names(), ["v.concepta", "v.csv"]);
    }
}

#[test]
fn a_query_gives_times_and_counts_per_period() {
    let folder = visits(Model::Rows);
    let answer = folder.run("query v.concepta --has sky=fog --json").json();
    assert_eq!(
        (&answer["support"], &answer["intent"]),
        (&json!(2), &json!(["sky=fog", "road=slow"]))
    );
    assert_eq!(
        [&answer["first"], &answer["last"]],
        ["2024-01-30T08:10:00Z", "2024-01-30T09:10:00Z"]
    );
    let none = folder.run("query v.concepta --has sky=fog --during 2024-02.. --json").json();
    assert!(
        ["intent", "first", "last"].iter().all(|key| none[key].is_null()) && none["support"] == 0
    );

    let months = |zone| {
        let answer =
            folder.run(&format!("query v.concepta --has sky=sun --per month --json {zone}")).json();
        answer["periods"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["support"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(months(""), [1, 2]);
    assert_eq!(months("--timezone +01:00"), [0, 3]);
    assert_eq!(
        folder.run("query v.concepta --during 2024-02.. --timezone +01:00 --json").json()["support"],
        4
    );
    let hours =
        visits(HOURLY).run("query v.concepta --like ann@2024-01-30T08:00:00Z --json").json();
    assert_eq!(hours["intent"], json!(["sky=fog", "road=slow"]));
}

#[test]
fn snapshots_merge_with_each_other_with_stores_and_with_tables() {
    for (model, flags) in MODELS {
        let folder = visits(model);
        folder.run("build v.concepta --events ..6 --top 1 -o a.concepta").text();
        folder.run("build v.concepta --events 2.. -o b.concepta").text();
        assert_eq!(folder.run("build a.concepta --json").sizes()[2], 1);
        for inputs in ["b.concepta a.concepta", "a.concepta v.concepta"] {
            folder.run(&format!("merge {inputs} -o c.concepta")).text();
            assert_eq!(folder.export("c.concepta"), folder.export("v.concepta"), "{flags}");
            assert_eq!(
                folder.run("query c.concepta --json").json()["last"],
                "2024-02-02T08:20:00Z"
            );
        }
        folder.write("more.dat", "1 2\n");
        let [objects, ..] = folder.run("build v.concepta --json").sizes();
        assert_eq!(
            folder.run("merge more.dat a.concepta b.concepta --json").sizes()[0],
            objects + 1
        );
        assert!(folder.run("add a.concepta more.dat").failure(1).contains("never edited"));
        assert!(
            folder.run("build more.dat -o v.concepta").failure(1).contains("a stream's history")
        );

        let mut piped = folder.command("build - --json");
        piped.stdin(fs::File::open(folder.path("v.concepta")).unwrap());
        assert_eq!(Outcome::of(&mut piped).sizes()[0], objects);
    }
}

#[test]
fn streams_that_do_not_fit_are_refused() {
    let folder = visits(HOURLY);
    for (flags, cause) in [
        ("--object who", "and another the pairs model"),
        ("--entity who --bucket 2h", "buckets of 2h"),
        ("--entity who --bucket 1h", "ann@2024-01-30T08:00:00Z"),
    ] {
        folder.run(&format!("build v.csv --time when {flags} -o other.concepta")).text();
        assert!(
            folder.run("merge v.concepta other.concepta").failure(1).contains(cause),
            "{flags}"
        );
    }
    folder.run("build v.csv --time when --scale sky=dichotomic:fog -o fog.concepta").text();
    let merge = || folder.run("merge fog.concepta other.concepta").failure(1);
    assert!(merge().contains("different models"));
    folder.run("build v.csv --time when -o other.concepta").text();
    assert!(merge().contains("different scales"));
}

#[test]
fn ranges_and_model_flags_are_checked() {
    let folder = visits(Model::Rows);
    folder.write("bad.csv", "when,sky\n2024-01-01,fog\nsoon,sun\n");
    for (arguments, status, cause) in [
        ("build v.concepta --events 5", 2, "FROM..TO"),
        ("build v.concepta --events 5..2", 2, "ends before it starts"),
        ("build v.concepta --during soon..", 2, "not a date or time"),
        ("build v.csv --entity who --time when", 2, "--bucket"),
        ("build v.csv --entity who --time when --bucket 0s", 2, "a length of time"),
        ("build v.csv --during 2024..", 1, "--time COL"),
        ("query v.csv --per day", 1, "no times"),
        ("build v.csv --time wen", 1, "did you mean `when`"),
        ("build v.concepta --object who", 2, "keeps the model"),
        ("build bad.csv --time when", 1, "bad.csv:3"),
        ("compare v.concepta --events ..3", 2, "two things to compare"),
        ("prune v.concepta", 2, "--events"),
        ("snapshots v.csv", 1, "not a .concepta file"),
    ] {
        let message = folder.run(arguments).failure(status);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert!(folder.run("build v.concepta --during 2030..").stderr.contains("has 7 events in 0..7"));
}

#[test]
fn positions_select_the_rows_of_any_table() {
    let folder = Folder::with("a.dat", "1 2\n2 3\n4\n");
    assert_eq!(folder.run("build a.dat --events ..2 --json").sizes(), [2, 3, 4, 4]);
    assert_eq!(folder.run("query a.dat --events ..2 --has 4 --json").json()["support"], 0);
    folder.run("build a.dat --events 1.. -o a.concepta").text();
    assert_eq!(folder.run("merge a.concepta a.dat --json").sizes()[0], 3);
}

#[test]
fn snapshots_and_bad_events_are_listed() {
    let folder = visits(Model::Rows);
    let listing = folder.run("snapshots v.concepta --json").json();
    assert_eq!([&listing["events"], &listing["bad"]], [7, 1]);
    let (first, last) = ("2024-01-30T08:05:00Z", "2024-02-02T08:10:00Z");
    assert_eq!(
        listing["snapshots"][1],
        json!({"events": 3, "from": 3, "to": 6, "first": first, "last": last})
    );
    assert!(
        folder.run("snapshots v.concepta --events 3..").text().contains("2 snapshots; 1 bad event")
    );
    let bad = folder.run("snapshots v.concepta --bad").text();
    assert!(bad.starts_with("line 9: it has no time\n  ,dan,") && !bad.contains('\x1b'), "{bad}");
    assert_eq!(
        parse(&folder.run("snapshots v.concepta --bad --json").text())["text"],
        ",dan,\x1b[2J"
    );
}

#[test]
fn pruning_is_explicit_and_later_answers_say_so() {
    let folder = visits(Model::Rows);
    let rest = folder.export("v.concepta --during 2024-01-31..");
    for option in ["--dry-run", ""] {
        let gone =
            folder.run(&format!("prune v.concepta --during ..2024-01-31 --json {option}")).json();
        assert_eq!([&gone["events"], &gone["left"]], [3, 4]);
    }
    assert_eq!(folder.export("v.concepta"), rest);
    assert!(folder.run("concepts v.concepta").stderr.contains("was pruned"));
    assert_eq!(folder.run("query v.concepta --events ..1 --json").json()["pruned"], true);
    assert_eq!(folder.run("concepts v.concepta --during 2024-02..").stderr, "");
}

#[test]
fn a_comparison_ranks_what_changed() {
    let folder = visits(Model::Rows);
    let found =
        folder.run("compare v.concepta --during ..2024-02 --during 2024-02.. --json").json();
    assert_eq!(found["objects"], json!([4, 3]));
    for (trend, intent, before, after) in [
        ("appeared", json!(["road=slow", "sky=sun"]), 0, 1),
        ("vanished", json!(["sky=fog", "road=slow"]), 2, 0),
        ("grew", json!(["sky=sun"]), 1, 2),
        ("shrank", json!(["road=slow"]), 3, 1),
    ] {
        let best = &found[trend][0];
        assert_eq!(
            [&best["intent"], &best["before"], &best["after"]],
            [&intent, &json!(before), &json!(after)]
        );
    }
    folder.run("build v.concepta --during ..2024-02 -o a.concepta").text();
    folder.run("build v.concepta --during 2024-02.. -o b.concepta").text();
    assert_eq!(folder.run("compare a.concepta b.concepta --json").json(), found);
}

/// Gives `check` a way to run commands on a data set: as a table, and in stores.
fn with_each_input(
    file: &str,
    (model, flags): (Model, &[&str]),
    columns: [&str; 3],
    check: impl Fn(&Folder, &dyn Fn(&str) -> Outcome),
) {
    let Some(path) = data("streams").map(|folder| folder.join(file)) else { return };
    let (csv, day) = (fs::read_to_string(path).unwrap(), 86_400_000_000);
    let folder = Folder::with("events.csv", &csv);
    let table = [&["events.csv", "--time", columns[0], "--columns", columns[2]], flags].concat();
    check(&folder, &|command| Outcome::of(folder.command(command).args(&table)));
    for every in [Length::Events(1), Length::Events(777), Length::Time(7 * day)] {
        let store = format!("{every}.concepta");
        record(&csv, &folder.path(&store), model, every, columns);
        check(&folder, &|command| folder.run(&format!("{command} {store}")));
    }
}

#[test]
fn grocery_purchases() {
    let pairs = (Model::Pairs, &["--object", "household_id"][..]);
    let columns = ["transaction_timestamp", "household_id", "department"];
    with_each_input("grocery_purchases_2017.csv", pairs, columns, |_, run| {
        for (range, sizes) in [
            ("", [2328, 25, 1399, 5176]),
            ("--during 2017-01-01..2017-04-01", [1984, 23, 620, 2054]),
            ("--during 2017-01..2017-04 --during 2017-07..2017-10", [2254, 24, 1028, 3661]),
            ("--events 0..30000", [2147, 24, 967, 3477]),
            ("--events 10000..40000", [2179, 25, 895, 3125]),
        ] {
            assert_eq!(run(&format!("build --json {range}")).sizes(), sizes, "{range}");
        }
    });
}

#[test]
fn birdstrikes() {
    let scaled = "Effect Amount of damage,Phase of flight,Wildlife Size,Time of day,Origin State";
    let columns = ["Flight Date", "Origin State", scaled];
    with_each_input("birdstrikes.csv", (Model::Rows, &[]), columns, |folder, run| {
        assert_eq!(run("build --json").sizes()[2..], [5906, 22_268]);
        assert_eq!(run("build --json --min-support 50").sizes()[2..], [955, 2779]);
        assert_eq!(run("build --json --events 9000..").sizes()[2..], [1644, 5301]);
        run("build --events 0..6000 -o a.concepta").text();
        run("build --events 2000..7000 -o b.concepta").text();
        let [objects, _, concepts, edges] =
            folder.run("merge a.concepta b.concepta --json").sizes();
        assert_eq!([objects, concepts, edges], [7000, 4987, 18_413]);

        run("build -o all.concepta").text();
        let has = scaled.split(',').zip(["Substantial", "Climb", "Large", "Night"]);
        let has = has.map(|(column, value)| format!("--has={column}={value}"));
        let answer = Outcome::of(folder.command("query all.concepta --json").args(has)).json();
        assert_eq!(answer["support"], 11);
        assert_eq!(
            [&answer["first"], &answer["last"]],
            ["1992-02-20T00:00:00Z", "2001-01-23T00:00:00Z"]
        );
    });
}

#[test]
fn airport_weather() {
    let Some(folder) = data("streams") else { return };
    let csv = fs::read_to_string(folder.join("nyc_airport_weather_2013.csv")).unwrap();
    let folder = Folder::with("weather.csv", &csv);
    let build = "build weather.csv --json --entity origin --time time_hour \
        --columns temp,humid,wind_speed,visib --scale temp=bins:32,50,68,86 \
        --scale humid=bins:40,70,90 --scale wind_speed=bins:10,20 --scale visib=bins:1,5";
    for (more, expected) in [
        ("--bucket 1h", [26_115, 300, 957]),
        ("--bucket 6h", [4365, 257, 791]),
        ("--bucket 1h --during 2013-07-01..2013-08-01", [2228, 90, 230]),
    ] {
        let [objects, _, concepts, edges] = folder.run(&format!("{build} {more}")).sizes();
        assert_eq!([objects, concepts, edges], expected, "{more}");
    }
}
