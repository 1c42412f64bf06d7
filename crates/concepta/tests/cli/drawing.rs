//! Pictures, read back by the programs that users open them with: LaTeX, Graphviz and Poppler.

use std::process::Command;

use serde_json::json;

use crate::harness::{Folder, INSTRUMENTS, Outcome, contranominal, cxt};

const HOSTILE: [&str; 9] = [
    "<script>x</script>",
    r#""q"'r'`s`"#,
    "100%&amp;",
    r"\N\input{x}\",
    "{a}_$^~#",
    "]]>--[b]|",
    "c\nd\x1b",
    "\0\u{ffff}",
    "Größe",
];
const SCRIPTS: [&str; 5] = ["Ελλάδα", "Россия", "日本語", "باب", "שלום"];

/// A folder with `a.json`, in which each name is an attribute and, after `o`, an object.
fn named(names: &[&str]) -> Folder {
    let objects: Vec<_> = names.iter().map(|name| format!("o{name}")).collect();
    let rows: Vec<_> = (0..names.len()).map(|row| [row]).collect();
    let context = json!({"objects": objects, "properties": names, "context": rows});
    Folder::with("a.json", &context.to_string())
}

#[track_caller]
fn tool(folder: &Folder, line: &str) -> String {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(folder.path("")).output().expect(line);
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{line}: {text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// `a.pdf` is one page, on which each name stands twice.
#[track_caller]
fn assert_in_pdf(folder: &Folder, names: &[&str]) {
    let text = tool(folder, "pdftotext -raw a.pdf -");
    assert_eq!(text.matches('\x0c').count(), 1, "{text}");
    // Poppler marks text that runs from right to left, and may give each letter a line.
    let text = text.replace([' ', '\n', '\u{202a}', '\u{202b}', '\u{202c}'], "");
    for name in names {
        assert_eq!(
            text.matches(&*concepta::io::printable(name).replace('\u{ffff}', r"\u{ffff}")).count(),
            2,
            "{name}: {text}"
        );
    }
}

/// The lines of one class in an SVG file, sorted.
fn lines(svg: &str, class: &str) -> Vec<String> {
    let group = svg.split(&format!("<g class=\"{class}\"")).nth(1).unwrap_or_default();
    let texts =
        group.split("</g>").next().unwrap().lines().filter_map(|it| it.strip_suffix("</text>"));
    let mut lines: Vec<_> = texts.map(|text| text.split_once('>').unwrap().1.to_owned()).collect();
    lines.sort();
    lines
}

#[track_caller]
fn drawn(folder: &Folder, arguments: &str) -> (String, Outcome) {
    let outcome = folder.run(&format!("{arguments} -o a.svg"));
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    (folder.read("a.svg"), outcome)
}

fn nodes(svg: &str) -> usize {
    svg.matches(", support ").count()
}

#[test]
fn names_stay_text_in_svg_and_pdf() {
    let names = [&HOSTILE[..], &SCRIPTS].concat();
    let folder = named(&names);
    assert!(!drawn(&folder, "build a.json").0.contains("<script"));
    folder.run("build a.json -o a.pdf").text();
    assert_in_pdf(&folder, &names);
}

#[test]
fn names_stay_text_in_graphviz() {
    let folder = named(&[&HOSTILE[..], &SCRIPTS].concat());
    folder.run("build a.json -o a.dot").text();
    for program in ["dot", "neato -n"] {
        tool(&folder, &format!("{program} -Tpdf -oa.pdf a.dot"));
        assert_in_pdf(&folder, &[&HOSTILE[..], &SCRIPTS[..3]].concat());
    }
}

#[test]
fn names_stay_text_in_pdflatex() {
    let folder = named(&HOSTILE);
    folder.run("build a.json -o a.tex").text();
    tool(&folder, "pdflatex -halt-on-error a.tex");
    assert_in_pdf(&folder, &HOSTILE);
}

#[test]
fn a_tikz_picture_fits_the_line_of_a_plain_paper() {
    let folder = named(&[&HOSTILE[..], &["n∈ℕ"]].concat());
    folder.run("build a.json -o b.tikz").text();
    let paper = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{tikz}\textwidth=99pt
        \begin{document}\sbox0{\input{b.tikz}}\typeout{wide:\the\wd0}\box0\end{document}";
    folder.write("a.tex", paper);
    let log = tool(&folder, "pdflatex -halt-on-error a.tex");
    let width = log.split("wide:").nth(1).and_then(|rest| rest.split("pt").next()).unwrap();
    assert!((width.parse::<f64>().unwrap() - 99.0).abs() < 0.1, "{width}");
}

#[test]
fn tables_keep_signs_and_dashes_under_both_engines() {
    let names = ["≤5", "a--b,,c", "x∈y", "<<&_>>"];
    let folder = named(&names);
    for (command, engine) in [("convert a.json", "pdflatex"), ("concepts a.json -o", "lualatex")] {
        folder.run(&format!("{command} a.tex")).text();
        tool(&folder, &format!("{engine} -halt-on-error a.tex"));
        assert_in_pdf(&folder, &names);
    }
}

#[test]
fn other_scripts_compile_with_lualatex() {
    let names = [&HOSTILE[..], &SCRIPTS].concat();
    let folder = named(&names);
    folder.run("build a.json -o a.tex").text();
    tool(&folder, "lualatex -halt-on-error a.tex");
    assert_in_pdf(&folder, &names);
}

#[test]
fn a_character_that_no_font_has_is_an_error() {
    let folder = named(&["a\u{10fff0}"]);
    for file in ["a.png", "a.pdf"] {
        assert!(
            folder.run(&format!("build a.json -o {file}")).failure(1).contains("no installed font")
        );
    }
    assert_eq!(folder.names(), ["a.json"]);
}

#[test]
fn a_png_has_twice_the_size_of_the_svg() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let (svg, _) = drawn(&folder, "build a.cxt");
    folder.run("build a.cxt -o a.png").text();
    let png = folder.bytes("a.png");
    let [width, height] =
        [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()) / 2);
    assert!(svg.contains(&format!("width=\"{width}\" height=\"{height}\" viewBox")));
}

