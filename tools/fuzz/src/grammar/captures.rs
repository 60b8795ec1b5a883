//! Closures, and changes to what they captured between making and calling them.
//!
//! Each change is one that the borrow checker allows only because of what exactly is captured.

use super::{Form, Group, any};

pub const GROUPS: &[Group] = &[Group {
    form: Form::Statement,
    applies: any,
    weight: 3,
    rules: &[
        // Through a shared reference.
        "{ let (x, y) = (#L, #L); let mut ^v = &x[..]; let f = «¦move »|| «^v[0]¦*^v.first()\
         .unwrap()¦(*^v)[^v.len() - 1]¦(|| ^v[1])()¦match ^v { &[z, ..] => z, _ => `T }»; ^v = \
         «&^v[1..]¦&y»; @L = [f(), ^v[0], f()]; }",
        "{ let (x, y) = (#T, #T); let mut ^v = &x; let f = «¦move »|| «*^v¦pick(true, *^v, \
         y)¦{ let &z = ^v; z }¦{ let z = &*^v; *z }»; ^v = &y; @L = [f(), *^v, x]; }",
        "{ let (x, y) = (#L, #L); let mut ^v = Window::new(&x); let f = «¦move »|| «^v.values[2]¦\
         *^v.at¦^v.values.iter().copied().last().unwrap()¦{ let Window { at: &z, .. } = ^v; z }»; \
         «^v = Window::new(&y)¦^v.values = &y¦^v.at = &y[2]¦^v.own = y[0]»; @L = [f(), \
         ^v.values[2], *^v.at]; }",
        "{ let (x, y) = (Pair::new(#T, #T), Pair::new(#T, #T)); let mut ^v = (&x, &y); let f = \
         «¦move »|| «^v.0.left¦(*^v.1).right¦^v.0[true]»; ^v = (^v.1, ^v.0); @L = [f(), ^v.0.left, \
         ^v.1.right]; }",
        // Through a unique one.
        "{ let (mut x, mut y, z) = (#T, #T, #T); let mut ^v = &mut x; let mut f = «¦move »|| \
         «*^v = z¦{ exchange(^v, z); }»; ^v = &mut y; f(); *^v = `T; @L = [x, y, z]; }",
        "{ let (mut x, mut y, z) = (#L, #L, #T); let mut ^v = (&mut x[..], z); let mut f = «¦move \
         »|| «^v.0[1] = z¦^v.0.reverse()¦^v.0.fill(z)»; «^v.0 = &mut y[..]¦^v = (&mut y[..], `T)»; \
         f(); ^v.0[0] = ^v.1; @L = [x[0], x[1], y[0]]; }",
        // Disjoint fields.
        "{ let (mut ^v, z) = (#Q, #T); let f = «¦move »|| «^v.left¦{ let Pair { left, .. } = ^v; \
         left }¦{ let Pair { left, right: _ } = ^v; left }»; ^v.right = z; @L = [f(), ^v.left, \
         ^v.right]; }",
        "{ let (mut ^v, z) = ((#T, #Q), #T); let mut f = «¦move »|| exchange(&mut ^v.1.left, z); \
         ^v.«0¦1.right» = `T; let y = f(); @L = [y, f(), ^v.1.«left¦right»]; }",
        // Copies.
        "{ let (mut ^v, z) = (#T, #T); let mut f = move || «^v¦exchange(&mut ^v, z)»; ^v = #T; let \
         mut g = f; @L = [f(), «f¦g»(), ^v]; }",
        "{ let mut ^v = #L; let f = move |i: usize| ^v[i]; ^v«[1] = #T¦ = #L¦.reverse()»; @L = \
         [f(0), f(1), ^v[1]]; }",
        // Moves.
        "{ let mut ^v = Token(#T); let f = «¦move »|| «^v.spend()¦{ let z = ^v; z.0 }¦(^v, 1).0.0¦\
         Some(^v).map(Token::spend).unwrap()¦(|| ^v.spend())()¦{ ^v }.0¦match ^v { z => z.0 }»; ^v \
         = Token(#T); @L = [^v.0, f(), ^v.0]; }",
        "{ let mut ^v = (Token(#T), Token(#T)); let f = || «^v.0.spend()¦{ let (z, _) = ^v; z.0 }»; \
         «^v.0 = Token(#T)¦^v.1 = Token(#T)¦^v = (Token(#T), ^v.1)»; @L = [f(), ^v.1.0, `T]; }",
        "{ let mut ^v = #O.map(Token); let f = || «^v.map(Token::spend)¦match ^v { Some(z) => \
         Some(z.0), None => None }»; ^v = None; @T = f().unwrap_or(`T); @B = ^v.is_some(); }",
        "{ let mut ^v = Token(#T); for z in #L { let f = || ^v.spend(); ^v = Token(z); @L = \
         [@L[1], @L[2], f()]; } }",
        // Closures that outlive the place where they were made.
        "{ let (x, y) = (#L, #L); let f = [&x, &y].map(|z| Window::new(z).«reader¦peeker»()); @L = \
         [f[0](0), f[1](0), f[0](2)]; }",
        "{ let x = #L; let g = |i: usize| { let ^v = &x[i..]; «¦move »|| ^v[0] }; let f: [_; 3] = \
         «[g(0), g(1), g(2)]¦?core::array::from_fn(g)»; @L = [f[2](), f[0](), f[1]()]; }",
        "{ let mut f = delay(#T); @L = #L.map(«&mut f¦|z| f(z)»); @T = f(`T); }",
        "{ let (mut x, mut y) = (#T, #T); { let (mut f, mut g) = (setter(&mut x), setter(&mut y)); \
         if #B { core::mem::swap(&mut f, &mut g); } f(#T); } @L = [x, y, x]; }",
        "{ let (x, y) = (#L, #L); let mut ^v = &x; let items = (0..3).map(|i: usize| ^v[i]); ^v = \
         &y; @T = items.«last()¦rev().nth(1)».unwrap_or(^v[0]); }",
    ],
}];
