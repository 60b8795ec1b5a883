use super::file::File;
use crate::ir::Scalar;

impl File<'_> {
    /// Exactly these bits. A type narrower than `int` gets an `int`, as its operations do.
    pub fn literal(&mut self, scalar: Scalar, bits: u64) -> String {
        let long = self.dialect.long_suffix;
        let value = scalar.value(bits);
        let suffix = match scalar {
            Scalar::Bool => return (bits != 0).to_string(),
            Scalar::F32 | Scalar::F64 => return self.float(scalar, bits),
            Scalar::U8 | Scalar::U16 | Scalar::I8 | Scalar::I16 | Scalar::I32 => String::new(),
            Scalar::U32 => "u".to_owned(),
            Scalar::U64 => format!("u{long}"),
            Scalar::I64 => long.to_owned(),
        };
        let is_mask = bits.trailing_zeros().max(bits.trailing_ones()) >= 12 && bits != 0;
        if scalar.size() >= 4 && value == -(1 << (scalar.bits() - 1)) {
            // C has no negative literals, and this one's magnitude does not fit.
            format!("({}{suffix} - 1)", value + 1)
        } else if !scalar.is_signed() && is_mask {
            format!("{value:#x}{suffix}")
        } else {
            format!("{value}{suffix}")
        }
    }

    /// For an initialiser, which cannot reinterpret bits. It gives up a NaN's sign and payload.
    pub fn constant_literal(&mut self, scalar: Scalar, bits: u64) -> String {
        let value = if scalar.is_float() { widened(scalar, bits) } else { 0.0 };
        let [infinity, nan] = self.dialect.non_finite[usize::from(scalar == Scalar::F64)];
        match value {
            f64::INFINITY => infinity.to_owned(),
            f64::NEG_INFINITY => format!("-{infinity}"),
            _ if value.is_nan() => nan.to_owned(),
            _ => self.literal(scalar, bits),
        }
    }

    /// C lets a compiler round a decimal literal either way, so only exact ones are printed.
    fn float(&mut self, scalar: Scalar, bits: u64) -> String {
        let is_wide = self.scalar(scalar) == "f64";
        let value = widened(scalar, bits);
        if !value.is_finite() {
            let long = if is_wide { self.dialect.long_suffix } else { "" };
            let bits = format!("{bits:#x}u{long}");
            return self.dialect.from_bits[usize::from(is_wide)].replace('$', &bits);
        }

        let (suffix, fraction_bits, bias) = if is_wide { ("", 52, 1023) } else { ("f", 23, 127) };
        let magnitude = bits & (scalar.mask() >> 1);
        let sign = if magnitude == bits { "" } else { "-" };
        let (exponent, fraction) = (magnitude >> fraction_bits, magnitude % (1 << fraction_bits));
        if magnitude == 0 || (exponent != 0 && is_short_decimal(value)) {
            return format!("{sign}{:?}{suffix}", value.abs());
        }
        let width = usize::div_ceil(fraction_bits, 4);
        let digits = format!("{:0width$x}", fraction << (4 * width - fraction_bits));
        let digits = digits.trim_end_matches('0');
        let (leading, power) = (u8::from(exponent != 0), exponent.max(1) as i64 - bias);
        let decimal = if is_wide { format!("{value:?}") } else { format!("{:?}", value as f32) };
        format!("{sign}0x{leading}.{digits}p{power}{suffix} /* {decimal} */")
    }
}

fn widened(scalar: Scalar, bits: u64) -> f64 {
    if scalar == Scalar::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// Such a value has at most 15 decimal digits, so its shortest form is exact.
fn is_short_decimal(value: f64) -> bool {
    value.abs() < 1e9 && (value * 64.0).fract() == 0.0
}
