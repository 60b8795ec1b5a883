use crate::ir::Space;
use std::ops::{BitOr, BitOrAssign};

/// A set of spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Spaces(u8);

impl Spaces {
    pub fn of(space: Space) -> Self {
        Self(1 << space as u8)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Where a pointer with this set may point. One that is only ever null counts as private.
    pub fn targets(self) -> Vec<Space> {
        if self.is_empty() {
            return vec![Space::Private];
        }
        let all = [Space::Private, Space::Constant, Space::Shared, Space::Input, Space::Output];
        all.into_iter().filter(|&space| self.meets(Self::of(space))).collect()
    }
}

impl BitOr for Spaces {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Spaces {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
