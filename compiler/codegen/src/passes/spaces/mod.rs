//! Infers where each pointer points, and copies each function for the spaces it is called with.
//!
//! OpenCL C 1.2 needs that in every pointer's type. All targets need it to tell the writes that
//! other threads can see from those that they cannot.
//!
//! Each pointer in the type of a local has a variable, and a call instantiates those of the
//! callee's signature. Copying a pointer only widens the copy, so choosing between two pointers
//! costs the other uses of each nothing. Copying a whole struct, or sharing what lies behind a
//! pointer, unifies variables. A pointer that is left with several spaces becomes a tag and one
//! pointer for each.

mod classes;
mod flow;
mod instance;
mod set;
mod tagged;

pub(crate) use set::Spaces;

use super::Launch;
use crate::Error;
use crate::export::PublicFunction;
use crate::ir::{LocalId, Module, Space};
use flow::Flow;
use instance::Instances;

pub(super) fn infer(module: &Module) -> Result<Module, Error> {
    let flows = flows(module);
    let entry = module.entry.function;
    let launch = Launch::of(&module.functions[entry]);
    let flow = &flows[entry.index()];
    let variable = |parameter: LocalId| flow.locals[parameter.index()][0];
    let buffers = launch.buffers.iter().map(|&buffer| {
        if flow.classes[variable(buffer)].written { Space::Output } else { Space::Input }
    });
    // The signature's pointers: shared memory, the mailbox, and the buffers.
    let signature = [Space::Shared; 2].into_iter().chain(buffers).map(Spaces::of).collect();

    let mut instances = Instances::new(module, &flows);
    let id = instances.get(entry, signature)?;
    Ok(instances.into_module(id))
}

/// For functions that are called from outside. Each is replaced by its copy.
pub(super) fn infer_for_callers(
    module: &Module,
    public: &mut [PublicFunction],
) -> Result<Module, Error> {
    let flows = flows(module);
    let mut instances = Instances::new(module, &flows);
    for PublicFunction { function, mutable, .. } in &mut *public {
        let flow = &flows[function.index()];
        let mut pointers = flow.signature.iter().zip(&*mutable);
        if pointers.any(|(&pointer, mutable)| flow.classes[pointer].written && !mutable) {
            let reason = "C++ cannot call a function that writes through a shared view".into();
            let location = module.functions[*function].location;
            return Err(Error::Unsupported { location, reason });
        }
        let space =
            |&mutable: &bool| Spaces::of(if mutable { Space::Output } else { Space::Input });
        *function = instances.get(*function, mutable.iter().map(space).collect())?;
    }
    Ok(instances.into_module(public[0].function))
}

fn flows(module: &Module) -> Vec<Flow> {
    let mut flows = Vec::new();
    for (_, function) in module.functions.iter() {
        flows.push(Flow::of(module, function, &flows));
    }
    flows
}
