//! The reference, in plain f64.
