//! The start and the end of a function or a closure.

use crate::Error;
use crate::ir::{self, Inlining, Statement};
use crate::lower::frame::{Frame, Join, reached};
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value};
use crate::lower::{Flow, Stop};
use isokern_syntax::{BindingMode, Expr, Parameter, Pattern, TypeRef};

impl Frame<'_> {
    /// Lowers the function, or one of its closures, and gives the type of its result.
    pub fn function(
        &mut self,
        closure: Option<usize>,
        arguments: &[Ty],
    ) -> Result<(ir::Function, Ty), Error> {
        let syntax = &self.source.syntax;
        let mut parameters = Vec::new();
        let (name, result) = match closure.map(|index| &syntax.closures[index]) {
            None => {
                reached(self.run(
                    &syntax.parameters,
                    arguments,
                    &syntax.result,
                    &syntax.body,
                    &mut parameters,
                ))?;
                (syntax.name.clone(), &syntax.result)
            }
            Some(closure) => {
                self.line = closure.body.line;
                let captures = self.local(Some("captures"), &arguments[0]);
                self.unpack(&captures);
                parameters.push(captures);
                reached(self.run(
                    &closure.parameters,
                    &arguments[1..],
                    &closure.result,
                    &closure.body,
                    &mut parameters,
                ))?;
                (format!("{}_closure", syntax.name), &closure.result)
            }
        };

        parameters.extend_from_slice(&self.scratch);
        let ty = self.result.ty.clone().unwrap_or(Ty::Unknown);
        self.learn(self.source, result, &ty);
        let function = ir::Function {
            name,
            location: self.source.locate(self.line),
            inlining: if syntax.inline || closure.is_some() {
                Inlining::Always
            } else {
                Inlining::Never
            },
            parameters: parameters.iter().filter_map(|place| place.at.as_local()).collect(),
            result: has_value(&ty).then(|| self.ir_type(&ty)),
            locals: std::mem::take(&mut self.locals),
            body: std::mem::take(&mut self.body),
        };
        Ok((function, ty))
    }

    fn run(
        &mut self,
        parameters: &[Parameter],
        arguments: &[Ty],
        result: &TypeRef,
        body: &Expr,
        places: &mut Vec<TypedPlace>,
    ) -> Flow<()> {
        let mut to_bind = Vec::new();
        for (parameter, ty) in parameters.iter().zip(arguments) {
            self.learn(self.source, &parameter.ty, ty);
            places.push(match &parameter.pattern {
                Pattern::Bind(id, BindingMode::Default, None) => self.declare(*id, ty),
                pattern => {
                    let place = self.local(None, ty);
                    to_bind.push((pattern, place.clone()));
                    place
                }
            });
        }
        let expected = self.resolve(self.source, result)?;
        self.result = Join::new(result, expected.as_ref());
        to_bind
            .into_iter()
            .try_for_each(|(pattern, place)| self.bind(pattern, &place, &Vec::new()))?;
        self.return_expr(Some(body))
    }

    pub(super) fn return_expr<T>(&mut self, value: Option<&Expr>) -> Flow<T> {
        let value = self.block(&[], value, self.result.expected.clone().as_ref())?;
        self.return_value(value)
    }

    pub(super) fn return_value<T>(&mut self, value: Value) -> Flow<T> {
        let mut result = self.result.clone();
        let value = self.arrive(&mut result, value)?;
        self.result = result;
        self.body.push(Statement::Return(has_value(&value.ty).then_some(value.expr)));
        Err(Stop::Diverged)
    }
}

/// Whether a function with this result has one in the IR.
pub fn has_value(result: &Ty) -> bool {
    !result.is_unit() && *result != Ty::Unknown
}