#[test]
fn options_choose_the_labels() {
    let folder = Folder::with("a.cxt", &cxt("sf", "duck:sf carp:s cod:s"));
    let labels = |options: &str| {
        let (svg, _) = drawn(&folder, &format!("build a.cxt {options}"));
        ["attributes", "objects"].map(|class| lines(&svg, class).join("|"))
    };
    assert_eq!(labels(""), ["f|s", "carp, cod|duck"]);
    assert_eq!(labels("--names 1"), ["f|s", "+1 more|carp,|duck"]);
    assert_eq!(labels("--labels full --counts"), ["s|s, f", "1|3"]);
    assert_eq!(labels("--labels none --measure delta"), ["", "delta 1|delta 2"]);
    assert!(!lines(&drawn(&folder, "build a.cxt").0, "captions").is_empty());
    assert!(lines(&drawn(&folder, "build a.cxt --no-legend").0, "captions").is_empty());
}

#[test]
fn a_large_lattice_is_drawn_in_part_and_says_so() {
    let folder = Folder::with("huge.dat", &contranominal(40));
    folder.write("a.dat", &contranominal(8));
    for (arguments, count, note) in [
        ("huge.dat", 50, "The 50 best-supported of more than 1,000,000 concepts."),
        ("huge.dat --min-support 38", 50, "The 50 best-supported of 821 concepts."),
        ("huge.dat --ea --draw 9", 9, "The 9 best-supported concepts of a larger lattice."),
        ("huge.dat --aoc --draw 9", 9, "The 9 best-supported of 80 concepts."),
        ("a.dat --draw 12", 12, "The 12 best-supported of 256 concepts."),
    ] {
        let (svg, outcome) = drawn(&folder, &format!("build {arguments}"));
        assert_eq!(nodes(&svg), count, "{arguments}");
        assert!(svg.contains(note) && outcome.stderr.contains(note), "{}", outcome.stderr);
    }
    folder.run("build huge.dat --limit 100 -o a.svg").assert_refused_for_size();
}

