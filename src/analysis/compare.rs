//! The compare analysis.
