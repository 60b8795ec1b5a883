//! The device's versions of `core`'s methods.
