//! Measures and other figures, for people and for programs.

use concepta_core::{Bounds, Measure};

use super::push_number;

/// A measure's value for a person to read. Bounds are `lower..upper`, rounded outwards.
///
/// ```
/// use concepta_core::{Bounds, Measure};
///
/// let bounds = Bounds { lower: 0.4219, upper: 0.75 };
/// assert_eq!(concepta_io::measure_text(Measure::Stability, bounds), "0.421..0.750");
/// ```
pub fn measure_text(measure: Measure, value: Bounds) -> String {
    let Bounds { lower, upper } = value;
    match measure {
        Measure::Delta => lower.to_string(),
        Measure::Lift => ratio_text(lower),
        _ if value.is_exact() => format!("{lower:.3}"),
        _ => format!("{:.3}..{:.3}", (lower * 1e3).floor() / 1e3, (upper * 1e3).ceil() / 1e3),
    }
}

/// A ratio of any size in a few characters.
pub fn ratio_text(ratio: f64) -> String {
    match ratio {
        1e3.. => format!("{ratio:.1e}"),
        _ => format!("{ratio:.2}"),
    }
}

/// A share as a percentage, rounded down so that 100% means all.
pub fn percent_text(part: u32, whole: u32) -> String {
    let tenths = u64::from(part) * 1000 / u64::from(whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// A number that a program reads: a measure, or one of its bounds.
#[derive(Clone, Copy)]
pub struct Field {
    /// Its key or column title.
    pub name: &'static str,
    /// Whether it is always a whole number.
    pub is_whole: bool,
    measure: usize,
    is_upper: bool,
}

impl Field {
    /// The fields of these measures. Stability has two, which are equal where it is exact.
    pub fn of(measures: &[Measure]) -> Vec<Self> {
        let fields = measures.iter().enumerate().flat_map(|(place, &measure)| {
            let is_whole = measure == Measure::Delta;
            let field = |name, is_upper| Self { name, is_whole, measure: place, is_upper };
            match measure {
                Measure::Stability => {
                    vec![field("stability_lower", false), field("stability_upper", true)]
                }
                _ => vec![field(measure.name(), false)],
            }
        });
        fields.collect()
    }

    /// Its value, among those of the measures.
    pub fn value(self, values: &[Bounds]) -> f64 {
        if self.is_upper { values[self.measure].upper } else { values[self.measure].lower }
    }

    pub(super) fn push(self, text: &mut Vec<u8>, values: &[Bounds]) {
        match self.is_whole {
            true => push_number(text, self.value(values) as u64),
            false => push_float(text, self.value(values)),
        }
    }

    /// Appends it to a JSON object that has a key already.
    pub(super) fn push_entry(self, text: &mut Vec<u8>, values: &[Bounds]) {
        [",\"", self.name, "\":"].iter().for_each(|part| text.extend_from_slice(part.as_bytes()));
        self.push(text, values);
    }
}

/// The shortest digits that read back as the same number.
pub(super) fn push_float(text: &mut Vec<u8>, number: f64) {
    serde_json::to_writer(text, &number).expect("memory takes any text");
}
