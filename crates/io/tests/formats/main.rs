//! The readers, on files as other tools save them and on broken ones, and the writers.

mod damage;
mod round_trip;
mod samples;
mod text;
mod tools;
mod writing;
