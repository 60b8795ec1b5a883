//! Keeps a device's compiler from knowing a value, where it would draw wrong conclusions.
//!
//! AMD's divides in floats, inexactly, if the upper bits of both operands are alike. And where it gathers
//! bytes with one instruction, it takes those that are copies of a sign for others. Any that is built on
//! LLVM takes `x < 0.0 ? x : 0.0` for a minimum, whatever it gives for a NaN or `-0.0`.

use super::body::Body;
use super::expr::Code;
use super::file::File;
use crate::ir::{Expr, Scalar};

const ON_AMD: &str = "#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)";

/// Instructions lie at multiples of four. Unlike an `asm`, this may move out of a loop.
const ZERO: &str = "(__builtin_amdgcn_s_getpc() & 3) * 0x5555555555555555ull";

impl Body<'_, '_> {
    /// For an integer whose upper bytes may be copies of its sign.
    pub fn with_opaque_sign(&mut self, value: Code, scalar: Scalar) -> Code {
        if !self.file.dialect.may_reach_amd || scalar.size() == 1 {
            return value;
        }
        let hiding = format!("{ON_AMD}\nx += ({})({ZERO});\n#endif", self.file.scalar(scalar));
        Code::atom(format!("{}({value})", self.file.opaque(scalar, &hiding)))
    }

    /// The operands of `<` and its kin. One is hidden, and if possible one that no loop changes.
    pub fn ordered_floats(&mut self, operands: [&Expr; 2]) -> [Code; 2] {
        let mut codes = operands.map(|operand| self.expr(operand));
        let hidden = match operands.map(|it| matches!(it, Expr::Literal(..))) {
            [true, true] => return codes,
            [true, false] => &mut codes[0],
            [false, _] => &mut codes[1],
        };
        let name = self.file.opaque_float(self.scalar(operands[0]));
        *hidden = Code::atom(format!("{name}({hidden})"));
        codes
    }

    /// Whether AMD's compiler might divide by it in floats.
    pub fn risks_float_division(&self, divisor: &Expr) -> bool {
        let scalar = self.scalar(divisor);
        let is_exact = match *divisor {
            // It takes a shift or a product instead.
            Expr::Literal(_, bits) => scalar.size() <= 4 || bits.is_power_of_two(),
            _ => matches!(scalar, Scalar::U8 | Scalar::U16),
        };
        self.file.dialect.may_reach_amd && !scalar.is_float() && !is_exact
    }
}

impl File<'_> {
    /// A function that returns its `x`, after the statement that hides it.
    fn opaque(&mut self, scalar: Scalar, hiding: &str) -> String {
        let (ty, body) = (self.scalar(scalar), format!("{hiding}\nreturn x;"));
        self.helper(ty, format!("rs_opaque_{ty}"), &format!("{ty} x"), &body)
    }

    fn opaque_float(&mut self, scalar: Scalar) -> String {
        let (register, float, word) =
            if scalar == Scalar::F32 { ('f', "f32", "u32") } else { ('d', "f64", "u64") };
        let with = |zero| {
            format!("x = __builtin_bit_cast({float}, __builtin_bit_cast({word}, x) ^ {zero});")
        };
        let hiding = if self.dialect.is_cpp {
            format!(
                "{ON_AMD}\n{}\n\
                 #elif defined(__CUDA_ARCH__)\nasm(\"\" : \"+{register}\"(x));\n\
                 #elif defined(__clang__)\nstatic const char anchor = 0;\n{}\n\
                 #endif",
                with("((u32)__builtin_amdgcn_s_getpc() & 3)"),
                with("((u64)&anchor == 1)"),
            )
        } else {
            let width = usize::from(scalar == Scalar::F64);
            let bits = self.dialect.to_bits[width].replace('$', "x") + " ^ (get_work_dim() - 1)";
            format!("x = {};", self.dialect.from_bits[width].replace('$', &bits))
        };
        self.opaque(scalar, &hiding)
    }

    /// A function that returns false, which AMD's optimiser cannot tell.
    pub fn opaque_false(&mut self) -> String {
        let body = format!(
            "u32 never = 0;\n\
             {ON_AMD}\n\
             __asm__ volatile(\"\" : \"+s\"(never));\n\
             #endif\n\
             return never != 0;"
        );
        self.helper("b8", "rs_never".to_owned(), "", &body)
    }

    /// `/` or `%`, in at least 32 bits. What only the optimiser can show to be cheap stays so.
    ///
    /// For all it knows, each bit of the dividend is cleared or set. A sum with zero could cancel another.
    pub fn division(&mut self, sign: &str, scalar: Scalar) -> String {
        let scalar = if scalar.size() < 4 { Scalar::I32 } else { scalar };
        let word = self.scalar(scalar);
        let shortcut = match scalar {
            Scalar::I64 | Scalar::U64 => format!(
                "const bool is_narrow = (a | b) >> 32 == 0;\n\
                 if (__builtin_constant_p(is_narrow) && is_narrow) return {}((u32)a, (u32)b);",
                self.division(sign, Scalar::U32)
            ),
            _ => format!("if (__builtin_constant_p(b)) return a {sign} b;"),
        };
        let body = format!(
            "{ON_AMD}\n\
             {shortcut}\n\
             const u64 zero = {ZERO};\n\
             a = (a & ({word})~(zero << 1)) | ({word})zero;\n\
             #endif\n\
             return a {sign} b;"
        );
        let name = if sign == "/" { "divide" } else { "remainder" };
        self.helper(word, format!("rs_{name}_{word}"), &format!("{word} a, {word} b"), &body)
    }
}
