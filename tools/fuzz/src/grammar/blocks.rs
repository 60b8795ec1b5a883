//! The code of a block: phases, collectives and atomics, over the tiles of `block_library.rs`.
//!
//! A step calls its index `@N` and what it reads `@T`, so that any expression may depend on them.

use super::{Form, Group, any};

/// A whole program. It fills a tile, works, and copies the shared memory out.
pub const BLOCK: &str = "{ let start = #L; block.for_each_mut(&mut shared.tile_$T, |i, x| \
    *x = pick(i % 5 < 3, start[i % 3], (i * 7 % 11) as $T)); } #H #H #H \
    block.for_each_mut(&mut out.tile_$T, |i, x| *x = shared.tile_$T[TILE - 1 - i]);";

pub const GROUPS: &[Group] = &[
    // Phases.
    Group {
        form: Form::Phase,
        applies: any,
        weight: 4,
        rules: &[
            "block.for_each_mut(&mut shared.tile_$T, |@N, x| { let @T = *x; *x = ~T; });",
            "block.for_each_mut(&mut shared.tile_$T[#N % 4..], |@N, x| if ~B { *x = ~T; });",
            "block.for_each_mut(&mut shared.spare_$T, |@N, x| { let @T = shared.tile_$T[(@N + 5) \
             % TILE]; *x = ~T; }); «¦#H» block.for_each_mut(&mut shared.tile_$T, |i, x| *x = \
             shared.spare_$T[i * 2 % TILE]);",
            "block.for_each_mut(&mut out.spare_$T, |@N, x| { let @T = shared.tile_$T[~N % TILE]; \
             *x = ~T; });",
            "block.for_each_mut((&mut shared.tile_$T, &mut out.spare_$T), |@N, (x, y)| if ~B { \
             core::mem::swap(x, y) } else { *y = ~T });",
            "block.for_each_mut(isokern::Chunks::new(&mut shared.tile_$T, #N % 6 + 1), |@N, part| \
             { part.«reverse()¦rotate_left(1)»; part[0] = ~T; });",
            "{ let mut own = isokern::PerItem::<$T, TILE>::new(block, TILE, #T); \
             block.for_each_mut(&mut own, |i, x| if i % 3 != 0 { *x = shared.tile_$T[i - 1] }); #H \
             block.for_each_mut((&mut own, &mut shared.tile_$T), |_, (x, y)| *y = *x); }",
        ],
    },
    // Collectives.
    Group {
        form: Form::Phase,
        applies: any,
        weight: 3,
        rules: &[
            "@T = block.reduce(«TILE¦#N % 300», `T, |@N| { let @T = shared.tile_$T[@N % TILE]; ~T \
             }, |x, y| «x + y¦x.max(y)¦x - y»);",
            "@B = block.«any¦all»(#N % TILE, |@N| { let @T = shared.tile_$T[@N]; ~B });",
            "block.inclusive_scan(&mut shared.tile_$T[«¦#N % TILE»..], |x, y| «x + y¦x.min(y)»);",
            "@T = block.exclusive_scan(&mut shared.tile_$T[«¦#N % TILE»..], `T, |x, y| «x + \
             y¦x.max(y)»);",
            "block.sort_by(&mut shared.tile_$T[«¦#N % TILE»..], &mut shared.spare_$T, |x, y| \
             «(*x as i64 % 4).cmp(&(*y as i64 % 4))¦(*y as f32).total_cmp(&(*x as f32))»);",
            "@T = block.once(|| { let @T = shared.tile_$T[~N % TILE]; ~T });",
            "@T = block.broadcast(&mut shared.tile_$T, #N % TILE, |x| exchange(x, ~T));",
        ],
    },
    // Atomics, with one kind of update for each type.
    Group {
        form: Form::Phase,
        applies: any,
        weight: 2,
        rules: &[
            "{ let cells = block.atomics(&mut «shared¦out».counts); block.for_each(TILE, |@N| { \
             let @T = shared.tile_$T[@N]; cells.add(~T as usize % 4, ~W) }); } @W = \
             shared.counts[#N % 4];",
            "{ let cells = block.atomics(&mut «shared¦out».peaks); block.for_each(#N % 99, |@N| \
             cells.max(@N % 4, ~T as i64)); } @T = shared.peaks[#N % 4] as $T;",
            "block.for_each(TILE, |@N| { let @T = shared.tile_$T[@N]; \
             totals.«counts.add¦peaks.max¦troughs.min¦parities.xor»(~N % 4, ~T as _) });",
            "totals.«counts.add¦peaks.max¦troughs.min¦parities.xor»(#N % 4, #T as _);",
        ],
    },
    // What all threads of a block run, between phases and around them.
    Group {
        form: Form::Phase,
        applies: any,
        weight: 4,
        rules: &[
            "#S #H",
            "@T = shared.tile_$T[#N % TILE]; #H",
            "shared.tile_$T[#N % TILE] «=¦+=» #T; #H",
            "out.spare_$T[#N % TILE] = shared.tile_$T[#N % TILE];",
            "shared.tile_$T.swap(#N % TILE, #N % TILE);",
            "if #B { #H } «¦else { #H }»",
            "if shared.tile_$T[#N % TILE] < #T { #H }",
            "match #I & 3 { 0 => { #H } 1 => { #H } _ => {} }",
            "for mut @N in 0..#N % 3 { #H «¦if #B { «break¦continue»; } #H» }",
            "'leave: { #H if #B { break 'leave; } #H }",
            "{ let mut step = || { #H }; step(); step(); }",
        ],
    },
    // These can fail in some steps only.
    Group {
        form: Form::Phase,
        applies: any,
        weight: 1,
        rules: &[
            "block.for_each(#N % 40, |i| totals.counts.add(i % 4, shared.tile_$T[i] as u32));",
            "block.for_each(TILE, |@N| { assert!(@N != 30 || ~B || ~B);\n\
             assert!(@N != 9 || ~B || ~B); });",
        ],
    },
];
