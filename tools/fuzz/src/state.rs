//! The variables that programs start with. Each has fixed words in the state that a program is
//! given and returns, so one kernel and one set of inputs serve every program.

use crate::scalar::Scalar;
use proptest::prelude::*;
use std::fmt;
use std::ops::Range;

/// Two scalars and an array of three.
const WORDS_PER_TYPE: usize = 5;

/// The last word of the state, which tells the kernel what program to run.
pub const SELECTOR: usize = WORDS_PER_TYPE * Scalar::ALL.len();

/// What the kernel of a batch takes and gives.
pub type State = [u64; SELECTOR + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    First(Scalar),
    Second(Scalar),
    List(Scalar),
}

impl Variable {
    pub fn all() -> impl Iterator<Item = Self> {
        Scalar::ALL.into_iter().flat_map(|ty| [Self::First(ty), Self::Second(ty), Self::List(ty)])
    }

    fn scalar(self) -> Scalar {
        let (Self::First(scalar) | Self::Second(scalar) | Self::List(scalar)) = self;
        scalar
    }

    pub fn words(self) -> Range<usize> {
        let start = self.scalar() as usize * WORDS_PER_TYPE;
        match self {
            Self::First(_) => start..start + 1,
            Self::Second(_) => start + 1..start + 2,
            Self::List(_) => start + 2..start + WORDS_PER_TYPE,
        }
    }

    /// Its field in the struct that programs work on.
    pub fn field(self) -> String {
        match self {
            Self::List(scalar) => format!("{self}: [{scalar}; 3],"),
            _ => format!("{self}: {},", self.scalar()),
        }
    }

    /// That field's value, from `state`.
    pub fn load(self) -> String {
        format!("{self}: {},", self.gather(|word| self.scalar().decode(&format!("state[{word}]"))))
    }

    /// The statements that put it back.
    pub fn store(self) -> String {
        let store = |(index, word): (usize, usize)| {
            let value = match self {
                Self::List(_) => format!("variables.{self}[{index}]"),
                _ => format!("variables.{self}"),
            };
            format!("state[{word}] = {};", self.scalar().encode(&value))
        };
        self.words().enumerate().map(store).collect()
    }

    pub fn value_in(self, state: &State) -> String {
        self.gather(|word| self.scalar().literal(state[word]))
    }

    fn gather(self, element: impl Fn(usize) -> String) -> String {
        let elements = self.words().map(element).collect::<Vec<_>>().join(", ");
        if matches!(self, Self::List(_)) { format!("[{elements}]") } else { elements }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First(scalar) => write!(f, "a_{scalar}"),
            Self::Second(scalar) => write!(f, "b_{scalar}"),
            Self::List(scalar) => write!(f, "list_{scalar}"),
        }
    }
}

pub fn states() -> impl Strategy<Value = State> {
    let words = Scalar::ALL.map(|scalar| proptest::collection::vec(scalar.words(), WORDS_PER_TYPE));
    words.prop_map(|words| {
        let mut state = [0; SELECTOR + 1];
        state[..SELECTOR].copy_from_slice(&words.concat());
        state
    })
}
