//! Building mip levels.
