//! One IR function for each function or closure and the types that it is called with.

use super::Compiler;
use super::frame::{Frame, Joins};
use super::source::DescribedFunction;
use super::types::Ty;
use crate::ir::FunctionId;
use crate::{Error, Location};
use isokern_core::__private::Home;
use isokern_syntax::{Author, Function};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 256;

/// Each further attempt at a function learns a type. Real code needs two or three.
const MAX_ATTEMPTS: usize = 64;

#[derive(Default)]
pub struct Instances {
    /// With the line of the call, if the function reports its checks there.
    done: FxHashMap<(Key, Option<Location>), Instance>,
    /// The calls that lead to the function being lowered, with the name of each callee.
    pending: Vec<(Key, String)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    source: TypeId,
    closure: Option<usize>,
    arguments: Vec<Ty>,
    checks_overflow: bool,
}

#[derive(Clone)]
pub struct Instance {
    pub function: FunctionId,
    /// `Unknown` if it never returns.
    pub result: Ty,
    /// It reports checks at the line that calls it, and so serves only that line.
    pub uses_caller: bool,
    /// The types of the scratch areas that it takes after its own arguments.
    pub scratch: Vec<Ty>,
}

impl Compiler {
    /// A closure's first argument is a reference to its captures.
    pub fn instance(
        &mut self,
        source: &Rc<DescribedFunction>,
        closure: Option<usize>,
        arguments: &[Ty],
        caller: Location,
    ) -> Result<Instance, Error> {
        if let Home::Trait { is_overridden: true, .. } = source.home {
            let reason = format!(
                "this type's own `{}` is `#[host_only]` or may be written by a macro, so a device \
                 would run the trait's default; write it out in the marked `impl`, without that attribute",
                source.syntax.name
            );
            return Err(Error::Unsupported { location: caller, reason });
        }
        let Instances { done, pending } = &mut self.instances;
        let inherited = pending.last().is_some_and(|(caller, _)| caller.checks_overflow);
        let checks_overflow = source.syntax.checks_overflow.unwrap_or(inherited);
        let key =
            Key { source: source.id, closure, arguments: arguments.to_vec(), checks_overflow };
        if let Some(instance) =
            [None, Some(caller)].iter().find_map(|&at| done.get(&(key.clone(), at)))
        {
            return Ok(instance.clone());
        }
        if let Some(start) = pending.iter().position(|(other, _)| *other == key) {
            let names = pending[start..].iter().chain(&pending[start..=start]);
            let cycle =
                names.map(|(_, name)| format!("`{name}`")).collect::<Vec<_>>().join(" calls ");
            let reason = format!("device code cannot use recursion ({cycle}); write a loop");
            return Err(Error::Recursion { location: caller, reason });
        }
        if pending.len() == MAX_CALL_DEPTH {
            return Err(Error::Limit {
                location: caller,
                what: "the depth of calls",
                limit: MAX_CALL_DEPTH,
            });
        }

        pending.push((
            key.clone(),
            if closure.is_some() { "a closure" } else { &source.syntax.name }.into(),
        ));
        let lowered = self.lower_until_settled(source, &key, caller);
        self.instances.pending.pop();
        let instance = lowered?;
        self.instances.done.insert((key, instance.uses_caller.then_some(caller)), instance.clone());
        Ok(instance)
    }

    /// Starts over whenever the end of a function tells more about a type than its start knew.
    fn lower_until_settled(
        &mut self,
        source: &DescribedFunction,
        key: &Key,
        caller: Location,
    ) -> Result<Instance, Error> {
        let mut joins = Joins::default();
        let Function { author, track_caller, .. } = source.syntax;
        // Natively no closure tracks its caller, but a line inside isokern helps nobody.
        let tracks = track_caller && (key.closure.is_none() || author == Author::Isokern);
        let caller = tracks.then_some(caller);
        for _ in 0..MAX_ATTEMPTS {
            let (mark, joins_before) = (self.catalog.guess_count(), joins.clone());
            let mut frame = Frame::new(self, source, caller, &mut joins);
            frame.checks_overflow = key.checks_overflow;
            let lowered = frame.function(key.closure, &key.arguments);
            let uses_caller = frame.uses_caller;
            let scratch = frame.scratch.iter().map(|area| area.ty.peeled().clone()).collect();
            if !self.catalog.has_learnt_since(mark) && joins == joins_before {
                let (function, result) = lowered?;
                let function = self.functions.push(function);
                self.authors.insert(function, author);
                return Ok(Instance { function, result, uses_caller, scratch });
            }
        }
        Err(Error::Internal {
            location: source.location(),
            detail: "its types do not settle".into(),
        })
    }
}