#[test]
fn a_picture_has_the_nodes_and_edges_of_the_export() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    folder.write("b.dat", &contranominal(8));
    folder.write("c.cxt", &cxt("xy", "p:x q:y"));
    folder.write("empty.dat", "");
    for arguments in [
        "build a.cxt",
        "build a.cxt --ea",
        "build a.cxt --aoc",
        "build a.cxt --sort lift --show 2",
        "build a.cxt --min-support 3",
        "build a.cxt --min-support 999",
        "build b.dat --top 100",
        "build empty.dat",
        "merge a.cxt c.cxt",
    ] {
        folder.run(&format!("{arguments} -o a.json")).text();
        let export = crate::harness::parse(&folder.read("a.json"));
        let sizes = ["concepts", "edges"].map(|key| export[key].as_array().unwrap().len());
        let (svg, outcome) = drawn(&folder, &format!("{arguments} --json"));
        assert_eq!([nodes(&svg), svg.matches("<polyline").count()], sizes, "{arguments}");
        assert_eq!(outcome.sizes()[2..], sizes.map(|it| it as u64));
    }
}

#[test]
fn the_picture_of_an_iceberg_says_so() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    for options in ["", " --limit 100"] {
        let (svg, outcome) =
            drawn(&folder, &format!("build a.cxt --min-support 5 --json{options}"));
        assert!(svg.contains("a support of 5 or more"), "{svg}");
        assert_eq!(outcome.json()["whole"], false);
    }
}

#[test]
fn transitions_are_arrows() {
    let skies = ["sun", "sun", "sun", "fog", "sun", "fog", "rain"].iter().zip(1..);
    let rows: String = skies.map(|(sky, day)| format!("x,2024-01-0{day},{sky}\n")).collect();
    let folder = Folder::with("a.csv", &format!("place,day,sky\n{rows}"));
    let command = "transitions a.csv --entity place --time day --bucket 1d";
    assert_eq!(lines(&drawn(&folder, command).0, "counts"), ["1", "1", "2", "2"]);
    let (svg, outcome) = drawn(&folder, &format!("{command} --show 1"));
    let note = "The 1 strongest of 3 changes, and 1 of 1 stays: 4 of 6 transitions.";
    assert!(svg.contains(note) && outcome.stderr.contains(note), "{svg}");
    assert_eq!(lines(&svg, "counts"), ["2", "2"]);
    let (svg, _) = drawn(&folder, &format!("{command} --min-tes 30%"));
    assert!(svg.contains("enough support count: 4 of 6 transitions."), "{svg}");
    folder.run(&format!("{command} -o a.svg --counts")).failure(2);

    for (file, reader) in [("a.tex", "pdflatex -halt-on-error"), ("a.dot", "dot -Tpdf -oa.pdf")] {
        folder.run(&format!("{command} -o {file}")).text();
        tool(&folder, &format!("{reader} {file}"));
        assert!(tool(&folder, "pdftotext a.pdf -").contains("sky=rain"));
    }
    for options in
        ["--counts", "-o a.svg --paths 2", "-o a.svg --from sky=fog", "-o a.svg --show 0"]
    {
        folder.run(&format!("{command} {options}")).failure(2);
    }
}

#[test]
fn options_that_would_do_nothing_are_wrong_usage() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    for (options, culprit) in [
        ("--counts", "--counts"),
        ("--layout layered -o a.json", "--layout"),
        ("--extents -o a.svg", "--extents"),
        ("--sort lift -o a.svg", "--sort"),
        ("--labels none --names 3 -o a.svg", "--names"),
        ("--draw 2001 -o a.svg", "--draw"),
    ] {
        assert!(folder.run(&format!("build a.cxt {options}")).failure(2).contains(culprit));
    }
    assert_eq!(folder.names(), ["a.cxt"]);
}
