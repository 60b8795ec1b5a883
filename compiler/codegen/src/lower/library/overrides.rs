//! The methods that users' marked `impl`s have in place of those that `core` provides.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::source::DescribedFunction;
use crate::lower::types::Ty;
use crate::lower::value::Value;
use isokern_core::__private::Builtin;

impl Frame<'_> {
    /// Calls what the receiver has in place of a model's body, if it has anything.
    pub fn own_version(
        &mut self,
        model: &DescribedFunction,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        if !matches!(model.builtin, Some(Builtin::Provided(_) | Builtin::Adapt(_))) {
            return Ok(None);
        }
        let (method, receiver) = (model.syntax.name.as_str(), &arguments[0].ty);
        if !receiver.peeled().is_user() {
            return self.adaptors_own(method, arguments);
        }
        // `Ord` and `Iterator` both have these two, and only their results tell them apart.
        let result = match (method, arguments.len()) {
            ("min" | "max", 1) => Ty::Unknown.option(),
            ("min" | "max", _) => receiver.clone(),
            _ => Ty::Unknown,
        };
        let source = self.overload(method, &types_of(arguments), &result)?;
        source.map(|source| self.call_overload(&source, arguments)).transpose()
    }

    pub(super) fn overrides(&mut self, method: &str, receiver: &Ty) -> Flow<bool> {
        Ok(receiver.peeled().is_user()
            && self.overload(method, std::slice::from_ref(receiver), &Ty::Unknown)?.is_some())
    }

    pub(super) fn call_override(
        &mut self,
        method: &str,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        if arguments.iter().any(|argument| argument.ty.peeled().is_user()) {
            self.try_overloaded(method, arguments)
        } else {
            Ok(None)
        }
    }
}

fn types_of(values: &[Value]) -> Vec<Ty> {
    values.iter().map(|value| value.ty.clone()).collect()
}
