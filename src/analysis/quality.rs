//! The quality analysis.
