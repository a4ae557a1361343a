//! Tests of preset.
