//! The question of `concepta.query`.

use clap::Args;
use concepta::cli::asking::{Asking, Reply};
use concepta::cli::input::Reading;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::{object_names, positions};
use crate::input::Data;
use crate::options::parse;

#[derive(Args)]
struct QueryOptions {
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    reading: Reading,
}

/// Of a table, the names of the objects that match, the number of all, and the matches' rows.
type Matches = Option<(Vec<String>, usize, Option<Vec<u64>>)>;

/// The answer as JSON and as text.
#[pyfunction]
fn query(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<(String, String, Matches)> {
    let (QueryOptions { asking, reading }, call) = parse(options)?;
    call.work_apart(py, move |task| {
        let input = asking.read(&data.0, &reading, &task.running)?;
        let scales = input.content.scales().to_owned();
        asking.answer(input, &reading.clock()?, &task.running, |reply| {
            let matches = match &reply {
                Reply::Table(answer) => {
                    let (context, extent) = (answer.context, &answer.extent);
                    let rows = positions(context, &scales, extent);
                    Some((object_names(context, extent), context.object_count(), rows))
                }
                Reply::Events(_) => None,
            };
            (reply.json().to_string(), reply.to_string(), matches)
        })
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(query, module)?)
}
