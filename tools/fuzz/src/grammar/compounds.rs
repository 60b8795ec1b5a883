//! Expressions that give an array, an `Option`, a struct or an enum.

use super::{Form, Group, any, integer, number};

pub const GROUPS: &[Group] = &[
    Group {
        form: Form::List,
        applies: any,
        weight: 3,
        rules: &[
            "[#T, #T, #T]",
            "[#T; 3]",
            "const { [`T, `T, `T] }",
            "if #B { #L } else { #L }",
            "[#L, #L][#N % 2]",
            "#M.map(|mut @U| #T)",
            "core::array::from_fn::<$T, 3, _>(|mut @N| #T)",
            "twice(#L, |mut @L| #L)",
            "{ let mut copy = #L; for x in copy.iter_mut().skip(#N % 3) { *x = #T; } copy }",
            "{ let mut copy = #L; for (x, mut @U) in copy.iter_mut().rev().zip(#M) { *x = #T; } \
             copy }",
            "{ let mut copy = #L; let (front, back) = copy.split_at_mut(#N % 4); \
             front.fill(#T); back.reverse(); copy }",
            "{ let mut copy = #L; copy.rotate_left(#N % 4); copy }",
        ],
    },
    Group {
        form: Form::List,
        applies: integer,
        weight: 1,
        rules: &[
            "{ let mut copy = #L; copy.sort(); copy }",
            "{ let mut copy = #L; copy.sort_by_key(|&@T| ~I); copy }",
        ],
    },
    Group {
        form: Form::Option,
        applies: any,
        weight: 3,
        rules: &[
            "Some(#T)",
            "#B.then_some(#T)",
            "#B.then(|| #T)",
            "#P.map(|mut @U| #T)",
            "#P.and_then(|mut @U| #O)",
            "#O.or(#O)",
            "#O.xor(#O)",
            "#O.filter(|&@T| ~B)",
            "if #B { #O } else { None }",
            "(|| { let mut @U = #P?; #S Some(#T) })()",
            "{ #L }.get(#N).copied()",
            "{ #L }.get(#N..).and_then(|rest| rest.last().copied())",
            "#L.into_iter().find(|&@T| ~B)",
            "#L.into_iter().chain(#L).step_by(#N % 3 + 1).nth(#N % 4)",
            "#M.into_iter().filter(|&@U| ~B).map(|@U| ~T).last()",
            "#L.into_iter().take(#N % 4).reduce(|x, mut @T| pick(#B, x, #T))",
        ],
    },
    Group {
        form: Form::Option,
        applies: integer,
        weight: 2,
        rules: &[
            "#T.checked_add(#T)",
            "#T.checked_sub(#T)",
            "#T.checked_mul(#T)",
            "#T.checked_div(#T)",
            "#T.checked_rem_euclid(#T)",
            "#T.checked_shl(#W)",
            "#T.checked_pow(#W)",
            "$T::try_from(#I).ok()",
            "#L.into_iter().max()",
            "#L.into_iter().min_by_key(|&@T| ~I)",
            "(#T..=#T).next_back()",
        ],
    },
    Group {
        form: Form::Pair,
        applies: any,
        weight: 2,
        rules: &[
            "Pair { right: #T, left: #T }",
            "Pair { left: #T, ..#Q }",
            "Pair::new(#U, #U).map(|mut @U| #T)",
            "#E.ends(#T)",
            "{ let mut pair = #Q; pair[#B] = #T; pair }",
            "{ let mut pair = #Q; pair.flip(); pair }",
        ],
    },
    Group { form: Form::Pair, applies: number, weight: 1, rules: &["#Q + #Q", "#Q * #T"] },
    Group {
        form: Form::Shape,
        applies: any,
        weight: 1,
        rules: &[
            "Shape::<$T>::Empty",
            "Shape::Span { from: #T, open: #B, to: #T }",
            "#O.map_or(#E, Shape::dot)",
            "if #B { #E } else { #E }",
            "{ let mut shape = #E; if let Shape::Dot(x) | Shape::Span { from: x, .. } = &mut \
             shape { *x = #T; } shape }",
        ],
    },
];
