//! What is written reads back equal, or is refused for a name that the format cannot hold.

use concepta_core::{AttributeId, Context, Lattice};
use concepta_io::{ContextFormat, LatticeFormat, WriteError, Writer};
use proptest::prelude::*;
use proptest::sample::select;

use crate::samples::{read, seeded};

const PIECES: &[&str] = &[
    "a",
    "B",
    "X",
    "1",
    "0",
    "007",
    ".",
    "true",
    "NA",
    "\"",
    "'",
    ",",
    ";",
    ":",
    "|",
    "\\",
    "#",
    "=SUM(A1)",
    "+",
    "-",
    "@",
    "<b>",
    "&amp;",
    "]]>",
    "{\"",
    "[",
    "é",
    "魚",
    "עב",
    "🐟",
    "a b",
    "a\tb",
    "\u{feff}",
    "\u{1b}[2J",
];
const BLANKS: &[&str] = &["", " ", "\t", "\n", "\r", "\r\n", "\u{a0}", "\0"];

/// Few names have white space in odd places, or nearly every context would be refused.
fn name() -> impl Strategy<Value = String> {
    let piece = prop_oneof![30 => select(PIECES), 1 => select(BLANKS)];
    prop::collection::vec(piece, 1..4).prop_map(|pieces| pieces.concat())
}

fn context() -> impl Strategy<Value = Context> {
    let objects = prop::collection::vec((name(), any::<u8>()), 0..7);
    (prop::collection::vec(name(), 0..6), objects).prop_map(|(attributes, objects)| {
        let mut context = Context::new();
        for name in attributes {
            context.add_attribute(&name);
        }
        for (name, bits) in objects {
            let row: Vec<_> =
                context.attributes().filter(|id| bits >> id.index() & 1 == 1).collect();
            context.add_object(&name, &row);
        }
        context
    })
}

fn contents(context: &Context) -> (Vec<&str>, Vec<(String, &[AttributeId])>) {
    let object = |id| (context.object_name(id).into_owned(), context.object_intent(id));
    let attributes = context.attributes().map(|id| context.attribute_name(id));
    (attributes.collect(), context.objects().map(object).collect())
}

fn check(context: &Context, format: ContextFormat, file: &str, is_unfit: fn(&str) -> bool) {
    let mut bytes = Vec::new();
    match Writer::new().context(context, format, &mut bytes) {
        Ok(()) => assert_eq!(contents(&read(file, bytes)), contents(context)),
        Err(error) => {
            let (attributes, objects) = contents(context);
            let mut names = attributes.into_iter().chain(objects.iter().map(|(name, _)| &**name));
            assert!(matches!(error, WriteError::Name { .. }) && names.any(is_unfit), "{error}");
            assert!(bytes.is_empty());
        }
    }
}

fn is_padded(name: &str) -> bool {
    name.is_empty() || name.trim() != name
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn cxt(context in context()) {
        check(&context, ContextFormat::Cxt, "a.cxt", |name| is_padded(name) || name.contains(['\n', '\r']));
    }

    #[test]
    fn csv(context in context()) {
        check(&context, ContextFormat::Csv, "a.csv", is_padded);
    }

    #[test]
    fn json(context in context()) {
        check(&context, ContextFormat::Json, "a.json", |_| false);
    }

    #[test]
    fn lattice_json(context in context(), is_ea: bool) {
        let (lattice, writer) = (Lattice::build(context).unwrap(), Writer::new().threads(1));
        let mut bytes = Vec::new();
        match is_ea {
            true => writer.diagram(&lattice.ea(), LatticeFormat::Json, &mut bytes).unwrap(),
            false => writer.lattice(&lattice, LatticeFormat::Json, &mut bytes).unwrap(),
        }
        assert_eq!(contents(&read("a.json", bytes)), contents(lattice.context()));
    }

    #[test]
    fn fimi_keeps_the_crosses_and_then_the_numbers(context in context()) {
        let through_fimi = |context: &Context| {
            let mut bytes = Vec::new();
            Writer::new().context(context, ContextFormat::Fimi, &mut bytes).unwrap();
            read("a.dat", bytes)
        };
        let columns = |context: &Context| {
            let mut columns: Vec<_> = context.attributes().map(|id| context.extent(&[id])).collect();
            columns.retain(|column| !column.is_empty());
            columns.sort();
            (context.object_count(), columns)
        };
        let numbered = through_fimi(&context);
        assert_eq!(columns(&numbered), columns(&context));
        assert_eq!(contents(&through_fimi(&numbered)), contents(&numbered));
        assert!(ContextFormat::Fimi.losses(&numbered).is_empty());
    }
}
