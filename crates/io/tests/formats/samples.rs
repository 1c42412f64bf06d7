//! One context in each format, and ways to look at what was read.

use concepta_core::Context;
use concepta_io::Reader;
use proptest::test_runner::{Config, RngSeed};

pub const CXT: &str = "B\n\n2\n3\n\nMöwe\nAal\nfliegt\nläuft\nschwimmt\nXXX\n..X\n";
pub const ROWS: [&str; 2] = ["Möwe: fliegt läuft schwimmt", "Aal: schwimmt"];

pub const SLF: &str = "[Lattice]\n2\n3\n[Objects]\nMöwe\nAal\n[Attributes]\nfliegt\nläuft\nschwimmt\n\
                       [relation]\n1 1 1 \n0 0 1 \n";
pub const OAL: &str = "Möwe:fliegt;läuft;schwimmt\nAal:schwimmt\n";
pub const PIPES: &str = "    |fliegt|läuft|schwimmt|\nMöwe|X|X|X|\nAal | | |X|\n";
pub const MARKDOWN: &str = "# Tiere\n\n| Tier | fliegt | läuft | schwimmt |\n|---|:-:|:-:|:-:|\n\
                            | Möwe | x | ✓ | yes |\n| Aal | | - | 1 |\n";
pub const CEX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<ConceptualSystem><Version MajorNumber="1" MinorNumber="0"/><Contexts><Context Identifier="0">
<Attributes>
<Attribute Identifier="7"><Name>fliegt</Name></Attribute>
<Attribute Identifier="0"><Name>l&#228;uft</Name></Attribute>
<Attribute Identifier="1"><Name><![CDATA[schwimmt]]></Name></Attribute>
</Attributes><Objects>
<Object><Name>Möwe</Name><Intent><HasAttribute AttributeIdentifier="1"/>
<HasAttribute AttributeIdentifier="0"/><HasAttribute AttributeIdentifier="7"/></Intent></Object>
<Object><Name> Aal </Name><Intent><HasAttribute AttributeIdentifier="1"></HasAttribute></Intent></Object>
</Objects></Context></Contexts><Lattices><Object><Name>a label</Name></Object></Lattices>
</ConceptualSystem>"#;
pub const CLJ_1_0: &str = r#"{"attributes":["fliegt","läuft","schwimmt"],"adjacency-list":[
{"object":"Möwe","attributes":["schwimmt","läuft","fliegt"]},{"object":"Aal","attributes":["schwimmt"]}]}"#;
pub const CLJ_1_1: &str = r#"{"objects":["Möwe","Aal"],"attributes":["fliegt","läuft","schwimmt"],
"incidence":[["Aal","schwimmt"],["Möwe","läuft"],["Möwe","fliegt"],["Möwe","schwimmt"]]}"#;
pub const FCAPY: &str = r#"[{"ObjNames":["Möwe","Aal"],"Params":{"AttrNames":["fliegt","läuft","schwimmt"]}},
{"Count":2,"Data":[{"Count":3,"Inds":[0,1,2]},{"Count":1,"Inds":[2]}]}]"#;
pub const CONCEPTS: &str = r#"{"context": [[0, 1, 2], [2]], "lattice": [[[0], [0, 1, 2], [1], []]], "objects": ["Möwe", "Aal"], "properties": ["fliegt", "läuft", "schwimmt"]}"#;
pub const LATTICE: &str = r#"{"attributes":["fliegt","läuft","schwimmt"],"concepts":[
{"intent":[2],"extent":[0,1],"support":2},
{"intent":[0,1,2],"extent":[0],"support":1}],"edges":[[1,0]],"objects":["Möwe","Aal"]}"#;

/// Each of the above, with the usual name of such a file.
pub const SAMPLES: [(&str, &str); 11] = [
    ("a.cxt", CXT),
    ("a.slf", SLF),
    ("a.oal", OAL),
    ("a.txt", PIPES),
    ("a.md", MARKDOWN),
    ("a.cex", CEX),
    ("a.json", CLJ_1_0),
    ("a.json", CLJ_1_1),
    ("a.json", FCAPY),
    ("a.json", CONCEPTS),
    ("a.json", LATTICE),
];

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Context {
    Reader::new().read(name, bytes.as_ref()).unwrap()
}

pub fn error(name: &str, bytes: impl AsRef<[u8]>) -> String {
    Reader::new().read(name, bytes.as_ref()).unwrap_err().to_string()
}

pub fn rows(context: &Context) -> Vec<String> {
    let row = |object| {
        let names = context.object_intent(object).iter().map(|&id| context.attribute_name(id));
        format!("{}: {}", context.object_name(object), names.collect::<Vec<_>>().join(" "))
    };
    context.objects().map(row).collect()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
