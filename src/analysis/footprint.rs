//! The footprint analysis.
