use crate::Plain;
use std::any::Any;
use std::fmt::Debug;

/// What [`assert_identical`](super::assert_identical) can compare: a `Vec` of plain values, or a
/// tuple of up to eight outputs. Padding is ignored, and −0 differs from +0.
pub trait Output {
    /// Where the first difference is and what it is, as text that can follow a variable's name.
    #[doc(hidden)]
    fn difference(&self, reference: &Self) -> Option<String>;
}

impl<T: Plain + Debug> Output for Vec<T> {
    fn difference(&self, reference: &Self) -> Option<String> {
        let len = reference.len();
        if self.len() != len {
            return Some(format!(" has {} elements, and the reference {len}", self.len()));
        }
        let (mut found, mut expected) = (vec![0; T::LAYOUT.size], vec![0; T::LAYOUT.size]);
        let mut differing = (0..len).filter(|&index| {
            store(&self[index], &mut found);
            store(&reference[index], &mut expected);
            found != expected
        });
        let (first, count) = (differing.next()?, 1 + differing.count());
        let (found, expected) = (&self[first], &reference[first]);
        let apart =
            ulps(found, expected).map(|ulps| format!(", {ulps} ULP away")).unwrap_or_default();
        let (found, expected) = (show(found), show(expected));
        Some(format!(
            "[{first}] is {found}, and the reference {expected}{apart}; {count} of {len} elements differ"
        ))
    }
}

fn store<T: Plain>(value: &T, bytes: &mut [u8]) {
    bytes.fill(0);
    value.store(bytes);
}

/// The value, and its bits if they fit in a word.
fn show<T: Plain + Debug>(value: &T) -> String {
    let mut word = [0; size_of::<u64>()];
    let Some(bytes) = word.get_mut(..T::LAYOUT.size) else { return format!("{value:?}") };
    value.store(bytes);
    format!("{value:?} (0x{:0digits$x})", u64::from_le_bytes(word), digits = 2 * T::LAYOUT.size)
}

/// How many floats lie from one to the other. `None` for NaN and for any other type.
fn ulps(a: &dyn Any, b: &dyn Any) -> Option<u64> {
    let rank = |value: &dyn Any| {
        let (magnitude, negative) = match value.downcast_ref::<f32>() {
            Some(x) if x.is_nan() => return None,
            Some(x) => (u64::from(x.abs().to_bits()), x.is_sign_negative()),
            None => {
                let x = value.downcast_ref::<f64>().filter(|x| !x.is_nan())?;
                (x.abs().to_bits(), x.is_sign_negative())
            }
        };
        Some(if negative { -magnitude.cast_signed() } else { magnitude.cast_signed() })
    };
    Some(rank(a)?.abs_diff(rank(b)?))
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($T:ident $i:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        impl<$($T: Output,)* $Next: Output> Output for ($($T,)* $Next,) {
            fn difference(&self, reference: &Self) -> Option<String> {
                let fields = [$(self.$i.difference(&reference.$i),)* self.$next.difference(&reference.$next)];
                (0..).zip(fields).find_map(|(index, field)| Some(format!(".{index}{}", field?)))
            }
        }

        tuples!([$($T $i)* $Next $next] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);

#[cfg(test)]
mod tests {
    use super::Output;

    #[test]
    fn a_difference_names_the_element_its_bits_and_the_distance() {
        let reference = (vec![1_u8], vec![0.0_f32, 1.0, 2.0]);
        assert_eq!(reference.difference(&reference), None);
        assert_eq!(
            (vec![1], vec![0.0, 1.0_f32.next_up(), 3.0]).difference(&reference).unwrap(),
            ".1[1] is 1.0000001 (0x3f800001), and the reference 1.0 (0x3f800000), 1 ULP away; \
             2 of 3 elements differ"
        );
        assert_eq!(
            (vec![], vec![]).difference(&reference).unwrap(),
            ".0 has 0 elements, and the reference 1"
        );
    }

    #[test]
    fn bits_are_compared_and_not_values() {
        assert_eq!(vec![f64::NAN].difference(&vec![f64::NAN]), None);
        assert!(vec![-0.0_f64].difference(&vec![0.0]).unwrap().contains("0 ULP"));
        let tiny = f64::from_bits(1);
        assert!(vec![-tiny].difference(&vec![tiny]).unwrap().contains("2 ULP"));
    }
}
