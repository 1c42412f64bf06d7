//! What a name that no attribute has may have meant, going by its column and its commas.

use crate::Context;
use crate::io::printable;
use crate::io::scale::{Scale, Scales};

use crate::cli::{names, table};

const LIST_WIDTH: usize = 240;
const MOST_LISTED: usize = 12;

/// The column in a name such as `status=500`, `temp<32` or `32<=temp<50`, and what follows it.
fn split(name: &str) -> Option<(&str, &str)> {
    let bin = name.split_once("<=").filter(|(low, _)| low.parse::<f64>().is_ok());
    let name = bin.map_or(name, |(_, rest)| rest);
    name.find(['=', '<', '>', '!']).map(|sign| name.split_at(sign))
}

fn all_names(context: &Context) -> impl Iterator<Item = &str> {
    context.attributes().map(|id| context.attribute_name(id))
}

/// A column's attributes, in the order of their numbers or else of their names.
fn of_column<'a>(context: &'a Context, column: &str) -> Vec<&'a str> {
    let is_of_it = |name: &&str| split(name).is_some_and(|(its, _)| its == column.trim());
    let number = |name: &str| {
        let last = name.rsplit(['=', '<', '>']).next().and_then(|it| it.parse().ok());
        last.unwrap_or(f64::INFINITY)
    };
    let mut names: Vec<_> =
        all_names(context).filter(is_of_it).map(|it| (number(it), it)).collect();
    names.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(b.1)));
    names.into_iter().map(|(_, name)| name).collect()
}

fn listed(names: &[&str]) -> String {
    table::list(names.iter().map(|name| format!("`{name}`")), LIST_WIDTH)
}

/// The end of the error for such a name, if there is more to say than which names are like it.
pub fn for_attribute(context: &Context, name: &str) -> Option<String> {
    let parts: Vec<_> = name.split(',').map(str::trim).collect();
    if parts.len() > 1 && parts.iter().all(|part| context.attribute(part).is_some()) {
        return Some(format!("; {} are attributes, so give each by itself", listed(&parts)));
    }
    let (column, test) = split(name)?;
    let known = of_column(context, column);
    let has_values = || known.iter().any(|name| value(name).is_some());
    if known.is_empty() {
        let is_scaled = all_names(context).any(|name| split(name).is_some());
        let advice = match names::like_attribute(context, name) {
            Some(like) => format!("did you mean {like}? If not, see"),
            None => "see".into(),
        };
        let (column, causes) = (printable(column), "whether --columns or a scale left it out");
        is_scaled.then(|| format!(", nor is any from a column `{column}`; {advice} {causes}"))
    } else if !test.starts_with('=') || !has_values() {
        let reason = "names are not worked out as comparisons, and that column is kept only as";
        Some(format!("; {reason} {}", listed(&known)))
    } else {
        None
    }
}

fn value(name: &str) -> Option<&str> {
    split(name)?.1.strip_prefix('=')
}

/// If a column would have given this attribute to any row with that value, a note that none had it.
/// Another spelling of a value that did occur, or a pattern, is left to be an error.
pub fn never_seen(vocabulary: &Context, scales: &Scales, name: &str) -> Option<String> {
    let ((column, _), wanted) = (split(name)?, value(name)?);
    let number = |text: &str| text.parse::<f64>().ok();
    let is_by_value = match scales.get(column) {
        // A field that first came after the scales were fixed has none.
        None | Some(Scale::Nominal | Scale::List(_)) => !wanted.contains([',', ';', '|', '*', '=']),
        Some(Scale::Numbers) => number(wanted).is_some_and(f64::is_finite),
        Some(_) => false,
    };
    let is_value = !wanted.is_empty() && !scales.missing().iter().any(|word| word == wanted);
    let is_same = |other: &str| {
        other.to_lowercase() == wanted.trim().to_lowercase()
            || number(other).is_some_and(|other| Some(other) == number(wanted))
    };
    let known = of_column(vocabulary, column);
    let values = || known.iter().filter_map(|name| value(name));
    let is_new = values().next().is_some() && !values().any(is_same);
    (is_by_value && is_value && is_new).then(|| {
        let like = (known.len() > MOST_LISTED).then(|| names::like_attribute(vocabulary, name));
        let hint = match like.flatten() {
            Some(like) => format!("did you mean {like}?"),
            None => format!("the column has had {}", listed(&known)),
        };
        format!("note: `{}` has never occurred; {hint}", printable(name))
    })
}
