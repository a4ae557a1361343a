//! Converting between texel types.
