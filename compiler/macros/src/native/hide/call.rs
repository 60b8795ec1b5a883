//! The functions of `core` that order their operands, called or passed as values.

use super::{Hider, surround};
use crate::core_names::{self, Orders};
use crate::invocation::INVOCATION;
use crate::item::silence;
use crate::names::{self, hidden};
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprReference, parse_quote};

impl Hider {
    pub(super) fn call(&mut self, expr: &mut Expr) {
        let (name, receiver, arguments) = match expr {
            Expr::MethodCall(call) => {
                (call.method.to_string(), Some(&call.receiver), &mut call.args)
            }
            Expr::Call(call) if let Expr::Path(function) = names::bare(&call.func) => {
                (names::last(&function.path), None, &mut call.args)
            }
            _ => return,
        };
        let count = arguments.len() + receiver.iter().len();
        let holds_no_float = |it: &Expr| {
            matches!(it, Expr::Closure(_)) || names::is_float_literal(it) == Some(false)
        };
        let Some(orders) = core_names::orders(&name).filter(|it| it.parameters() == count) else {
            return;
        };
        if arguments.iter().any(holds_no_float) || (self.in_const && orders != Orders::Clamp) {
            return;
        }

        // A `match` around the call would drop its temporaries early, so only a comparison has one.
        let module = self.module();
        match (orders, receiver, arguments.last_mut()) {
            (Orders::Choice | Orders::Clamp, ..) if !INVOCATION.optimises => {
                arguments.iter_mut().for_each(|argument| self.in_black_box(argument));
            }
            _ if !INVOCATION.optimises => self.in_black_box(expr),
            (Orders::Membership | Orders::Emptiness, Some(receiver), _) => {
                let (receiver, bound, silence) =
                    (names::bare(receiver), hidden("bound"), silence());
                let bound = quote!({
                    let #bound = ::core::marker::PhantomData;
                    #silence
                    if false { #module::Asked(&(#receiver)).__bound(#bound) };
                    #bound
                });
                self.selects = true;
                self.replace(expr, |call| quote!(#module::tested(#bound, #call)));
            }
            (Orders::Comparison, _, Some(last)) => {
                let comparison = hidden("comparison");
                let hide = match last {
                    Expr::Reference(ExprReference { mutability: None, .. }) => quote!(operand),
                    _ => quote!(argument),
                };
                surround(last, |last| quote!(#comparison.#hide(#last)));
                self.as_comparison(expr);
            }
            (Orders::Comparison | Orders::Membership | Orders::Emptiness, ..) => {
                self.replace(expr, |call| quote!(#module::Comparison::new().result(#call)));
            }
            (Orders::Choice | Orders::Clamp, ..) => {
                let hide = match orders {
                    _ if self.in_const => quote!(limit_in_const),
                    Orders::Clamp => quote!(limit),
                    _ => quote!(argument),
                };
                let it = hidden("it");
                for argument in arguments.iter_mut().rev().take(count - 1) {
                    surround(
                        argument,
                        |argument| quote!(#module::#hide(#argument, |#it| #it.__kind())),
                    );
                }
                self.selects = true;
            }
        }
    }

    pub(super) fn function_value(&mut self, expr: &mut Expr) {
        let Expr::Path(function) = &*expr else { return };
        let Some(orders) = core_names::orders(&names::last(&function.path)) else { return };
        let is_local = function.path.get_ident().is_some_and(|name| self.locals.contains(name));
        // Device code reaches a free function of `core` only where `model_owner` says so.
        let may_be_cores = names::is_associated(function)
            || (!is_local && core_names::model_owner(&function.path).is_some());
        if !may_be_cores {
            return;
        }
        if self.in_const {
            // Selecting by type calls a trait's method, which only a closure may do there.
            let names = (0..orders.parameters()).map(|i| hidden(format_args!("argument{i}")));
            let names = Vec::from_iter(names);
            *expr = parse_quote!(|#(#names),*| #function(#(#names),*));
            return self.visit_expr_mut(expr);
        }
        let select = match orders {
            Orders::Comparison | Orders::Membership => quote!(__comparison),
            Orders::Emptiness => quote!(__emptiness),
            Orders::Choice => quote!(__choice),
            Orders::Clamp => quote!(__clamp),
        };
        let module = self.module();
        self.selects = true;
        surround(expr, |function| quote!(#module::Asked(#function).#select()));
    }
}
