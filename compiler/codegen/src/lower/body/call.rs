//! Calls of functions, methods, closures and overloaded operators.

use super::function::has_value;
use super::place::{address_of, is_place};
use crate::ir::Statement;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::instance::Instance;
use crate::lower::source::DescribedFunction;
use crate::lower::types::{Closure, Ty};
use crate::lower::value::{TypedPlace, Value};
use isokern_core::__private::{Adaptor, Builtin, Fact, Type};
use isokern_syntax::{Expr, ExprKind, Parameter, Receiver, SlotId};
use std::any::TypeId;
use std::iter::successors;
use std::rc::Rc;

impl Frame<'_> {
    pub(super) fn callee(
        &mut self,
        slot: SlotId,
        is_method: bool,
    ) -> Flow<(Rc<DescribedFunction>, Type)> {
        let Fact::Call { callee, result, native } = self.source.facts[slot.0] else {
            return self.internal("the slot holds no callee");
        };
        let source = self.compiler.source(callee)?;
        if !is_method {
            self.confirm_path(&source, native)?;
        }
        Ok((source, result))
    }

    pub(super) fn function_value(&mut self, slot: SlotId) -> Flow<Value> {
        let (source, _) = self.callee(slot, false)?;
        Ok(self.zero(&Ty::Function(source.id)))
    }

    pub(super) fn call(
        &mut self,
        slot: SlotId,
        method: Option<&Receiver>,
        arguments: &[Expr],
    ) -> Flow<Value> {
        let (source, result) = self.callee(slot, method.is_some())?;
        let arguments = self.in_order(arguments.len(), |frame, i| {
            let parameter = &source.syntax.parameters[i].ty;
            let expected = frame.resolve(&source, parameter)?.unwrap_or(Ty::Unknown);
            let value = if let Some(kind) = method.filter(|_| i == 0) {
                let receiver = frame.receiver(&arguments[0], &expected, &source)?;
                frame.confirm_method(&source, kind, &receiver.ty)?;
                receiver
            } else {
                frame.expr_as(&arguments[i], &expected)?
            };
            frame.learn(&source, parameter, &value.ty);
            Ok(value)
        })?;
        let value = self.invoke(&source, arguments)?;
        self.compiler.catalog.learn(result, &value.ty);
        Ok(value)
    }

    /// Borrows or dereferences a receiver until it is what the method takes.
    fn receiver(
        &mut self,
        receiver: &Expr,
        expected: &Ty,
        method: &DescribedFunction,
    ) -> Flow<Value> {
        let mutable = expected.is_mutable_reference();
        let is_wrapped =
            |ty: &Ty| ty.peeled().is_user() && ty.peeled().merge(expected.peeled()).is_none();
        let mut place = if is_place(receiver) || expected.depth() > 0 {
            self.place(receiver, mutable)?
        } else {
            match self.expr(receiver)? {
                value if value.ty.depth() > 0 => self.follow(value),
                value if is_wrapped(&value.ty) => self.temporary(value),
                value => return self.convert(value, expected),
            }
        };
        if is_wrapped(&place.ty) {
            place = self.through_deref(&self.peel(place), mutable)?;
            // Native code would not be routed to the exact version.
            if method.is_model() && place.ty.as_primitive().is_some() {
                return self.refuse(format!(
                    "device code cannot reach a number's `{0}` through `Deref`; write `(*x).{0}(…)`",
                    method.syntax.name
                ));
            }
        }
        if expected.depth() == 0 {
            place = self.peel(place);
        }
        let value = if place.ty.depth() < expected.depth() {
            self.borrow(&place, mutable)
        } else {
            place.read()
        };
        self.convert(value, expected)
    }

    fn invoke(&mut self, source: &Rc<DescribedFunction>, arguments: Vec<Value>) -> Flow<Value> {
        if let Some(value) = self.own_version(source, &arguments)? {
            return Ok(value);
        }
        if let Some(builtin) = source.builtin.filter(|it| !matches!(it, Builtin::Provided(_))) {
            let result = self.resolve(source, &source.syntax.result)?.unwrap_or_else(Ty::unit);
            let value = self.as_isokern(|frame| frame.builtin(builtin, arguments, &result))?;
            return Ok(self.coerce(value, &result));
        }
        let instance = self.instance(source, None, &arguments)?;
        self.emit_call(&instance, arguments)
    }

    fn instance(
        &mut self,
        source: &Rc<DescribedFunction>,
        closure: Option<usize>,
        arguments: &[Value],
    ) -> Flow<Instance> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let instance = self.compiler.instance(source, closure, &types, self.peek_location())?;
        if instance.uses_caller {
            self.use_location();
        }
        Ok(instance)
    }

    fn emit_call(&mut self, instance: &Instance, mut arguments: Vec<Value>) -> Flow<Value> {
        arguments.extend(instance.scratch.iter().map(|ty| self.scratch_area(ty)));
        let result = has_value(&instance.result).then(|| self.local(None, &instance.result));
        self.body.push(Statement::Call {
            result: result.as_ref().and_then(|place| place.at.as_local()),
            function: instance.function,
            arguments: arguments.into_iter().map(|argument| argument.expr).collect(),
        });
        match result {
            Some(result) => Ok(result.read()),
            None if instance.result == Ty::Unknown => self.unreachable(),
            None => Ok(self.unit()),
        }
    }

    pub(super) fn call_value_expr(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
        is_fn_mut: Option<SlotId>,
    ) -> Flow<Value> {
        let is_immutable = matches!(callee.kind, ExprKind::Variable(id) if !self.source.syntax.variables[id.0].mutable);
        let place = self.place(callee, false)?;
        let is_immutable = is_immutable && !place.ty.is_mutable_reference();
        let mut place = self.peel(place);
        if matches!(&place.ty, Ty::Closure(closure) if closure.has_state) {
            let mut bases = successors(Some(callee), |it| {
                is_place(it).then(|| it.children().first().copied())?
            });
            if bases.any(|base| self.overloaded_bases.contains(&address_of(base))) {
                return self.refuse("device code cannot tell whether this call uses `IndexMut`; borrow the closure first");
            }
            // As an `FnOnce` it is passed by value, and if it is `Copy` it may be called again.
            if is_immutable || is_fn_mut.is_some_and(|slot| !self.source.answer(slot)) {
                place = self.temporary(place.read());
            }
        }
        let arguments = self.in_order(arguments.len(), |frame, i| frame.expr(&arguments[i]))?;
        self.call_value(&place, arguments)
    }

    /// Calls the closure or function in a place, or behind the references there.
    pub fn call_value(&mut self, callee: &TypedPlace, arguments: Vec<Value>) -> Flow<Value> {
        let callee = self.peel(callee.clone());
        match &callee.ty {
            Ty::Function(id) => {
                let source = self.known_source(*id)?;
                let arguments = self.pass(&source, &source.syntax.parameters, arguments)?;
                self.invoke(&source, arguments)
            }
            Ty::Closure(closure) => {
                let (instance, arguments) = self.closure_instance(closure, &callee, arguments)?;
                self.emit_call(&instance, arguments)
            }
            Ty::Iterator(Adaptor::Step(step), _) => self.call_step(*step, &callee, arguments),
            Ty::Unknown => self.unreachable(),
            _ => self.refuse(
                "device code cannot call a function pointer; pass a closure or a marked function",
            ),
        }
    }

    /// The function of the closure in `place`, and all that it is to be passed.
    pub fn closure_instance(
        &mut self,
        closure: &Closure,
        place: &TypedPlace,
        arguments: Vec<Value>,
    ) -> Flow<(Instance, Vec<Value>)> {
        let source = self.known_source(closure.source)?;
        let mut arguments =
            self.pass(&source, &source.syntax.closures[closure.index].parameters, arguments)?;
        arguments.insert(0, self.borrow(place, true));
        Ok((self.instance(&source, Some(closure.index), &arguments)?, arguments))
    }

    fn known_source(&self, id: TypeId) -> Flow<Rc<DescribedFunction>> {
        self.compiler
            .sources
            .get(&id)
            .cloned()
            .map_or_else(|| self.internal("a callee is not described"), Ok)
    }

    fn pass(
        &mut self,
        source: &DescribedFunction,
        parameters: &[Parameter],
        arguments: Vec<Value>,
    ) -> Flow<Vec<Value>> {
        let convert = |(parameter, value): (&Parameter, Value)| {
            let expected = self.resolve(source, &parameter.ty)?;
            self.convert(value, &expected.unwrap_or(Ty::Unknown))
        };
        parameters.iter().zip(arguments).map(convert).collect()
    }

    /// The method of a marked `impl` of one of `core`'s traits that takes these types, and gives
    /// `result` if that is not unknown.
    pub fn overload(
        &mut self,
        method: &str,
        arguments: &[Ty],
        result: &Ty,
    ) -> Flow<Option<Rc<DescribedFunction>>> {
        let mut found = Vec::new();
        for offer in self.compiler.catalog.offers(method) {
            let source = self.compiler.source(offer.function)?;
            let returned = self.resolve(&source, &source.syntax.result)?.unwrap_or(Ty::Unknown);
            let mut fits = returned.merge(result).is_some();
            for (parameter, ty) in
                source.syntax.parameters.iter().zip(arguments).take(offer.operands)
            {
                let expected = self.resolve(&source, &parameter.ty)?.unwrap_or(Ty::Unknown);
                fits &= is_same_type(ty, &expected);
            }
            found.extend(fits.then_some(source));
        }
        if found.len() > 1 {
            return self.refuse(format!(
                "device code cannot tell which `impl` has this `{method}`; give the operands' type \
                 parameters the bound `DeviceType`"
            ));
        }
        Ok(found.pop())
    }

    pub fn call_overload(
        &mut self,
        source: &Rc<DescribedFunction>,
        arguments: &[Value],
    ) -> Flow<Value> {
        let arguments = self.pass(source, &source.syntax.parameters, arguments.to_vec())?;
        self.invoke(source, arguments)
    }

    pub fn try_overloaded(&mut self, method: &str, arguments: &[Value]) -> Flow<Option<Value>> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let source = self.overload(method, &types, &Ty::Unknown)?;
        source.map(|source| self.call_overload(&source, arguments)).transpose()
    }

    pub fn overloaded(
        &mut self,
        trait_name: &str,
        method: &str,
        arguments: &[Value],
    ) -> Flow<Value> {
        let value = self.try_overloaded(method, arguments)?;
        value.map_or_else(|| self.unmarked(trait_name, arguments[0].ty.peeled()), Ok)
    }

    pub fn unmarked<T>(&self, trait_name: &str, ty: &Ty) -> Flow<T> {
        self.refuse(format!(
            "device code cannot use this `{trait_name}` of `{ty}`; put `#[gpu_hd]` on the `impl`"
        ))
    }
}

/// No coercion is allowed, since an unmarked `impl` might take the argument as it is.
fn is_same_type(argument: &Ty, parameter: &Ty) -> bool {
    match (argument, parameter) {
        (Ty::Reference { mutable, target }, Ty::Reference { target: expected, .. }) => {
            *mutable == parameter.is_mutable_reference() && is_same_type(target, expected)
        }
        // The types of another `impl` may be unknown only because no value of them exists.
        (_, Ty::Unknown) => false,
        _ => argument.merge(parameter).is_some(),
    }
}
