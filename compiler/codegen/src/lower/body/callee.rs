//! Checks that a description is that of the function which native code calls.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::source::DescribedFunction;
use crate::lower::types::{Kind, Ty, scalar};
use isokern_core::__private::{CoreType, Home, Primitive, RangeKind};
use isokern_syntax::Receiver;

impl DescribedFunction {
    fn trait_name(&self) -> Option<&str> {
        let Home::Trait { sibling: Some(sibling), .. } = self.home else { return None };
        let path = trait_in(sibling)?.rsplit_once(">::")?.0;
        without_arguments(path).rsplit("::").next()
    }

    /// Why this does not describe the function that has the type name `native`, if it does not.
    pub fn doubt(&self, native: &str) -> Option<String> {
        let native = without_arguments(self.forwards_to.unwrap_or(native));
        let of_trait = trait_in(native);
        let is_described = match self.home {
            Home::Module(path) => without_arguments(path) == native,
            // A type's own function wins natively as its probe does, except over a variant.
            Home::Type => !native.contains("{{constructor}}"),
            Home::Trait { sibling, .. } => {
                let owner = |path: &str| path.rsplit_once("::").map(|it| it.0.to_owned());
                of_trait.is_some() && sibling.is_none_or(|it| owner(it) == owner(native))
            }
            Home::Model => {
                let crate_name = of_trait.unwrap_or(native).split("::").next();
                matches!(crate_name, Some("core" | "alloc" | "std"))
                    && native.rsplit("::").next() == Some(&self.syntax.name)
            }
        };
        (!is_described).then(|| {
            format!(
                "this calls `{native}`, which hides a device function of the same name; mark it \
                 `#[gpu_hd]`, or rename it"
            )
        })
    }
}

impl Frame<'_> {
    /// `native` is the type name of the function that a path names.
    pub(super) fn confirm_path(&self, callee: &DescribedFunction, native: &str) -> Flow<()> {
        let doubt = callee.doubt(native).filter(|_| !self.source.is_model());
        doubt.map_or(Ok(()), |reason| self.refuse(reason))
    }

    /// rustc looks for a field through `Deref` if it is private.
    pub(super) fn can_see_field(&self, ty: &Ty, name: &str) -> bool {
        let Some(Kind::User(user)) = ty.as_data().map(|data| &data.kind) else { return true };
        let Some(field) = user.private_fields.iter().find(|it| it.name == name) else {
            return true;
        };
        let depth = field.module.split("::").count().saturating_sub(field.levels_up).max(1);
        let mut modules = field
            .module
            .split("::")
            .take(depth)
            .zip(self.source.module.split("::").map(Some).chain([None]));
        self.source.is_model() || modules.all(|(wanted, found)| found == Some(wanted))
    }

    /// A type's own method wins over a trait's that takes `self` in the same way. The copy has had
    /// rustc rule out all other rivals.
    pub(super) fn confirm_method(
        &self,
        callee: &DescribedFunction,
        kind: &Receiver,
        ty: &Ty,
    ) -> Flow<()> {
        let is_concrete = match kind {
            Receiver::Concrete => true,
            Receiver::Asked { is_concrete, .. } if self.source.answer(*is_concrete) => true,
            Receiver::Asked { doubted_bound: Some(bound), .. }
                if callee.trait_name() != Some(bound) =>
            {
                return self.refuse(format!(
                    "this calls `{}` of a trait among the bounds that is not marked; put \
                     `#[gpu_hd]` on that trait and its `impl`s",
                    callee.syntax.name
                ));
            }
            Receiver::Asked { .. } => false,
            Receiver::Modelled => false,
        };
        let (name, ty) = (&callee.syntax.name, ty.peeled());
        let advice = match (callee.home, ty.as_data().map(|data| &data.kind)) {
            (Home::Trait { .. } | Home::Model, Some(Kind::User(user)))
                if user.host_methods.contains(&name.as_str()) =>
            {
                "which is not marked; put `#[gpu_hd]` on that `impl`, or"
            }
            (Home::Trait { hidden_on, .. }, _)
                if core_type(ty).is_some_and(|it| hidden_on.contains(it)) =>
            {
                "which this may call, and which device code cannot use;"
            }
            _ => return Ok(()),
        };
        if !is_concrete {
            return Ok(());
        }
        self.refuse(format!(
            "`{ty}` has a method `{name}` of its own, {advice} call the trait's as `Trait::{name}(…)`"
        ))
    }
}

fn core_type(ty: &Ty) -> Option<CoreType> {
    Some(match ty {
        Ty::Primitive(Primitive::Bool) => CoreType::Bool,
        Ty::Primitive(Primitive::U8) => CoreType::Byte,
        Ty::Primitive(number) if scalar(*number).is_float() => CoreType::Float,
        Ty::Primitive(number) if scalar(*number).is_signed() => CoreType::Signed,
        Ty::Primitive(_) => CoreType::Unsigned,
        Ty::Slice(_) => CoreType::Slice,
        Ty::Array(..) => CoreType::Array,
        _ => match ty.as_data()?.kind {
            Kind::Option => CoreType::Option,
            Kind::Result => CoreType::Result,
            Kind::Ordering => CoreType::Ordering,
            Kind::Range(RangeKind::Inclusive) => CoreType::RangeInclusive,
            Kind::Range(_) => CoreType::Range,
            Kind::Tuple | Kind::User(_) => return None,
        },
    })
}

/// Each character's offset and how many angle brackets are open before it.
fn depths(path: &str) -> impl Iterator<Item = (usize, i32)> {
    path.char_indices().scan(0, |depth, (at, character)| {
        let before = *depth;
        *depth += i32::from(character == '<');
        *depth -= i32::from(character == '>' && !path[..at].ends_with('-'));
        Some((at, before))
    })
}

fn without_arguments(path: &str) -> &str {
    let last_outside = depths(path).filter(|&(_, depth)| depth == 0).last();
    last_outside.filter(|_| path.ends_with('>')).map_or(path, |(at, _)| &path[..at])
}

/// All from the trait on, in `<Type as Trait>::name`.
fn trait_in(path: &str) -> Option<&str> {
    let mut first = depths(path).skip(1).take_while(|&(_, depth)| depth > 0);
    first.find_map(|(at, depth)| path[at..].strip_prefix(" as ").filter(|_| depth == 1))
}
