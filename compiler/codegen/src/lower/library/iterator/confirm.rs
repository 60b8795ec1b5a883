//! Checks that the `core` in this program makes the private choices that this module follows.
//!
//! They are no part of its contract. If a later Rust changes one, a kernel that could tell is
//! refused, and so does not differ from the CPU.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::value::Value;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

/// Each experiment runs natively, and must log what stands beside it.
macro_rules! experiments {
    ($log:ident; $($experiment:expr => $expected:literal,)*) => {
        [$({
            let _ = $experiment;
            (stringify!($experiment), $log.take(), $expected)
        }),*]
        .into_iter()
        .filter(|(_, found, expected)| found != expected)
        .map(|(experiment, found, _)| format!("`{experiment}` gives \"{found}\""))
        .collect()
    };
}

impl Frame<'_> {
    /// For code that can tell how many items `zip`, `take` or `eq` takes.
    pub(super) fn confirm_shortcuts(&self) -> Flow<()> {
        static SURPRISES: LazyLock<Vec<String>> = LazyLock::new(surprises_in_shortcuts);
        self.refuse_surprises(&SURPRISES, "how many items this takes")
    }

    /// For an adaptor that is made of these, if it could reach a user's override.
    pub(super) fn confirm_overrides(&mut self, parts: &[Value]) -> Flow<()> {
        static SURPRISES: LazyLock<Vec<String>> = LazyLock::new(surprises_in_overrides);
        for Value { ty, .. } in parts.iter().filter(|_| !SURPRISES.is_empty()) {
            let iterator = ty.peeled();
            for method in ["nth", "nth_back", "find", "fold", "rfold", "count", "last"] {
                if self.overrides(method, iterator)?
                    || self.overrides(method, &iterator.reference(true))?
                {
                    return self.refuse_surprises(&SURPRISES, "which overrides this calls");
                }
            }
        }
        Ok(())
    }

    fn refuse_surprises(&self, surprises: &[String], doubt: &str) -> Flow<()> {
        let Some(surprise) = surprises.first() else { return Ok(()) };
        self.refuse(format!(
            "with this version of Rust, device code cannot tell {doubt} ({surprise}); update \
             isokern, or write a loop"
        ))
    }
}

/// The log has the items that a closure saw.
fn surprises_in_shortcuts() -> Vec<String> {
    let log = RefCell::new(String::new());
    let see = |item: u8| log.borrow_mut().push(char::from(b'0' + item));
    let (indexed, trusted) = (|| (1..5).map(see), || (1..=4).map(see));
    experiments! { log;
        indexed().zip(0..2).any(|_| false) => "12",
        trusted().zip(0..2).any(|_| false) => "123",
        [1, 2, 3].into_iter().map(see).zip(0..2).any(|_| false) => "123",
        trusted().zip(0..2).count() => "12",
        trusted().zip((0..2).filter(|_| true)).count() => "123",
        [1, 2, 3].into_iter().map(see).skip(1).zip(0..1).count() => "12",
        indexed().zip(0..2).rev().count() => "4321",
        indexed().zip(0..0).rev().count() => "",
        indexed().skip(1).zip(0..3).rev().count() => "4312",
        indexed().skip(4).take(1).count() => "",
        trusted().eq([(); 2]) => "",
    }
}

/// The log has a letter for each call of a method of [`Spy`].
#[allow(
    clippy::iter_skip_next,
    clippy::filter_next,
    reason = "the shorter forms call other methods"
)]
fn surprises_in_overrides() -> Vec<String> {
    let log = RefCell::new(String::new());
    let spy = || Spy(0..4, &log);
    experiments! { log;
        spy().skip(1).next() => "N",
        spy().skip(1).any(|_| true) => "Nn",
        spy().skip(1).count() => "NC",
        spy().step_by(2).next() => "N",
        spy().step_by(2).count() => "nNN",
        spy().take(3).nth(1) => "N",
        spy().take(2).count() => "nn",
        spy().take(2).next_back() => "B",
        spy().take(2).rev().count() => "BR",
        spy().map(|item| item + 1).nth(1) => "nn",
        spy().map(|item| item + 1).filter(|_| true).count() => "F",
        spy().filter(|_| true).next() => "S",
        spy().enumerate().peekable().fuse().nth(1) => "N",
        spy().chain(spy()).nth(5) => "nnnnnN",
        spy().chain(spy()).fuse().peekable().last() => "LL",
        spy().zip(0..9).nth(1) => "nn",
        spy().flat_map(|item| 0..item).count() => "F",
        spy().by_ref().count() => "nnnnn",
    }
}

struct Spy<'a>(Range<u8>, &'a RefCell<String>);

impl Spy<'_> {
    fn logged(&mut self, letter: char) -> &mut Range<u8> {
        self.1.borrow_mut().push(letter);
        &mut self.0
    }
}

impl Iterator for Spy<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.logged('n').next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<u8> {
        self.logged('N').nth(n)
    }

    fn find<P: FnMut(&u8) -> bool>(&mut self, predicate: P) -> Option<u8> {
        self.logged('S').find(predicate)
    }

    fn fold<B, F: FnMut(B, u8) -> B>(mut self, init: B, f: F) -> B {
        self.logged('F').fold(init, f)
    }

    fn count(mut self) -> usize {
        self.logged('C').count()
    }

    fn last(mut self) -> Option<u8> {
        self.logged('L').next_back()
    }
}

impl DoubleEndedIterator for Spy<'_> {
    fn next_back(&mut self) -> Option<u8> {
        self.logged('b').next_back()
    }

    fn nth_back(&mut self, n: usize) -> Option<u8> {
        self.logged('B').nth_back(n)
    }

    fn rfold<B, F: FnMut(B, u8) -> B>(mut self, init: B, f: F) -> B {
        self.logged('R').rfold(init, f)
    }
}

impl ExactSizeIterator for Spy<'_> {}

#[test]
fn this_toolchain_has_no_surprises() {
    assert_eq!([surprises_in_shortcuts(), surprises_in_overrides()].concat(), [""; 0]);
}
