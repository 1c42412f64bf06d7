//! Noticing the columns that fill a store's vocabulary.

use concepta_core::{AttributeId, Context};
use concepta_io::scale::{Scale, Scales};
use foldhash::HashMap;

use super::decode::Decoder;
use super::observer::{Notice, Observer};

/// The first counts that are told: of one column's values, and of all attributes.
const MANY_VALUES: usize = 100;
const MANY_ATTRIBUTES: usize = 100_000;

#[derive(Default)]
pub(super) struct Growth {
    /// The scales that were asked for, which need no warning.
    given: Scales,
    /// How many attributes have been counted, and how many of them start with each `NAME=`.
    counted: usize,
    values: HashMap<String, usize>,
    many_attributes: usize,
}

impl Growth {
    pub fn after(vocabulary: &Context) -> Self {
        let mut growth = Self { many_attributes: MANY_ATTRIBUTES, ..Self::default() };
        growth.count(vocabulary, |_, _, _| {});
        growth
    }

    pub fn spare(&mut self, given: Scales) {
        self.given = given;
    }

    /// Whether any attribute is a value of this column.
    pub fn has_met(&self, column: &str) -> bool {
        self.values.contains_key(column)
    }

    fn count(&mut self, vocabulary: &Context, mut see: impl FnMut(&str, &str, usize)) {
        for id in (self.counted..vocabulary.attribute_count()).map(AttributeId::new) {
            if let Some((column, value)) = vocabulary.attribute_name(id).split_once('=') {
                let count = self.values.entry(column.into()).or_default();
                *count += 1;
                see(column, value, *count);
            }
        }
        self.counted = vocabulary.attribute_count();
    }

    /// Tells of what the attributes since the last call have brought.
    pub fn tell(&mut self, vocabulary: &Context, decoder: &Decoder, observer: &mut impl Observer) {
        let (given, mut crowded) = (std::mem::take(&mut self.given), Vec::<(String, bool)>::new());
        self.count(vocabulary, |column, value, count| {
            let is_many = count >= MANY_VALUES && count == 10_usize.pow(count.ilog10());
            match decoder.scales().get(column) {
                None if count == 1 && decoder.has_column(column) => {
                    observer.notice(Notice::NewColumn(column));
                }
                _ if !is_many || crowded.iter().any(|(other, _)| other == column) => {}
                None if decoder.has_column(column) => crowded.push((column.into(), false)),
                Some(Scale::Nominal | Scale::Numbers)
                    if given.get(column).is_none() && value.parse::<f64>().is_ok() =>
                {
                    crowded.push((column.into(), true));
                }
                _ => {}
            }
        });
        self.given = given;
        for (column, is_fixed) in crowded {
            let count = self.values[&column];
            observer.notice(Notice::Values { column: &column, count, is_fixed });
        }

        let count = vocabulary.attribute_count();
        if count >= self.many_attributes {
            let newest = vocabulary.attribute_name(AttributeId::new(count - 1));
            observer.notice(Notice::Attributes { count, newest });
            self.many_attributes = 10_usize.pow(count.ilog10() + 1);
        }
    }
}
