//! Users' `impl`s of `core`'s traits, whose methods disagree with each other.

use super::{Scene, integer};

pub const SCENES: &[Scene] = &[
    // An iterator whose overrides give other items than `next`.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, DeviceType)] struct ^A($T, u8);",
            "#[gpu_hd] impl DoubleEndedIterator for ^A { fn next_back(&mut self) -> Option<$T> { \
             self.next().map(|x| x ^ 64) } }",
            "#[gpu_hd] impl Iterator for ^A { type Item = $T; fn next(&mut self) -> Option<$T> { \
             self.1 = self.1.checked_sub(1)?; Some(self.0 ^ self.1 as $T) } \
             «¦fn nth(&mut self, n: usize) -> Option<$T> { self.next().map(|x| x ^ 8 ^ n as $T) }» \
             «¦fn fold<S, F: FnMut(S, $T) -> S>(self, start: S, mut f: F) -> S { f(start, self.0) }» \
             «¦fn last(self) -> Option<$T> { Some(16) }¦fn count(self) -> usize { 32 }» }",
        ],
        uses: &[
            "@T = ^A(#T, 5)«¦.skip(#N % 3)¦.step_by(2)¦.take(3)¦.map(|x| x ^ 1)¦.rev()¦.by_ref()¦\
             .chain(#L)¦.fuse()¦.filter(|x| x & 1 == 0)¦.peekable()»\
             .«nth(#N % 3)¦last()¦next()¦max()¦find(|x| x & 2 == 0)¦reduce(|x, y| x ^ y)»\
             .unwrap_or(`T);",
            "@N = ^A(#T, 5)«¦.skip(1)¦.enumerate()¦.map(|x| x)¦.chain(#O)¦.by_ref()».count();",
            "@T = «^A(#T, 4)¦#L.into_iter().flat_map(|x| ^A(x, 2))¦^A(#T, 3).cycle().take(5)»\
             .«fold(0, |x, y| x >> 1 ^ y)¦map(|x| x & 7).sum::<$T>()»;",
            "for x in ^A(#T, 4)«¦.skip(2)¦.step_by(3)¦.rev()» { @L = [@L[1], @L[2], x]; }",
            "^A(#T, 3).for_each(|x| @T ^= x);",
        ],
    },
    // Inherent methods that hide an iterator's.
    Scene {
        applies: integer,
        items: &[
            "#[derive(DeviceType)] struct ^A<I>(I);",
            "#[gpu_hd] impl<I: Iterator> Iterator for ^A<I> { type Item = I::Item; fn next(&mut \
             self) -> Option<I::Item> { self.0.next()?; self.0.next() } }",
            "#[gpu_hd] impl<I: Iterator> ^A<I> { «fn next(&mut self)¦fn last(mut self)¦fn max(mut \
             self)¦fn nth(&mut self, _: usize)» -> Option<I::Item> { self.0.next() } fn count(«¦?&¦?&mut »\
             self) -> usize { 9 } }",
        ],
        uses: &[
            "@T = ^A(#R)«¦¦.by_ref()¦.skip(0)».«next()¦last()¦max()¦nth(1)».unwrap_or(`T);",
            "@N = ^A(#R)«¦.by_ref()¦.into_iter()».count();",
            "@T = «Iterator¦^A»::next(&mut ^A(#L.into_iter())).unwrap_or(`T);",
            "for x in ^A(#R) { @L = [@L[1], @L[2], x]; }",
        ],
    },
    // `cmp`, `partial_cmp`, `lt` and `eq` each have their own order.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] struct ^A($T);",
            "#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType)] struct ^B(bool, ^A);",
            "impl Eq for ^A {}",
            "#[gpu_hd] impl PartialEq for ^A { fn eq(&self, other: &Self) -> bool { self.0 & 1 == \
             other.0 & 1 } «¦fn ne(&self, other: &Self) -> bool { self.0 > other.0 }» }",
            "#[gpu_hd] impl PartialOrd for ^A { fn partial_cmp(&self, other: &Self) -> \
             Option<core::cmp::Ordering> { Some(«other.0.cmp(&self.0)¦self.cmp(other)») } «¦fn \
             «lt¦le¦gt¦ge»(&self, other: &Self) -> bool { self.0 & 2 < other.0 & 2 }» }",
            "#[gpu_hd] impl Ord for ^A { fn cmp(&self, other: &Self) -> core::cmp::Ordering { (self.0 \
             & 3).cmp(&(other.0 & 3)) } «¦fn ^o(self, other: Self) -> Self { ^A(self.0 ^ other.0) }¦\
             fn clamp(self, low: Self, _: Self) -> Self { ^A(self.0 ^ low.0) }» }",
        ],
        uses: &[
            "{ let [x, y] = [#T, #T].map(|x| «^A(x)¦Some(^A(x))¦(^A(x), 1)¦(1, ^A(x))¦[^A(x); 2]¦\
             ^B(true, ^A(x))»); @B = «x == y¦x != y¦x < y¦x <= y¦x > y¦&x >= &y¦x.cmp(&y).is_lt()¦\
             x.partial_cmp(&y).is_some_and(|it| it.is_lt())»; }",
            "@T = «^A(#T).^o(^A(#T))¦core::cmp::^o(^A(#T), ^A(#T))¦^A(#T).clamp(^A(1), ^A(1))¦\
             ^B(true, ^A(#T)).^o(^B(true, ^A(#T))).1¦(*(&^A(`T)).^o(&^A(`T)))».0;",
            "@T = #L.map(^A).«into_iter()¦iter()».«^o()¦^o_by_key(|x| ^A(x.0))».unwrap().0;",
            "@B = #L.map(^A).«contains(&^A(#T))¦is_sorted()¦starts_with(&[^A(#T)])»;",
            "{ let mut own = #L.map(^A); own.«sort()¦sort_unstable()¦sort_by(Ord::cmp)»; @L = \
             own.map(|x| x.0); }",
        ],
    },
    // A clone is not a copy.
    Scene {
        applies: integer,
        items: &[
            "#[derive(«¦Copy, »PartialEq, DeviceType)] struct ^A($T);",
            "#[derive(Clone, DeviceType)] struct ^B(^A, u8);",
            "#[gpu_hd] impl Clone for ^A { fn clone(&self) -> Self { ^A(self.0.wrapping_add(1)) } }",
        ],
        uses: &[
            "@T = «^A(#T).clone()¦(&^A(#T)).clone()¦^B(^A(#T), 0).clone().0¦(^A(#T), 0).clone().0¦\
             Some(^A(#T)).clone().unwrap()¦Some(&^A(#T)).cloned().unwrap()¦^A::clone(&^A(#T))».0;",
            "@T = core::iter::repeat(^A(#T)).«next()¦skip(1).next()».unwrap().0;",
            "@T = #L.map(^A).iter().cloned().«next()¦last()¦nth(1)».unwrap().0;",
            "{ let mut own = #L.map(|x| ^B(^A(x), 0)); «own.fill(^B(^A(#T), 0))¦own = own.clone()»; \
             @L = own.map(|x| x.0.0); }",
            "{ let own = ^A(#T); let f = move || { let x = &own; x.0 }; @T = f.clone()(); }",
        ],
    },
    // A default that is not zero.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] struct ^A($T);",
            "#[derive(Clone, Copy, Default, DeviceType)] struct ^B { ^v: $T, ^w: ^A }",
            "#[derive(Clone, Copy, Default, DeviceType)] enum Level { ^X, #[default] ^Y }",
            "#[gpu_hd] fn ^f<T: Default>() -> T { T::default() }",
            "#[gpu_hd] impl Default for ^A { fn default() -> Self { ^A(pick(true, `T, `T)) } }",
        ],
        uses: &[
            "@T = «^A::default()¦^f::<^A>()¦^B::default().^w¦<(u8, ^A)>::default().1¦\
             <[^A; 2]>::default()[1]¦#O.map(^A).unwrap_or_default()¦\
             ^B { ^v: #T, ..Default::default() }.^w».0;",
            "{ let mut own = ^A(#T); let old = core::mem::take(&mut own); @L = [own.0, old.0, \
             Level::default() as $T]; }",
        ],
    },
];
