//! Decoding block-compressed textures.
