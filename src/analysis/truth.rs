//! The truth analysis.
