//! Short names for concepts that fit in a URL, and hold in any range.
//!
//! A key lists attributes by their ids in the input's vocabulary, which only ever grows. It is `k`
//! and then each gap between the rising ids, in digits of five bits and one that says "more".

use crate::AttributeId;
use serde::{Deserialize, Serialize, Serializer};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const MOST_DIGITS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum Key {
    /// The concept of these rising attributes.
    Of(Vec<AttributeId>),
    /// That of all attributes, however many there come to be.
    Bottom,
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self::Of(attributes) = self else { return out.serialize_str("z") };
        let (mut text, mut next) = (String::from("k"), 0);
        for id in attributes.iter().map(|id| id.index()) {
            let mut gap = id - next;
            while gap >= 32 {
                text.push(DIGITS[32 + gap % 32].into());
                gap /= 32;
            }
            text.push(DIGITS[gap].into());
            next = id + 1;
        }
        out.serialize_str(&text)
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "z" {
            return Ok(Self::Bottom);
        }
        let digits = text.strip_prefix('k').filter(|digits| digits.len() <= MOST_DIGITS);
        let wrong = || format!("`{text:.40}` is not the key of a concept");
        digits.and_then(decoded).map(Self::Of).ok_or_else(wrong)
    }
}

fn decoded(digits: &str) -> Option<Vec<AttributeId>> {
    let (mut attributes, mut id, mut unit) = (Vec::new(), 0_u32, 1_u32);
    for digit in digits.bytes() {
        let value = DIGITS.iter().position(|&known| known == digit)? as u32;
        id = id.checked_add(unit.checked_mul(value % 32)?)?;
        if value < 32 {
            attributes.push(AttributeId::new(id as usize));
            (id, unit) = (id.checked_add(1)?, 1);
        } else {
            unit = unit.checked_mul(32)?;
        }
    }
    (unit == 1).then_some(attributes)
}
