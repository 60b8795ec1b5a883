//! Brings all that a block's threads do together into the entry function.
//!
//! After this, what the entry calls outside a phase is harmless for every thread to repeat, so
//! barriers are a matter of that one function.

use super::inline::Inliner;
use super::{Effects, slots};
use crate::Error;
use crate::ir::{Arena, Expr, Local, Module, Statement, Unit, size};
use std::mem;

/// In statements and expression nodes. Each level of calls can multiply the size.
const MAX_SIZE: usize = 500_000;

pub(super) fn expand(module: &mut Module) -> Result<(), Error> {
    let effects = Effects::of_functions(module);
    let id = module.entry.function;
    let (unit, whole) = (module.entry.unit, effects[id.index()]);
    if unit != Unit::Block {
        refuse_phases(whole, "only a kernel that takes a `Block` has phases")?;
    }
    let mut entry = module.functions[id].clone();
    if unit == Unit::Item && whole.waits {
        let reason = "only a kernel that takes a `Thread` has barriers and warp functions";
        return Err(Error::Unsupported { location: entry.location, reason: reason.to_owned() });
    }

    let inliner = Inliner::new(&entry);
    let mut expander = Expander { module, effects, inliner, locals: &mut entry.locals, size: 0 };
    let is_brought_in = match unit {
        Unit::Block => |of: Effects| of.waits || of.is_visible(),
        Unit::Item | Unit::Thread => |of: Effects| of.waits,
    };
    expander.block(&mut entry.body, is_brought_in)?;
    module.functions[id] = entry;
    Ok(())
}

fn refuse_phases(effects: Effects, reason: &str) -> Result<(), Error> {
    let refusal = |location| Err(Error::Unsupported { location, reason: reason.to_owned() });
    effects.phase.map_or(Ok(()), refusal)
}

struct Expander<'a> {
    module: &'a Module,
    effects: Vec<Effects>,
    inliner: Inliner,
    locals: &'a mut Arena<Local>,
    size: usize,
}

impl Expander<'_> {
    fn block(
        &mut self,
        block: &mut Vec<Statement>,
        is_brought_in: fn(Effects) -> bool,
    ) -> Result<(), Error> {
        for statement in mem::take(block) {
            match statement {
                Statement::Call { result, function, arguments }
                    if is_brought_in(self.effects[function.index()]) =>
                {
                    let callee = &self.module.functions[function];
                    self.size += size(&callee.body);
                    if self.size > MAX_SIZE {
                        let what = "the count of operations between a kernel's phases";
                        let location = callee.location;
                        return Err(Error::Limit { location, what, limit: MAX_SIZE });
                    }
                    let mut body = self.inliner.expand(self.locals, callee, arguments, result);
                    self.block(&mut body, is_brought_in)?;
                    block.extend(body);
                }
                Statement::Phase { count, body, environment, .. } => {
                    refuse_phases(self.effects[body.index()], "a phase cannot start in another")?;
                    let step = &self.module.functions[body];
                    let [captured, index, end] = [0, 1, 1].map(|parameter| {
                        let ty = step.locals[step.parameters[parameter]].ty;
                        self.locals.push(Local { name: None, ty })
                    });
                    let arguments = vec![Expr::local(captured), Expr::local(index)];
                    let mut body = self.inliner.expand(self.locals, step, arguments, None);
                    self.block(&mut body, |effects| effects.uses_slots)?;
                    let word = self.locals[index].ty;
                    let (start, rounds) =
                        slots::resolve(&mut body, self.module, self.locals, word).unzip();
                    block.extend(start);
                    block.extend([
                        Statement::set(end, count),
                        Statement::set(captured, environment),
                        Statement::Steps { index, count: Expr::local(end), body, rounds },
                    ]);
                }
                mut other => {
                    other
                        .blocks_mut()
                        .into_iter()
                        .try_for_each(|inner| self.block(inner, is_brought_in))?;
                    block.push(other);
                }
            }
        }
        Ok(())
    }
}
