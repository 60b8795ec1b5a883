//! Formats a number as `format!` would, by a specification that is known only at run time.

use crate::ir::Scalar;
use std::fmt::{Debug, Display, LowerExp, UpperExp};

/// What follows the colon in a placeholder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// The fill and the alignment.
    padding: Option<(char, char)>,
    shows_plus: bool,
    pub is_alternate: bool,
    pads_with_zeros: bool,
    width: usize,
    precision: Option<usize>,
    /// The letter that picks a formatting trait, or `?`.
    pub kind: Option<char>,
}

impl Style {
    /// Reads a placeholder that rustc has accepted. `None` if it takes a width or a precision from
    /// another argument, or shows an address.
    pub fn of(placeholder: &str) -> Option<Self> {
        let mut rest = placeholder.split_once(':').map_or("", |(_, style)| style.trim_end());
        let padding = match rest.chars().collect::<Vec<_>>()[..] {
            [fill, side @ ('<' | '^' | '>'), ..] => Some((fill, side, fill.len_utf8() + 1)),
            [side @ ('<' | '^' | '>'), ..] => Some((' ', side, 1)),
            _ => None,
        };
        rest = &rest[padding.map_or(0, |(.., bytes)| bytes)..];
        let [shows_plus, _, is_alternate, pads_with_zeros] =
            ['+', '-', '#', '0'].map(|flag| skip(&mut rest, flag));
        let width = number(&mut rest).unwrap_or(0);
        let precision = if skip(&mut rest, '.') { Some(number(&mut rest)?) } else { None };
        let is_known = matches!(rest, "" | "?" | "e" | "E" | "b" | "o" | "x" | "X" | "x?" | "X?");
        is_known.then(|| Self {
            padding: padding.map(|(fill, side, _)| (fill, side)),
            shows_plus,
            is_alternate,
            pads_with_zeros,
            width,
            precision,
            kind: rest.chars().next(),
        })
    }

    pub fn apply(&self, scalar: Scalar, bits: u64) -> String {
        let bits = bits & scalar.mask();
        let (prefix, digits) = match (scalar, self.kind) {
            (Scalar::Bool, _) => {
                let precision = self.precision.unwrap_or("false".len());
                return self.pad(&format!("{:.precision$}", bits != 0), '<');
            }
            (Scalar::F32, _) => ("", self.decimal(f32::from_bits(bits as u32))),
            (Scalar::F64, _) => ("", self.decimal(f64::from_bits(bits))),
            (_, Some('b')) => ("0b", format!("{bits:b}")),
            (_, Some('o')) => ("0o", format!("{bits:o}")),
            (_, Some('x')) => ("0x", format!("{bits:x}")),
            (_, Some('X')) => ("0x", format!("{bits:X}")),
            _ => ("", self.decimal(scalar.value(bits))),
        };
        let plus = if self.shows_plus && digits != "NaN" { "+" } else { "" };
        let (sign, digits) = digits.strip_prefix('-').map_or((plus, &*digits), |rest| ("-", rest));
        let head = format!("{sign}{}", if self.is_alternate { prefix } else { "" });
        let width = if self.pads_with_zeros { self.width.saturating_sub(head.len()) } else { 0 };
        self.pad(&format!("{head}{digits:0>width$}"), '>')
    }

    fn decimal(&self, value: impl Display + Debug + LowerExp + UpperExp) -> String {
        match (self.kind, self.precision) {
            (None, None) => format!("{value}"),
            (Some('e'), None) => format!("{value:e}"),
            (Some('e'), Some(digits)) => format!("{value:.digits$e}"),
            (Some('E'), None) => format!("{value:E}"),
            (Some('E'), Some(digits)) => format!("{value:.digits$E}"),
            (Some(_), None) => format!("{value:?}"),
            (_, Some(digits)) => format!("{value:.digits$}"),
        }
    }

    fn pad(&self, text: &str, usual_side: char) -> String {
        let (fill, side) = self.padding.unwrap_or((' ', usual_side));
        let room = self.width.saturating_sub(text.len());
        let before = match side {
            '<' => 0,
            '^' => room / 2,
            _ => room,
        };
        let fill = fill.to_string();
        fill.repeat(before) + text + &fill.repeat(room - before)
    }
}

fn skip(rest: &mut &str, flag: char) -> bool {
    rest.strip_prefix(flag).map(|after| *rest = after).is_some()
}

fn number(rest: &mut &str) -> Option<usize> {
    let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    let digits = &rest[..rest.len() - after.len()];
    *rest = after;
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::{Scalar, Style};

    macro_rules! agrees {
        ($scalar:ident, $values:expr, $bits:expr, $($format:literal)*) => {
            for value in $values {
                $(let style = Style::of($format.trim_matches(['{', '}'])).unwrap();
                assert_eq!(style.apply(Scalar::$scalar, $bits(value)), format!($format, value));)*
            }
        };
    }

    #[test]
    fn values_look_as_they_do_natively() {
        agrees!(I16, [0, 7, -1234, i16::MIN], |it| it as u64,
            "{}" "{:?}" "{:+}" "{:6}" "{:<6}" "{:é^7}" "{:06}" "{:<06}" "{:#x}" "{:+#010b}" "{:X?}"
            "{:o}" "{:e}" "{:.1E}" "{:.3}");
        agrees!(F32, [0.1, -0.0, 1.0, 3e20, f32::NAN, f32::NEG_INFINITY],
            |it: f32| it.to_bits().into(),
            "{}" "{:?}" "{:+}" "{:.2}" "{:.2?}" "{:+09.3}" "{:e}" "{:>12.1e}");
        agrees!(Bool, [false, true], u64::from, "{}" "{:?}" "{:7}" "{:>7.2}");
    }

    #[test]
    fn a_width_from_another_argument_is_not_known() {
        for placeholder in [":width$", ":1$", ":0$", ":.*", ":.digits$", ":p"] {
            assert_eq!(Style::of(placeholder), None, "{placeholder}");
        }
    }
}
