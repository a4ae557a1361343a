//! The built-in patterns.
