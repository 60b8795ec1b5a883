//! Random numbers that are the same on every backend.
//!
//! ```
//! use isokern_core::random::Generator;
//!
//! let (seed, event) = (2026, 17);
//! let mut random = Generator::new(seed, event);
//! let path: f32 = random.exponential(3.5);
//! let mut daughter = random.split();
//! let electrons = daughter.poisson(28.0 * path);
//! # let _ = electrons;
//! ```

mod continuous;
mod discrete;
mod generator;
mod philox;

pub use generator::Generator;
pub use philox::philox4x32;
