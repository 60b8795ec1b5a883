use super::{Known, Part, Walker, facts, known, line, refuse_types};
use crate::names::hidden;
use crate::origin::quote;
use isokern_syntax::{Closure, ExprKind, Parameter, TypeRef};
use proc_macro2::TokenStream;
use syn::visit::Visit;
use syn::{Pat, Result, ReturnType};

impl Walker<'_> {
    /// The copy is wrapped in nothing, so that rustc infers its parameters as it does natively.
    ///
    /// `passed` is what its caller knows of every parameter.
    pub fn closure(&mut self, closure: &syn::ExprClosure, passed: Known) -> Result<Part> {
        let syn::ExprClosure { lifetimes, capture, output, .. } = closure;
        refuse_types(|refuser| refuser.visit_return_type(output))?;
        let (mark, outer_result) = (self.scope.mark(), self.result_slot.take());
        let outer_leaves_early = self.leaves_early;
        self.scope.enter_closure();

        let (mut parameters, mut inputs, mut bindings) =
            (Vec::new(), Vec::new(), TokenStream::new());
        for (index, input) in closure.inputs.iter().enumerate() {
            let (pattern, annotation) = match input {
                Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
                untyped => (untyped, None),
            };
            let (name, types) = (hidden(format_args!("input{index}")), annotation.iter());
            inputs.push(quote!(#name #(: #types)*));
            refuse_types(|refuser| annotation.iter().for_each(|ty| refuser.visit_type(ty)))?;
            let ty = annotation.and_then(known::primitive);
            let ty = ty.unwrap_or_else(|| {
                let (slot, catcher) = self.facts.any_type();
                bindings.extend(quote!(__note(#catcher, &#name);));
                TypeRef::SlotId(slot)
            });
            let known = annotation.map_or(passed, Known::of);
            parameters.push(Parameter { pattern: self.irrefutable(pattern, known)?, ty });
            let value = self.subject(quote!(#name).into());
            bindings.extend(quote!(let #pattern = #value;));
        }
        if matches!(output, ReturnType::Type(..)) {
            self.result_slot = Some(self.facts.catcher());
        }
        let Part { node: body, copy, .. } = self.expr(&closure.body)?;

        let catcher = std::mem::replace(&mut self.result_slot, outer_result);
        let result =
            catcher.map_or(TypeRef::Inferred, |it| TypeRef::SlotId(self.facts.type_in(it)));
        let (captures, catcher) = (self.scope.leave_closure(), catcher.into_iter());
        self.scope.leave(mark);
        self.leaves_early = outer_leaves_early;
        let copy = quote! {
            #lifetimes #capture |#(#inputs),*| #output {
                loop {}
                #(return __any(#catcher);)*
                #bindings
                { #copy }
            }
        };
        let copies = self.copies.iter().filter(|((variable, _), _)| captures.contains(variable));
        self.closures.push(Closure {
            moves: capture.is_some(),
            copies: copies
                .map(|((variable, fields), slot)| (*variable, fields.clone(), *slot))
                .collect(),
            captures,
            parameters,
            result,
            body,
        });
        Ok(Part::new(
            line(closure.inputs_begin.span),
            ExprKind::Closure(self.closures.len() - 1),
            copy,
        )
        .known(Known::Closure))
    }

    /// Asks whether a place from outside a closure is `Copy`, which decides how it is captured.
    pub fn ask_if_copy(&mut self, part: &mut Part) {
        let place = facts::place(&part.node).filter(|it| self.scope.may_be_moved_in(it.0));
        if let Some(place) = place.filter(|place| !self.copies.iter().any(|it| it.0 == *place)) {
            let catcher = self.catch(part);
            self.copies.push((place, self.facts.ask(catcher, "__is_copy")));
        }
    }
}
