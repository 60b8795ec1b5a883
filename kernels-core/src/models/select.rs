//! Lets a number's own methods win over those of users' traits, as they do natively.

use core::ops::{Deref, DerefMut};

/// Stands for an integer as the receiver of a method.
#[derive(Clone, Copy)]
pub struct Integer<T>(T);

/// Stands for a float as the receiver of a method.
#[derive(Clone, Copy)]
pub struct Float<T>(T);

// Through these, lookup goes on to the traits that the number implements.
macro_rules! transparent {
    ($($Wrapper:ident)*) => {$(
        impl<T> Deref for $Wrapper<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $Wrapper<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }
    )*};
}

transparent!(Integer Float);

/// A number, or any depth of references to one.
pub trait AnyNumber {
    type Wrapper;

    fn select_number<'a>(&self) -> &'a mut Self::Wrapper {
        never_run()
    }
}

/// A float, or any depth of references to one.
pub trait AnyFloat: AnyNumber {
    fn select_float<'a>(&self) -> &'a mut Self::Wrapper {
        never_run()
    }
}

/// What `(&receiver).select_number()` finds last, since it takes one more reference. A shared
/// one would tie with `AnyNumber` where the receiver is itself a reference.
pub trait Otherwise {
    type Receiver: ?Sized;

    fn select_number<'a>(&mut self) -> &'a mut Self::Receiver {
        never_run()
    }

    fn select_float<'a>(&mut self) -> &'a mut Self::Receiver {
        never_run()
    }
}

impl<T: AnyNumber> AnyNumber for &T {
    type Wrapper = T::Wrapper;
}

impl<T: AnyNumber> AnyNumber for &mut T {
    type Wrapper = T::Wrapper;
}

impl<T: AnyFloat> AnyFloat for &T {}
impl<T: AnyFloat> AnyFloat for &mut T {}

impl<T: ?Sized> Otherwise for &T {
    type Receiver = T;
}

fn never_run() -> ! {
    unreachable!("the dead copy of a function is only type-checked")
}
