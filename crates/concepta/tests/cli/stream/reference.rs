//! Published logs, against counts from another program.

use std::fs;

use super::STORE;
use crate::harness::{Folder, Outcome};
use crate::reference::data;

fn log(name: &str) -> Option<Folder> {
    Some(Folder::with("a.csv", &fs::read_to_string(data("streams")?.join(name)).unwrap()))
}

fn built(folder: &Folder, options: &str) -> [u64; 4] {
    folder.run(&format!("build {STORE} --json {options}")).sizes()
}

#[test]
fn groceries() {
    let model = "--object household_id --time transaction_timestamp --columns department";
    for every in ["100000", "777", "7d"] {
        let Some(folder) = log("grocery_purchases_2017.csv") else { return };
        let options = format!("a.csv {model} --snapshot-every {every} --window all --json");
        assert_eq!(folder.stream(&options).sizes(), [2328, 25, 1399, 5176]);
        for (ranges, sizes) in [
            ("", [2328, 25, 1399, 5176]),
            ("--during 2017-01-01..2017-04-01", [1984, 23, 620, 2054]),
            (
                "--during 2017-01-01..2017-04-01 --during 2017-07-01..2017-10-01",
                [2254, 24, 1028, 3661],
            ),
            ("--events 0..30000", [2147, 24, 967, 3477]),
            ("--events 10000..40000", [2179, 25, 895, 3125]),
        ] {
            assert_eq!(built(&folder, ranges), sizes, "{every} {ranges}");
        }
    }
}

#[test]
fn birdstrikes() {
    let columns = "Effect Amount of damage,Phase of flight,Wildlife Size,Time of day,Origin State";
    for every in ["100000", "1", "365d"] {
        let Some(folder) = log("birdstrikes.csv") else { return };
        let live = |options: &str| {
            let mut command = folder.stream_command(&format!("a.csv --json {options}"));
            command.args([
                "--time",
                "Flight Date",
                "--columns",
                columns,
                "--snapshot-every",
                every,
            ]);
            Outcome::of(&mut command).sizes()[2..].to_vec()
        };
        assert_eq!(live(""), [5906, 22_268]);
        assert_eq!(live("--min-support 50"), [955, 2779]);
        assert_eq!(live("--window 1000"), [1644, 5301]);

        built(&folder, "--events 0..6000 -o first.concepta");
        built(&folder, "--events 2000..7000 -o second.concepta");
        let [objects, _, concepts, edges] =
            folder.run("merge first.concepta second.concepta --json").sizes();
        assert_eq!([objects, concepts, edges], [7000, 4987, 18_413]);

        let mut query = folder.command(&format!("query {STORE} --json"));
        for has in [
            "Effect Amount of damage=Substantial",
            "Wildlife Size=Large",
            "Time of day=Night",
            "Phase of flight=Climb",
        ] {
            query.args(["--has", has]);
        }
        let found = Outcome::of(&mut query).json();
        assert_eq!(found["support"], 11);
        assert_eq!(
            [&found["first"], &found["last"]],
            ["1992-02-20T00:00:00Z", "2001-01-23T00:00:00Z"]
        );
    }
}

#[test]
fn weather_ordered_by_airport_holds_nothing_back() {
    let scales = "--scale temp=bins:32,50,68,86 --scale humid=bins:40,70,90 \
        --scale wind_speed=bins:10,20 --scale visib=bins:1,5 --columns temp,humid,wind_speed,visib";
    for (bucket, expected) in [("1h", [26_115, 300, 957]), ("6h", [4365, 257, 791])] {
        let Some(folder) = log("nyc_airport_weather_2013.csv") else { return };
        let options = format!("--entity origin --time time_hour --bucket {bucket} {scales}");
        let report =
            folder.pipe(&folder.read("a.csv"), &format!("{options} --window 400d --json")).json();
        assert_eq!(["objects", "concepts", "edges"].map(|key| &report[key]), expected);
    }
}
