//! What every other module needs: errors, cancellation, files, names and JSON.

mod error;
pub mod files;
mod id;
pub mod json;
pub mod names;
mod task;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, Result};
pub use id::{Id, Resident};
pub use task::Task;

/// Locks `mutex` even if a thread panicked while it held it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
