//! The anisotropy analysis.
