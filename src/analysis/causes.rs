//! The causes analysis.
