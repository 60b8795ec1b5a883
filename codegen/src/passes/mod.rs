//! Prepares a module for a device.
