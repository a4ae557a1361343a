//! The saved settings.
