//! Property tests against an oracle, and what they share.

mod building;
mod editing;
mod knowing;
mod merging;
mod navigating;
mod oracle;
mod reducing;
mod serving;
mod sharing;
mod tables;
mod walking;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` ask for others.
pub fn seeded(cases: u32) -> Config {
    let given = |name| std::env::var_os(name).is_some();
    let from_environment = Config::default();
    Config {
        cases: if given("PROPTEST_CASES") { from_environment.cases } else { cases },
        rng_seed: if given("PROPTEST_RNG_SEED") {
            from_environment.rng_seed
        } else {
            RngSeed::Fixed(1)
        },
        failure_persistence: None,
        max_shrink_iters: 3000,
        ..from_environment
    }
}
