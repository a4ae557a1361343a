//! From a file's texels to the texture that is sampled.
