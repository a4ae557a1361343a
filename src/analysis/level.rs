//! The level analysis.
