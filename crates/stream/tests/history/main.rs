//! History against its definitions, and stores under faults.

mod batches;
mod compare;
mod faults;
mod oracle;
mod properties;
mod volume;
