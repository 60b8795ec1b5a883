//! A marked function that stands alone.

use super::Context;
use super::options::Marks;
use super::probe::{Home, Probe, silence};
use crate::{names, native, origin};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::Visit;
use syn::{Attribute, FnArg, GenericParam, Generics, ItemFn};

/// The probe hangs on a type with the function's name, so that importing one imports both.
pub fn expand(context: &Context, function: ItemFn) -> TokenStream {
    expand_with_twin(context, function, &Generics::default())
}

/// Gives that type generic parameters, as a kernel's needs.
pub fn expand_with_twin(context: &Context, mut function: ItemFn, twin: &Generics) -> TokenStream {
    let marks = Marks::take(&mut function.attrs);
    if let Some(FnArg::Receiver(receiver)) = function.sig.inputs.first() {
        let advice = "put the attribute on the `impl` block, not on its method";
        let error = syn::Error::new_spanned(receiver, advice).into_compile_error();
        return quote!(#error #function);
    }
    let (parameters, any) =
        twin.params.iter().filter_map(bare_parameter).unzip::<_, _, Vec<_>, Vec<_>>();
    let probe = Probe { context, marks: &marks, signature: &function.sig, home: Home::Function };
    // Lints take borrowed tokens for the author's, and the copy lacks the author's exemptions.
    let may_borrow = probe.is_described_by_twin() && !exempts_from_lints(&function);
    let probe = origin::with(may_borrow.then(|| function.block.brace_token.span.join()), || {
        let (name, probe) = (&function.sig.ident, probe.define(&function.vis, &function.block));
        let silence = silence();
        origin::quote!(#silence impl #name<#(#any),*> { #probe })
    });
    let ItemFn { attrs, sig, block, .. } = &mut function;
    let errors = native::adjust(context, &marks, attrs, sig, block);
    let (visibility, name, conditions) = (&function.vis, &function.sig.ident, &marks.conditions);
    let hide = origin::lex("#[doc(hidden)] #[allow(non_camel_case_types, dead_code)]");
    let types = twin.type_params().map(|parameter| &parameter.ident);
    let marker = (!parameters.is_empty())
        .then(|| quote!(marker: ::core::marker::PhantomData<(#(fn() -> #types,)*)>));
    quote! {
        #errors
        #function

        #(#conditions)*
        #hide
        #visibility struct #name<#(#parameters),*> {
            #marker
        }

        #(#conditions)*
        #probe
    }
}

fn exempts_from_lints(function: &ItemFn) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_attribute(&mut self, attribute: &Attribute) {
            let names = ["allow", "expect", "warn", "cfg_attr"];
            self.0 |= names.iter().any(|name| attribute.path().is_ident(name));
        }
    }

    let mut search = Search(false);
    search.visit_item_fn(function);
    search.0
}

/// A parameter without its bounds, and some argument for it.
fn bare_parameter(parameter: &GenericParam) -> Option<(TokenStream, TokenStream)> {
    match parameter {
        GenericParam::Type(syn::TypeParam { ident, .. }) => Some((quote!(#ident), quote!(()))),
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
            let is_bool = names::primitive(ty).is_some_and(|name| name == "bool");
            Some((quote!(const #ident: #ty), if is_bool { quote!(false) } else { quote!(0) }))
        }
        GenericParam::Lifetime(_) => None,
    }
}
