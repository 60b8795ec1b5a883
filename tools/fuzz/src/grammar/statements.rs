//! Statements, whose effects on the variables are what is compared.

use super::{Form, Group, any, integer, number};

pub const GROUPS: &[Group] = &[
    Group {
        form: Form::Statement,
        applies: any,
        weight: 5,
        rules: &[
            "@T = #T;",
            "@T = #T; #S",
            "@L = #L;",
            "@L[#N % 3] = #T;",
            "(@T, @B) = (#T, #B);",
            "{ let at = #N % 3; @L.swap(at, 0); }",
            "Pair { left: @T, right: _ } = #Q;",
            "core::mem::swap(&mut @T, &mut @L[1]);",
            "{ let (first, value) = (#B, #T); *either(first, &mut @T, &mut @L[2]) = value; }",
        ],
    },
    Group {
        form: Form::Statement,
        applies: any,
        weight: 5,
        rules: &[
            "if #B { #S }",
            "if #B { #S } else { #S }",
            "{ let mut @T = #T; #S @U = #U; }",
            "if let Some(x) = #O && #B { @T = x; } else { #S }",
            "match #I & 3 { 0 => { #S } 2 if ~B => { #S } _ => @T = #T }",
            "{ let mut step = || { #S }; step(); step(); }",
            "for mut @N in 0..#N % 4 { #S }",
            "for mut @T in #L { #S }",
            "for mut @I in (#I..=#I).take(3) { #S }",
            "for mut @I in (#I..#I).rev().step_by(2).take(3) { #S }",
            "for (mut @N, mut @T) in #L.into_iter().enumerate().rev() { if #B { continue; } #S }",
            "for mut @I in #I.min(3).max(1)..=3 { #S if #B { break; } }",
            "for i in 0..3 { @L[i] = if #B { continue } else { #T }; }",
            "for i in 0..#N % 5 { @L[i] = #T; }",
            "{ let mut turns = 0; while #B && turns < 3 { turns += 1; #S if #B { continue; } #S \
             } }",
            "'outer: for _ in 0..2 { for mut @T in #L { #S if #B { continue 'outer; } if #B { \
             break 'outer; } } #S }",
        ],
    },
    Group {
        form: Form::Statement,
        applies: number,
        weight: 2,
        rules: &["@T += #T;", "@T -= #T;", "@T *= #T;", "@L[#N % 3] += #T;"],
    },
    Group {
        form: Form::Statement,
        applies: integer,
        weight: 1,
        rules: &[
            "@T ^= #T;",
            "@T |= #T;",
            "@L[#N % 3] &= #T;",
            "@T <<= #I;",
            "@T >>= #I;",
            "@T /= #T | 2;",
            "@T %= 5;",
        ],
    },
];
