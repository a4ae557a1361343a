//! What every other module needs: errors, cancellation, files, names and JSON.

mod error;
pub mod files;
mod id;
pub mod json;
pub mod names;
mod task;

pub use error::{Error, Result};
pub use id::{Id, Resident};
pub use task::Task;
