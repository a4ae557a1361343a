//! The html.
