//! What changed between two ranges.

use crate::stream::{Comparison, Shift, Trend};
use indicatif::HumanCount;
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::Call;
use super::refusal::{Refusal, Result};
use super::subject::{page, trend_name};

const SHOWN: usize = 12;

/// At most so many concepts are compared.
const MOST_CONCEPTS: u64 = 100_000;

/// The scope says it all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compare {}

pub fn compare(call: &Call, Compare {}: Compare) -> Result<Value> {
    let (subject, hook) = (call.subject()?, call.stop.hook());
    let sides = subject.sides.as_ref();
    let [before, after] =
        sides.ok_or_else(|| Refusal::bad("a comparison needs ranges `before`"))?;
    let miner = call.explorer.miner.on_progress(&hook);
    let least = miner.top(MOST_CONCEPTS).threshold(&subject.context)?;
    let comparison = Comparison::new(before, after, &miner.min_support(u64::from(least)))?;

    let few =
        format!("Only concepts with {} or more objects are compared.", HumanCount(least.into()));
    let notes = Vec::from_iter((least > 1).then_some(few));
    let mut answer =
        json!({"objects": comparison.objects, "steady": comparison.steady, "notes": notes});
    let item = |Shift { intent, .. }: &Shift| {
        let concept = subject.context.concept(&subject.adopted(&comparison.attributes, intent));
        let mut item = subject.brief(&concept, &concept.intent);
        item["change"] = subject.change(&concept);
        item
    };
    for trend in [Trend::Appeared, Trend::Vanished, Trend::Grew, Trend::Shrank] {
        let shown = comparison.leading(trend).take(SHOWN).map(item);
        answer[trend_name(Some(trend))] = page(comparison.with(trend).count(), shown);
    }
    Ok(answer)
}
