//! Makes the examples in the manual run as tests.

#![cfg(doctest)]

#[doc = include_str!("../../docs/identity.md")]
mod identity {}

#[doc = include_str!("../../docs/language.md")]
mod language {}

#[doc = include_str!("../../docs/porting.md")]
mod porting {}

#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial {}
