//! The few functions that are written in C. Each returns its name.

use super::file::File;
use super::text::Text;
use crate::ir::Scalar;

impl File<'_> {
    pub fn helper(&mut self, result: &str, name: String, parameters: &str, body: &str) -> String {
        if self.helper_names.insert(name.clone()) {
            let mut text = Text::of(self.dialect.inline_function);
            text.block(&format!("{result} {name}({parameters})"), Text::of(body));
            self.helpers.paragraph(text);
        }
        name
    }

    /// Rust's `as` from a float to an integer. OpenCL's own `convert_sat` mishandles NaN on
    /// several implementations.
    pub fn saturating_cast(&mut self, from: Scalar, to: Scalar) -> String {
        let (float, integer) = (self.scalar(from), self.scalar(to));
        let most = to.mask() >> u32::from(to.is_signed());
        let least = to.mask() - most;
        let (most_text, least_text) = (self.literal(to, most), self.literal(to, least));
        // Both limits are zero or a power of two, so any float holds them exactly.
        let [above, lowest] = [to.value(most) + 1, to.value(least)].map(|limit| {
            let narrow = u64::from((limit as f32).to_bits());
            self.literal(from, if from == Scalar::F32 { narrow } else { (limit as f64).to_bits() })
        });
        let rest = if to.is_signed() { format!("x == x ? {least_text} : 0") } else { least_text };
        let body = format!(
            "if (x >= {above}) return {most_text};\n\
             if (x > {lowest}) return ({integer})x;\n\
             return {rest};"
        );
        self.helper(integer, format!("rs_{float}_as_{integer}"), &format!("{float} x"), &body)
    }

    /// Keeps from a function such as `rint` the values that need no rounding.
    pub fn guarded_rounding(&mut self, name: &str, scalar: Scalar) -> String {
        let float = self.scalar(scalar);
        let least_without_fraction = if scalar == Scalar::F32 { "0x1p23f" } else { "0x1p52" };
        let body = format!("return fabs(x) < {least_without_fraction} ? {name}(x) : x;");
        self.helper(float, format!("rs_{name}_{float}"), &format!("{float} x"), &body)
    }

    /// `+` or `-` in a function, so that a parser cannot simplify it with its operands.
    pub fn sealed_sum(&mut self, sign: &str, scalar: Scalar) -> String {
        let (float, name) = (self.scalar(scalar), if sign == "+" { "add" } else { "subtract" });
        let (parameters, body) = (format!("{float} a, {float} b"), format!("return a {sign} b;"));
        self.helper(float, format!("rs_{name}_{float}"), &parameters, &body)
    }

    /// Waits like a barrier, and tells every thread whether `failed` was set in any. A failure ends
    /// the block, so the flag is never cleared. The second barrier keeps a failure in the next phase
    /// from reaching a thread that has yet to read it.
    pub fn any_failed(&mut self) -> String {
        let body = "\
            if (failed) atomic_or(flag, 1u);\n\
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n\
            b8 anyone = *flag != 0;\n\
            barrier(CLK_LOCAL_MEM_FENCE);\n\
            return anyone;";
        self.helper("b8", "rs_any_failed".to_owned(), "b8 failed, __local u32* flag", body)
    }

    /// The same with one barrier. Barriers take turns at two flags, so a thread that is slow to read
    /// one does not take a failure in the next phase for one in this.
    pub fn any_failed_in_turn(&mut self) -> String {
        let body = "\
            *turn ^= 1;\n\
            if (failed) flags[*turn] = 1;\n\
            __syncthreads();\n\
            return flags[*turn] != 0;";
        let parameters = "u32 failed, u32* flags, u32* turn";
        self.helper("b8", "rs_any_failed".to_owned(), parameters, body)
    }
}
