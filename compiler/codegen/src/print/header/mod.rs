//! Writes functions and types as one header that C++, CUDA and HIP can all include.
//!
//! The functions are printed as for a kernel, in a namespace `detail`. Around that stand the
//! types and functions that C++ code names, whose signatures follow from Rust's alone.

mod functions;
mod names;
mod types;

use super::dialect::PORTABLE;
use super::file::File;
use super::text::{Text, comment};
use crate::Error;
use crate::export::{Exports, Interface};
use crate::ir::Module;
use types::Types;

const OPENING: &str = include_str!("opening.hpp");
const MACROS: [&str; 6] = ["ON_DEVICE", "ON_AMD", "METHOD", "FUNCTION", "OUTLINED", "PER_LANE"];

pub(crate) fn print(
    module: &Module,
    interface: &Interface,
    exports: &Exports<'_>,
) -> Result<String, Error> {
    let type_names = names::choose(exports.namespace, interface)?;
    let namespace = &exports.namespace.text;
    let mut file = File::new(module, &PORTABLE, false);
    let types = Types { namespace, public: &interface.types, names: type_names };
    let definitions = types.define(&mut file);

    let (probe, public) = interface.functions.split_last().expect("there is always the probe");
    let mut callable = Text::default();
    for function in public {
        callable.paragraph(functions::wrapper(&mut file, &types, function));
    }
    callable.paragraph(functions::probe(&mut file, probe, exports.probe.expected));

    let mut text = Text::of(comment(&format!("{namespace}, printed by isokern")));
    text.add(OPENING);
    text.paragraph(Text::of(format!("namespace {namespace} {{")));
    text.paragraph(definitions);
    text.paragraph(Text::of("namespace detail {"));
    text.paragraph(file.assemble_parts(Text::of(PORTABLE.prelude)));
    text.paragraph(Text::of("} // namespace detail"));
    text.paragraph(functions::status(&file));
    text.paragraph(types.canonicalisers(&file));
    text.paragraph(callable);
    text.paragraph(Text::of(format!("}} // namespace {namespace}")));
    text.paragraph(Text::of(MACROS.map(|name| format!("#undef ISOKERN_{name}")).join("\n")));
    Ok(text.finish().0)
}
