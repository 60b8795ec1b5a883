//! The simulators find faults that are planted for them, and count what kernels do.

mod counts;
mod headers;
mod host;
mod narrow;
mod planted;
mod support;
mod vendors;
