//! The sweep analysis.
