//! Real CUDA texture objects.
