//! The functions that C++ code calls.

use super::types::{Types, field_names};
use crate::export::{PublicFunction, Shape};
use crate::print::file::File;
use crate::print::format::quoted;
use crate::print::namer::Namer;
use crate::print::per_lane::per_lane;
use crate::print::text::{Text, comment, short};
use crate::print::types::ELEMENTS;

/// What compilers admit to, whether or not it changes the probe's own results.
const TELLING_MACROS: [(&str, &str); 6] = [
    ("defined(__FAST_MATH__)", "fast math is on"),
    ("defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__", "NaN and infinity are assumed away"),
    ("defined(__ASSOCIATIVE_MATH__)", "sums are reordered"),
    ("defined(__RECIPROCAL_MATH__)", "division is not correctly rounded"),
    ("defined(__NO_SIGNED_ZEROS__)", "the sign of zero is ignored"),
    ("defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__", "floats are kept in a wider type"),
];

/// Every function takes a `Status`, so that no signature depends on which checks were removed.
pub(super) fn wrapper(file: &mut File<'_>, types: &Types<'_>, public: &PublicFunction) -> Text {
    let mut namer = Namer::default();
    for own in ["status", "result", "failure", "detail", "canonicalise"] {
        namer.variable(own);
    }
    let (mut parameters, mut pieces) = (Vec::new(), Vec::new());
    for (name, shape) in &public.parameters {
        let (name, spelled) = (namer.variable(name), types.spell(file, shape));
        match shape {
            Shape::Reference { target, mutable } => {
                parameters.push(format!("{}& {name}", spelled.trim_end_matches('*')));
                if *mutable {
                    pieces.push(format!("detail::rs_per_lane_at(&{name})"));
                    continue;
                }
                let borrow = if target.is_plain() { "&" } else { "" };
                take_apart(file, types, format!("{borrow}{name}"), target, &mut pieces);
            }
            _ => {
                parameters.push(format!("{spelled} {name}"));
                take_apart(file, types, name, shape, &mut pieces);
            }
        }
    }
    parameters.push("Status& status".into());

    let result = public.result.as_ref().map(|shape| types.spell(file, shape));
    let zeros = |ty| format!("{ty} result{{}};\nresult = {};", per_lane("result"));
    let mut body = Text::of(result.as_ref().map(zeros).unwrap_or_default());
    let callee = file.function(public.function);
    if file.effects[public.function.index()].fails {
        pieces.extend(result.as_ref().map(|_| "&result".to_owned()));
        body.add(format!("unsigned failure = detail::{callee}({});", pieces.join(", ")));
        body.add("if (failure && status.ok()) status.code = failure;");
    } else {
        let target = if result.is_some() { "result = " } else { "" };
        body.add(format!("(void)status;\n{target}detail::{callee}({});", pieces.join(", ")));
    }
    if let Some(shape) = &public.result {
        body.add(if types.holds_floats(file, shape) { "canonicalise(result);" } else { "" });
        body.add("return result;");
    }

    let mut text = Text::of(comment(&short(file.module.functions[public.function].location)));
    let (result, name) = (result.as_deref().unwrap_or("void"), &public.name.text);
    text.block(&format!("ISOKERN_FUNCTION {result} {name}({})", parameters.join(", ")), body);
    text
}

/// In the order in which lowering puts the pieces together again.
fn take_apart(
    file: &File<'_>,
    types: &Types<'_>,
    value: String,
    shape: &Shape,
    pieces: &mut Vec<String>,
) {
    // What the caller left in memory may meet what the function stores there.
    let pointer = |mutable, pointer| if mutable { per_lane(pointer) } else { pointer };
    match shape {
        Shape::Scalar(_) | Shape::Plain(_) => pieces.push(value),
        Shape::Reference { mutable, .. } => pieces.push(pointer(*mutable, value)),
        Shape::Slice { mutable, .. } => {
            pieces.extend([pointer(*mutable, format!("{value}.ptr")), format!("{value}.len")])
        }
        Shape::Views(index) => {
            let public = &types.public[*index];
            for (field, part) in field_names(file, public).iter().zip(&public.parts) {
                take_apart(file, types, format!("{value}.{field}"), part, pieces);
            }
        }
    }
}

pub(super) fn probe(file: &mut File<'_>, probe: &PublicFunction, expected: &[(u64, &str)]) -> Text {
    let mut body = Text::default();
    for (condition, reason) in TELLING_MACROS {
        body.add(format!("#if {condition}\nreturn {};\n#endif", quoted(reason)));
    }
    let callee = file.function(probe.function);
    assert!(!file.effects[probe.function.index()].fails, "the probe has no checks");
    body.add(format!("volatile unsigned one = 1;\nauto found = detail::{callee}(one);"));
    for (index, (bits, reason)) in expected.iter().enumerate() {
        body.add(format!(
            "if (found.{ELEMENTS}[{index}] != {bits:#x}ul) return {};",
            quoted(reason)
        ));
    }
    body.add("return nullptr;");
    let mut text = Text::of(
        "// Null if this file's flags, and the calling thread's mode, give the bits that Rust does.",
    );
    text.block("ISOKERN_FUNCTION const char* why_bits_differ()", body);
    text
}

/// It must be printed after every function, which is when the checks are known.
pub(super) fn status(file: &File<'_>) -> Text {
    let mut cases = Text::default();
    for (code, &check) in (1..).zip(&file.checks) {
        let check = &file.module.checks[check];
        let message = quoted(&format!("{}: {}", short(check.location), check.message.summary()));
        cases.add(format!("case {code}: return {message};"));
    }
    cases.add("default: return \"\";");
    let mut switch = Text::default();
    switch.block("switch (code)", cases);
    let mut members =
        Text::of("unsigned code = 0;\nISOKERN_METHOD bool ok() const { return code == 0; }");
    members.block("ISOKERN_METHOD const char* message() const", switch);

    let mut text = Text::of(
        "// Keeps the first check that failed. A function that fails returns zeros.\nstruct Status {",
    );
    text.indented(members);
    text.add("};");
    text
}
