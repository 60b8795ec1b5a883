//! Chains of adaptors, and the loops that consume them.

use super::{Form, Group, any, integer};

pub const GROUPS: &[Group] = &[
    Group {
        form: Form::Items,
        applies: any,
        weight: 5,
        rules: &[
            "#L.into_iter().rev()",
            "#O.into_iter()",
            "#R.chain(#R)",
            "#R.skip(#N % 3)",
            "#R.take(#N % 4)",
            "#R.step_by(#N % 3 + 1)",
            "#V.map(move |@U| ~T)",
            "#R.filter(move |&@T| ~B)",
            "#V.filter_map(move |@U| ~O)",
            "#R.take_while(move |&@T| ~B)",
            "#R.skip_while(move |&@T| ~B)",
            "#V.flat_map(move |@U| ~L)",
            "#R.zip(#V).map(move |(@T, @U)| ~T)",
            "#R.zip(#M).filter(move |&(@T, @U)| ~B).map(|pair| pair.0)",
            "#R.enumerate().filter(move |&(@N, _)| ~B).map(|pair| pair.1)",
        ],
    },
    Group {
        form: Form::Items,
        applies: integer,
        weight: 1,
        rules: &["(#T..#T).take(4)", "(#T..=#T).rev().take(3)", "(0..#T.min(4))"],
    },
    Group {
        form: Form::Scalar,
        applies: any,
        weight: 2,
        rules: &["#V.fold(#T, |mut @T, mut @U| #T)", "#R.last().unwrap_or(#T)"],
    },
    Group {
        form: Form::Option,
        applies: any,
        weight: 1,
        rules: &["#R.nth(#N % 3)", "#R.find(|&@T| ~B)"],
    },
    Group {
        form: Form::Statement,
        applies: any,
        weight: 4,
        rules: &[
            "for x in #R { @L = [@L[1], @L[2], x]; }",
            "for x in #R { @L = [@L[1], @L[2], x]; if #B { break; } #S }",
            "{ let mut items = #R; for x in &mut @L { *x = items.find(|_| true).unwrap_or(*x); } }",
            "{ let mut items = #R; for i in 0..3 { for x in items.by_ref() { @L[i] = x; if #B { break; } } } }",
        ],
    },
];
