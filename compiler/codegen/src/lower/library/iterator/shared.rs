//! Keeps the code for a long chain of adaptors linear in its length.
//!
//! Some adaptors use the iterator beneath them in several places. Written out in place, each would
//! double the code. So above a few of those, an operation becomes a function of its own.

use super::End;
use super::properties::{adaptor_of, sources};
use crate::ir::{self, Expr, FunctionId, Inlining, Statement};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value};
use isokern_core::__private::{Adaptor, Way};
use rustc_hash::FxHashMap;
use std::mem;

/// How many such adaptors, one above another, are written out in place.
const MAX_FORKS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Request {
    Next(End, Way),
    Nth(End),
    Pass(End),
    Size,
    Truncate,
}

#[derive(Default)]
pub struct SharedCode {
    /// For each type of iterator, and the line that checks are reported at if the code is to run.
    functions: FxHashMap<(Request, Ty, Option<u32>), Shared>,
    /// Whether code is being built only for its type.
    is_trial: bool,
}

#[derive(Clone)]
struct Shared {
    function: FunctionId,
    /// `None` if it never returns.
    result: Option<Ty>,
    scratch: Vec<Ty>,
}

impl Frame<'_> {
    /// Gives `None` if the operation is to be written out in place. An item comes as an `Option`.
    pub(super) fn call_shared(
        &mut self,
        request: Request,
        state: &TypedPlace,
        n: Expr,
    ) -> Flow<Option<Value>> {
        let end = match request {
            Request::Next(end, _) | Request::Nth(end) | Request::Pass(end) => end,
            Request::Size | Request::Truncate => End::Back,
        };
        let Some(adaptor) = adaptor_of(&state.ty).filter(|&it| forks(it, request, end)) else {
            return Ok(None);
        };
        if sources(&state.ty).iter().all(|source| depth_of_forks(source, request, end) < MAX_FORKS)
        {
            return Ok(None);
        }
        let key = (request, state.ty.clone(), (!self.shared_code.is_trial).then_some(self.line));
        let shared = match self.shared_code.functions.get(&key) {
            Some(shared) => shared.clone(),
            None => self.define_shared(request, adaptor, &state.ty)?,
        };
        self.shared_code.functions.insert(key, shared.clone());

        let mut arguments = vec![state.address(), n];
        arguments.extend(shared.scratch.iter().map(|ty| self.scratch_area(ty).expr));
        let result = shared.result.map(|ty| self.local(None, &ty));
        let local = result.as_ref().and_then(|place| place.at.as_local());
        self.body.push(Statement::Call { result: local, function: shared.function, arguments });
        result.map_or_else(|| self.unreachable(), |result| Ok(Some(result.read())))
    }

    /// The type of what `build` gives. Its statements are dropped.
    pub(super) fn type_of(&mut self, build: impl FnOnce(&mut Self) -> Flow<Value>) -> Flow<Ty> {
        let outer = mem::replace(&mut self.shared_code.is_trial, true);
        let built = self.nested(build);
        self.shared_code.is_trial = outer;
        Ok(built?.1.map_or(Ty::Unknown, |value| value.ty))
    }

    fn define_shared(&mut self, request: Request, adaptor: Adaptor, ty: &Ty) -> Flow<Shared> {
        let (locals, scratch) = (mem::take(&mut self.locals), mem::take(&mut self.scratch));
        let own =
            [self.local(Some("items"), &ty.reference(true)), self.local(Some("n"), &Ty::USIZE)];
        let built = self.nested(|frame| {
            let answer =
                frame.answer(request, adaptor, &frame.follow(own[0].read()), own[1].expr())?;
            frame.body.push(Statement::Return(Some(answer.expr)));
            Ok(answer.ty)
        });
        let locals = mem::replace(&mut self.locals, locals);
        let scratch = mem::replace(&mut self.scratch, scratch);
        let (body, result) = built?;
        let operation = match request {
            Request::Next(end, _) => end.pick("next", "next_back"),
            Request::Nth(end) => end.pick("nth", "nth_back"),
            Request::Pass(_) => "pass_over",
            Request::Size => "size_hint",
            Request::Truncate => "truncate",
        };
        let function = ir::Function {
            name: format!("{adaptor:?}_{operation}").to_lowercase(),
            location: self.peek_location(),
            inlining: Inlining::Always,
            parameters: own.iter().chain(&scratch).filter_map(|it| it.at.as_local()).collect(),
            result: result.as_ref().map(|ty| self.ir_type(ty)),
            locals,
            body,
        };
        let scratch = scratch.iter().map(|area| area.ty.peeled().clone()).collect();
        let function = self.compiler.functions.push(function);
        self.compiler.authors.insert(function, isokern_syntax::Author::Isokern);
        Ok(Shared { function, result, scratch })
    }

    fn answer(
        &mut self,
        request: Request,
        adaptor: Adaptor,
        state: &TypedPlace,
        n: Expr,
    ) -> Flow<Value> {
        match request {
            Request::Next(end, way) => {
                self.as_option(|frame, done| frame.advance_adaptor(adaptor, state, end, way, done))
            }
            Request::Nth(end) => {
                self.as_option(|frame, done| frame.nth_of_adaptor(adaptor, state, end, n, done))
            }
            Request::Pass(end) => self.pass_over_adaptor(adaptor, state, end, n).map(Value::count),
            Request::Size => self.size_of_adaptor(adaptor, state).map(|size| self.hint_of(size)),
            Request::Truncate => self.truncate_here(state, n.clone()).map(|()| Value::count(n)),
        }
    }
}

/// Whether the adaptor may use what is beneath it in more than one place.
fn forks(adaptor: Adaptor, request: Request, end: End) -> bool {
    use Adaptor::*;
    match adaptor {
        Skip | StepBy | SkipWhile | Chain | Cycle | Peekable | Flatten | FlattenArrays => true,
        Take | Zip | Enumerate => end == End::Back || !matches!(request, Request::Next(..)),
        _ => false,
    }
}

fn depth_of_forks(ty: &Ty, request: Request, end: End) -> usize {
    let adaptor = adaptor_of(ty);
    let inner_end = if adaptor == Some(Adaptor::Rev) { end.opposite() } else { end };
    let beneath = sources(ty).iter().map(|source| depth_of_forks(source, request, inner_end)).max();
    beneath.unwrap_or(0) + usize::from(adaptor.is_some_and(|it| forks(it, request, end)))
}
