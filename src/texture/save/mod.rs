//! Writing a texture with its mips.
