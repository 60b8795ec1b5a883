//! Drops the names in isokern's own short functions, so that values go by the user's names once
//! those functions are inlined.

use super::Compiler;
use crate::ir::size;
use isokern_syntax::Author;

/// In statements and expression nodes. Longer functions, such as those of `math`, stay functions.
const SHORT: usize = 240;

pub(super) fn anonymise(Compiler { functions, authors, .. }: &mut Compiler) {
    for id in functions.ids() {
        let function = &mut functions[id];
        let plumbing = match (authors.get(&id), &function.parameters[..]) {
            (Some(Author::User), _) => continue,
            // Several of the user's parameters may lie in shared memory, so that keeps its name.
            (Some(Author::Attribute), &[unit, _, arguments, ..]) => vec![unit, arguments],
            _ if size(&function.body) <= SHORT => function.locals.ids().collect(),
            _ => continue,
        };
        plumbing.into_iter().for_each(|local| function.locals[local].name = None);
    }
}
