//! Code for other APIs, and descriptors read from code.

pub mod import;
