//! Nested loops that each input leaves in another round, and by another way.
//!
//! Their counters start from literals, so a GPU's compiler takes them to be alike for all lanes.

use super::{Form, Group, any};

pub const GROUPS: &[Group] = &[Group {
    form: Form::Statement,
    applies: any,
    weight: 2,
    rules: &[
        "{ let (mut coin, mut count) = (#W, 0u32); 'outer: loop { loop { if toss(&mut coin) { \
         break; } «¦#S» if toss(&mut coin) { «¦count += 3;¦#S» break 'outer; } } count += 1; } @W \
         = count; }",
        "{ let (mut coin, mut count) = (#W, 0u32); @W = 'found: { if toss(&mut coin) { break \
         'found #W; } loop { while toss(&mut coin) { if toss(&mut coin) { break 'found «count¦7»; \
         } «¦#S» } count += 1; «¦if #B { break 'found coin; }» } }; }",
        "{ let (mut coin, mut count, mut is_last) = (#W, 0u32, false); while !is_last { loop { \
         is_last = toss(&mut coin); «¦#S» if toss(&mut coin) { break; } } count += 1; «¦#S» } @W \
         = count; }",
        "{ let (mut coin, mut last) = (#W, 9u32); 'outer: for round in 0..«3¦#W % 5» { loop { if \
         toss(&mut coin) { «¦last = 6;» «break¦continue 'outer»; } if toss(&mut coin) { if #B { \
         #S } last = round; break 'outer; } } #S } @W = last; }",
        "{ let items = (0..#W % 7).flat_map(|i| 0..i % 3); @W = if #B { items.«count() as \
         u32¦last().unwrap_or(5)» } else { items.fold(1, |digest, item| digest * 3 + item) }; }",
    ],
}];
