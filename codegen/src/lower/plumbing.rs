//! Drops the names in isokern's own short functions, so that values go by the user's names once
//! those functions are inlined.

use crate::ir::{Arena, Function, FunctionId, size};
use std::path::Path;

/// In statements and expression nodes. Longer functions, such as those of `math`, stay functions.
const SHORT: usize = 240;
/// The parameters of the function that `#[kernel]` writes.
const GENERATED_NAMES: &[&str] = &["unit", "arguments"];

/// `entry` is isokern's own, so its folder tells which others are.
pub(super) fn anonymise(functions: &mut Arena<Function>, entry: FunctionId) {
    let folder = Path::new(functions[entry].location.file).parent();
    for id in functions.ids() {
        let function = &mut functions[id];
        let is_own = folder.is_some_and(|own| Path::new(function.location.file).starts_with(own));
        let is_plumbing = is_own && size(&function.body) <= SHORT;
        for local in function.locals.ids() {
            let name = &mut function.locals[local].name;
            name.take_if(|name| is_plumbing || GENERATED_NAMES.contains(&name.as_str()));
        }
    }
}
