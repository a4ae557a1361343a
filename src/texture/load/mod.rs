//! One loader per container.
