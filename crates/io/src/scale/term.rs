//! The terms of a fuzzy scale, such as cold, mild and hot.

use std::fmt;

use concepta_core::Degree;

use super::cell;
use super::number::{self, Decimal, Shown};

/// A word for some numbers, which holds of each to a degree: a trapezoid.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// The word. Its attribute is `column=word`.
    pub name: String,
    /// The degree rises from 0 at the first to 1 at the second, and falls from 1 at the third to 0
    /// at the fourth. It stays at 1 towards a corner that is infinite.
    pub corners: [f64; 4],
}

const FORMS: &str = "peaks, as in fuzzy:cold=32,mild=59,hot=86, or the corners of triangles and \
    trapezoids, as in fuzzy:mild=41/59/77,hot=68/86/inf";

impl Term {
    /// How far it holds of a number, to twelve decimal places, so that a number whose degree is the
    /// confidence on paper reaches it here.
    pub fn degree(&self, number: f64) -> Degree {
        let [start, low, high, end] = self.corners;
        let slope = |foot: f64, top: f64| match foot.is_infinite() {
            true => 1.0,
            false => ((number - foot) / (top - foot) * 1e12).round() / 1e12,
        };
        let degree = match number {
            _ if number < start || number > end => 0.0,
            _ if number < low => slope(start, low),
            _ if number > high => slope(end, high),
            _ => 1.0,
        };
        Degree::new(degree).unwrap_or_default()
    }

    /// The terms of `cold=32,mild=59,hot=86`, or of `mild=41/59/77,hot=68/86/inf`.
    pub(super) fn list(text: &str) -> Result<Vec<Self>, String> {
        let given = text.split(',').map(named_limits).collect::<Option<Vec<_>>>();
        let given = given.ok_or_else(|| format!("expected {FORMS}; found `{text}`"))?;
        let are_peaks = given.len() > 1 && given.iter().all(|(_, limits)| limits.len() == 1);
        let mut terms = Vec::<Self>::new();
        for (place, (name, limits)) in given.iter().enumerate() {
            let peak = |place: usize| given.get(place).map(|(_, limits)| limits[0]);
            let corners = match limits[..] {
                [top] if are_peaks => {
                    let before = place.checked_sub(1).and_then(peak).unwrap_or(f64::NEG_INFINITY);
                    let after = peak(place + 1).unwrap_or(f64::INFINITY);
                    if before >= top || top >= after {
                        return Err(format!("the peaks {text} must rise"));
                    }
                    [before, top, top, after]
                }
                [start, top, end] => [start, top, top, end],
                [start, low, high, end] => [start, low, high, end],
                _ => return Err(format!("expected {FORMS}; found `{text}`")),
            };
            let term = Self { name: name.clone(), corners };
            let [start, low, high, end] = corners;
            if !corners.is_sorted() || start == end {
                return Err(format!("the limits of {term} must rise"));
            } else if low == f64::INFINITY || high == f64::NEG_INFINITY {
                return Err(format!("{term} never reaches the degree 1"));
            } else if terms.iter().any(|other| other.name == *name) {
                return Err(format!("`{text}` has the term `{name}` twice"));
            }
            terms.push(term);
        }
        Ok(terms)
    }
}

fn named_limits(text: &str) -> Option<(String, Vec<f64>)> {
    let (name, limits) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
    let limit = |text: &str| match text.trim() {
        "-inf" => Some(f64::NEG_INFINITY),
        "inf" | "+inf" => Some(f64::INFINITY),
        text => number::parse(text.as_bytes(), Decimal::Point),
    };
    Some((cell::composed(name.trim()).into(), limits.split('/').map(limit).collect::<Option<_>>()?))
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |at: f64| if at.is_finite() { Shown(at).to_string() } else { at.to_string() };
        let mut corners = self.corners.map(shown).to_vec();
        if corners[1] == corners[2] {
            corners.remove(1);
        }
        write!(f, "{}={}", self.name, corners.join("/"))
    }
}
