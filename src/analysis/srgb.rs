//! The srgb analysis.
