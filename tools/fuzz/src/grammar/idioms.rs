//! Arithmetic that a vendor's compiler may turn into one special instruction, and nothing else.
//!
//! Such a pattern spans several operations, so the other rules seldom draw one. None of these panics.

use super::{Form, Group, integer, number};
use crate::scalar::Scalar;

pub const IDIOMS: &[Group] = &[
    // Choices, medians and conversions.
    Group {
        form: Form::Scalar,
        applies: number,
        weight: 3,
        rules: &[
            "#U as $T",
            "#I as «u8¦i8¦u16¦i16¦u32¦i32» as $T",
            "#F as «u8¦i8¦u16¦i16¦u32¦i32¦u64¦i64¦f32» as $T",
            "if #B { #T } else { «#T¦`T¦0 as $T¦1 as $T» }",
            "#T.«min¦max»(«#T¦`T»).«min¦max»(«#T¦`T»)",
            "{ let (x, y) = (#T, «#T¦`T»); if x «<¦<=¦>¦>=¦==¦!=» y «{ x } else { y }¦{ y } else { x }» }",
            "{ let (x, y, z) = (#T, #T, #T); x.min(y).max(x.max(y).min(z)) }",
        ],
    },
    // Products of narrow values, in sums.
    Group {
        form: Form::Scalar,
        applies: integer,
        weight: 3,
        rules: &[
            "(#I as «u8¦i8¦u16¦i16¦u32¦i32» as $T).wrapping_mul(#I as «u8¦i8¦u16¦i16¦u32¦i32» as $T)",
            "(#I as «u8¦i8» as $T).wrapping_mul(#I as «u8¦i8» as $T).wrapping_«add¦add¦sub»(#T)",
            "{ let p = |x: $I, y: $I| (x as «u8¦i8» as $T).wrapping_mul(y as «u8¦i8» as $T); \
             p(#I, #I).wrapping_add(p(#I, #I)«.wrapping_add(#T)¦ & #T¦ ^ #T¦.wrapping_sub(#T)») }",
            "(((#I as i32) << 8 >> 8) as $T).wrapping_mul((#I as «i32¦u32» >> «8¦9¦16») as $T)",
            "((#I as «i32¦u32» as i64).wrapping_mul(#I as «i32¦u32» as i64) >> «16¦31¦32¦33») as $T",
            "#T.wrapping_«add¦sub¦mul»(«#T¦`T»).wrapping_«add¦sub»(«#T¦#B as $T»)",
            "((#I as $T & 0xFFFFFF_u32 as $T).wrapping_mul(#I as $T & «0xFFFFFF¦0xFFFF»_u32 as $T)).wrapping_add(#T)",
            "{ let (sum, over) = #T.wrapping_«add¦sub»(#T).overflowing_«add¦sub»(#B as $T); sum ^ over as $T }",
            "(#T.abs_diff(#T) as $T).wrapping_add(#T)",
            "#T.«saturating_add¦saturating_sub¦midpoint»(«#T¦`T»)",
            "#T.wrapping_«div¦rem»(«#T | 1¦(#I as u8 | 1) as $T¦(#I as i16 | 1) as $T¦`T | 2»)",
            "(#I as «i8¦i16¦u16¦i32¦u32» as $T).wrapping_«div¦rem»(«3¦7¦10¦!2¦#I as u8 as $T | 1»)",
            "(#I as i64).clamp(«-128, 127¦0, 255¦-32768, 32767¦0, 65535») as $T",
        ],
    },
    // Bytes and bit fields.
    Group {
        form: Form::Scalar,
        applies: integer,
        weight: 4,
        rules: &[
            "#T.wrapping_«shl¦shr»(«1¦4¦7¦8¦16¦24¦31¦32¦40¦63¦#I as u32»)",
            "#T «&¦|¦^» «#T¦!#T¦`T»",
            "#T & «0xFF¦0xFF00¦0xFFFF¦0xFF00FF¦0xFFFFFF¦0xFFFF0000¦0xFF000000¦0xFFFFFFFF»_u64 as $T",
            "(#T & 0xFF_u8 as $T).wrapping_shl(«0¦8¦16¦24») | #T.wrapping_«shl¦shr»(«8¦16¦24»)",
            "#T.wrapping_shl(«8¦16¦24¦32») | (#I as «u8¦i8¦u16¦i16¦u32» as $T)",
            "{ let [x, y] = [#I as u64, #I as u64].map(u64::to_le_bytes); \
             u32::from_le_bytes([«x¦y»[«0¦3¦5»], «x[1]¦y[6]¦0», «x¦y»[«0¦2¦7»], «x[4]¦y[3]¦255»]) as $T }",
            "{ let mask = «#T¦`T»; #T & mask | #T & !mask }",
            "#T.wrapping_shr(«#I as u32¦3¦8») & (1 as $T).wrapping_shl(«#I as u32¦5¦8»).wrapping_sub(1)",
            "{ let by = «#I as u32¦8¦16¦20»; #T.wrapping_shl(by).wrapping_shr(by) }",
            "#T.rotate_«left¦right»(«8¦16¦24¦5¦#I as u32»)",
            "#T.«swap_bytes¦reverse_bits¦wrapping_neg»()",
            "#I.«count_ones¦leading_zeros¦trailing_zeros¦leading_ones»() as $T",
            "#F.to_bits().wrapping_shr(«0¦16¦23¦31¦32¦63») as $T",
        ],
    },
    // Signs, scales and limits, which an instruction on floats can apply to its operands and its result.
    Group {
        form: Form::Scalar,
        applies: Scalar::is_float,
        weight: 8,
        rules: &[
            "#T «+¦-¦*¦/» #T",
            "#T «+¦-¦*¦/» «0.0¦-0.0¦0.5¦1.0¦-1.0¦2.0¦4.0»",
            "«0.0¦-0.0¦1.0¦-1.0¦2.0» «-¦/» #T",
            "#T.mul_add(«#T¦1.0¦-1.0¦0.0», «#T¦0.0¦-0.0»)",
            "-#T",
            "-#T.abs()",
            "#T.«abs¦floor¦ceil¦trunc¦round¦round_ties_even¦fract¦sqrt¦signum»()",
            "{ let x = #T; x «- x.floor()¦+ x¦* x» }",
            "#T.clamp(«0.0¦-0.0¦-1.0», «1.0¦255.0»)",
            "{ let (x, y) = (#T, «0.0¦-0.0»); if x «<¦<=¦>¦>=» y «{ x } else { y }¦{ y } else { x }» }",
            "{ let limit = «0.0¦-0.0¦1.0¦-1.0»; let x: $T = #T; \
             let x = «if x < limit { limit } else { x }¦if x >= limit { limit } else { x }¦x.clamp(-1.0, limit)¦x.max(limit)»; \
             «x.min(limit)¦x.max(limit)¦if x < limit { x } else { limit }¦if x >= limit { x } else { limit }» }",
            "#T.copysign(«#T¦-1.0»)",
            "#T * if #B { «1.0¦2.0¦0.0» } else { «-1.0¦0.5¦-0.0» }",
            "#I.wrapping_shr(«0¦8¦16¦24») as «u8¦i8» as $T",
            "$T::from_bits(#T.to_bits() «^¦|¦&» «!¦»(!0 «>>¦<<» 1))",
            "$T::from_bits(#I as _)",
        ],
    },
    Group {
        form: Form::Scalar,
        applies: |scalar| scalar == Scalar::Bool,
        weight: 1,
        rules: &[
            "#U «<¦<=¦==¦!=¦>¦>=» «#U¦`U¦0 as $U»",
            "#I & «1¦64¦`I» «==¦!=» 0",
            "#I.overflowing_«add¦sub¦mul»(#I).1",
            "{ let (sum, over) = #I.overflowing_«add¦sub»(#I); over & (sum != 77) }",
            "#F.«is_nan¦is_finite¦is_infinite¦is_normal¦is_sign_negative»()",
            "#B «&¦|¦^» «!¦»#B",
        ],
    },
];
