//! Lists of concepts, and lattices.

use concepta_core::{Context, Lattice, Miner};
use concepta_io::{ConceptFormat, LatticeFormat, WriteError, Writer};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Field, RowAccessor};

fn hostile() -> Lattice {
    let rows = [("@p", vec!["=1+1", "a;\"b\\"]), ("<q>\r\n", vec!["a;\"b\\"]), ("r&", vec![])];
    Lattice::build(Context::from_rows(rows)).unwrap()
}

fn text(format: LatticeFormat, extents: impl Into<Option<bool>>) -> String {
    let mut bytes = Vec::new();
    Writer::new().extents(extents).lattice(&hostile(), format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn no_csv_cell_is_a_formula() {
    let expected = "support,intent,extent\n\
                    3,\"\",\"'@p; <q>\r\n; r&\"\n\
                    2,\"a\\;\"\"b\\\\\",\"'@p; <q>\r\n\"\n\
                    1,\"'=1+1; a\\;\"\"b\\\\\",\"'@p\"\n";
    assert_eq!(text(LatticeFormat::Concepts(ConceptFormat::Csv), true), expected);
}

#[test]
fn only_json_documents_have_extents_by_default() {
    for &(extension, format) in LatticeFormat::EXTENSIONS {
        if extension != "parquet" {
            assert_eq!(text(format, None), text(format, extension == "json"));
            assert!(text(format, true).len() > text(format, false).len());
        }
    }
}

#[test]
fn graphml_has_no_markup_in_its_names() {
    let text = text(LatticeFormat::GraphMl, true);
    let node = r#"<node id="c1"><data key="support">2</data><data key="intent">a\;&quot;b\\</data><data key="extent">@p; &lt;q&gt;&#13;&#10;</data></node>"#;
    assert!(text.contains(node), "{text}");
    let edges = "<edge source=\"c1\" target=\"c0\"/>\n<edge source=\"c2\" target=\"c1\"/>\n";
    assert!(text.ends_with(&format!("{edges}</graph>\n</graphml>\n")), "{text}");
}

#[test]
fn graphml_refuses_a_name_that_xml_cannot_hold() {
    let lattice = Lattice::build(Context::from_rows([("p\u{7}", ["a"])])).unwrap();
    let write =
        |extents| Writer::new().extents(extents).lattice(&lattice, LatticeFormat::GraphMl, vec![]);
    assert!(write(false).is_ok());
    assert!(matches!(write(true), Err(WriteError::Name { .. })));
}

/// Each row's support, intent and extent.
fn parquet_rows(bytes: Vec<u8>) -> Vec<(i64, Vec<String>, Vec<String>)> {
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).unwrap();
    let name = |field: &Field| match field {
        Field::Str(name) => name.clone(),
        other => panic!("{other} is not a name"),
    };
    let rows = file.get_row_iter(None).unwrap().map(Result::unwrap);
    rows.map(|row| {
        let names = |column| row.get_list(column).unwrap().elements().iter().map(name).collect();
        (row.get_long(0).unwrap(), names(1), names(2))
    })
    .collect()
}

#[test]
fn parquet_holds_the_concepts_at_each_width_of_index() {
    // The last has several row groups.
    for objects in [0, 1, 256, 257, 65_537, 130_000] {
        let row = |object: u32| (0..4).filter(move |bit| object >> bit & 1 == 1 || object > 70_000);
        let rows = (0..objects).map(|object| ("", row(object).map(|bit| format!("é{bit}"))));
        let mut context = Context::from_rows(rows);
        if objects > 70_000 {
            context.add_attribute("unused");
            context.remove_object(concepta_core::ObjectId::new(300));
        }
        let lattice = Lattice::build(context).unwrap();
        let expected = lattice.listing().into_iter().map(|id| {
            let concept = lattice.concept(id);
            let name = |object| lattice.context().object_name(object).into_owned();
            let intent = concept.attribute_names().map(String::from).collect();
            (concept.support().into(), intent, concept.extent().into_iter().map(name).collect())
        });
        let mut bytes = Vec::new();
        Writer::new()
            .extents(true)
            .lattice(&lattice, LatticeFormat::Concepts(ConceptFormat::Parquet), &mut bytes)
            .unwrap();
        assert!(parquet_rows(bytes).into_iter().eq(expected), "{objects} objects");
    }
}

#[test]
fn a_failed_output_keeps_its_kind_in_every_format() {
    for &(_, format) in ConceptFormat::EXTENSIONS {
        let full = &mut [0; 10][..];
        match Writer::new().concepts(&Miner::new(), hostile().context(), format, full) {
            Err(WriteError::Io(error)) => assert_eq!(error.kind(), std::io::ErrorKind::WriteZero),
            other => panic!("{format:?}: {other:?}"),
        }
    }
}
