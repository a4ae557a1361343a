//! Tests of cuda.
