//! Tests of mips.
