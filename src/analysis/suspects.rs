//! The suspects analysis.
