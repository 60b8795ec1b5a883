//! Infers where each pointer points, and copies each function for the spaces it is called with.
//!
//! OpenCL C 1.2 needs that in every pointer's type. All targets need it to tell the writes that
//! other threads can see from those that they cannot.
//!
//! The inference is that of polymorphic types. Each pointer in the type of a local has a variable,
//! an assignment unifies variables, and a call instantiates those of the callee's signature. A
//! pointer that is left with several spaces becomes a tag and one pointer for each.

mod classes;
mod flow;
mod instance;
mod set;
mod tagged;

pub(crate) use set::Spaces;

use super::Launch;
use crate::Error;
use crate::ir::{Entry, Expr, Local, Module, Space, Statement, Type};
use flow::Flow;
use instance::Instances;

pub(super) fn infer(module: &Module) -> Result<Module, Error> {
    let mut flows = Vec::new();
    for (_, function) in module.functions.iter() {
        flows.push(Flow::of(module, function, &flows));
    }

    let entry = module.entry.function;
    let launch = Launch::of(&module.functions[entry]);
    let flow = &mut flows[entry.index()];
    let mut sources = vec![(launch.shared, Space::Shared)];
    for &buffer in launch.buffers {
        let written = flow.classes[flow.locals[buffer.index()][0]].written;
        sources.push((buffer, if written { Space::Output } else { Space::Input }));
    }
    for &(parameter, space) in &sources {
        flow.classes[flow.locals[parameter.index()][0]].spaces |= Spaces::of(space);
    }
    let signature = flow.signature.iter().map(|&variable| flow.classes[variable].spaces).collect();

    let mut instances = Instances::new(module, &flows);
    let id = instances.get(entry, signature)?;
    let Instances { mut types, mut functions, .. } = instances;

    // The launch passes plain pointers, even to a parameter that became a tagged one.
    let function = &mut functions[id];
    let flow = &flows[entry.index()];
    for (parameter, space) in sources {
        let spaces = flow.classes[flow.locals[parameter.index()][0]].spaces;
        if let Some(pointee) = tagged::pointee(&types, function.locals[parameter].ty) {
            let ty = types.intern(Type::PointerInto(space, pointee));
            let plain = function.locals.push(Local { name: None, ty });
            let case = tagged::Case::only(space, Expr::local(plain));
            let value = tagged::join(&mut types, spaces, pointee, vec![case]);
            function.body.insert(0, Statement::set(parameter, value));
            function.parameters.iter_mut().filter(|p| **p == parameter).for_each(|p| *p = plain);
        }
    }

    Ok(Module {
        types,
        functions,
        constants: module.constants.clone(),
        checks: module.checks.clone(),
        entry: Entry { function: id, ..module.entry.clone() },
    })
}
