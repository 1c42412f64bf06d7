//! Whatever is done to a file, reading it gives a context or a short, harmless message.

use concepta_io::{Format, Reader};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::samples::{SAMPLES, seeded};

const FORMATS: [Format; 7] =
    [Format::Cxt, Format::Fimi, Format::Cex, Format::Slf, Format::Oal, Format::Pipes, Format::Json];

/// Removes a few bytes at one place, and puts others there.
fn splice() -> impl Strategy<Value = (Index, usize, Vec<u8>)> {
    let marks = prop::collection::vec(select(b"\n\r \"\\|:;,#-<>/&[]{}019X.".as_slice()), 0..4);
    (any::<Index>(), 0..12usize, prop_oneof![3 => marks, 1 => any::<[u8; 2]>().prop_map(Vec::from)])
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn damaged_files_never_panic(
        text in select([&SAMPLES.map(|(_, text)| text)[..], &["1 2 30\n\n4\n"]].concat()),
        splices in prop::collection::vec(splice(), 1..5),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, added) in splices {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), added);
        }
        for format in FORMATS.map(Some).into_iter().chain([None]) {
            if let Err(error) = Reader::new().format(format).read("a", &bytes[..]) {
                let message = error.to_string();
                prop_assert!(message.len() < 1200 && !message.contains(char::is_control), "{message}");
            }
        }
    }
}
