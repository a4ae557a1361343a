//! Reading descriptors from source code.
