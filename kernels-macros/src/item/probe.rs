//! The hidden twin of a function, whose result type carries its description.

use super::options::Marks;
use super::{Context, mirror};
use crate::body::{self, Source};
use crate::names::{self, hidden};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, FnArg, GenericParam, Receiver, ReturnType, Signature, Type, parse_quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Function,
    Impl,
    Trait,
}

pub struct Probe<'a> {
    pub context: &'a Context,
    pub marks: &'a Marks,
    pub signature: &'a Signature,
    pub home: Home,
}

/// Whatever a lint would say of a probe, it has said of the native function.
pub fn silence() -> TokenStream {
    quote! {
        #[allow(
            warnings, unused, nonstandard_style, overflowing_literals, unconditional_panic,
            arithmetic_overflow, clippy::all, clippy::pedantic, clippy::nursery,
            clippy::restriction
        )]
    }
}

impl Probe<'_> {
    pub fn declare(&self) -> TokenStream {
        let head = self.head();
        quote!(#head;)
    }

    pub fn define(&self, body: &Block) -> TokenStream {
        let (root, head) = (self.context.root, self.head());
        let arguments: Vec<_> = self.arguments().collect();
        let slots = arguments.iter().enumerate().map(|(index, argument)| {
            let slot = body::parameter_slot(index);
            quote!(let #slot = #root::Slot::of(&#argument);)
        });
        let describe = self.describe(body);
        let probe = if self.has_opaque_result() {
            let native = self.native_path();
            quote!(#root::Probe::returning(unsafe { #native(#(#arguments),*) }, #describe))
        } else {
            quote!(#root::Probe::new(#describe))
        };
        quote!(#head { #(#slots)* #probe })
    }

    /// The closure that describes the function, for use where it has no probe.
    pub fn describe_by_types(&self, body: &Block) -> TokenStream {
        let root = self.context.root;
        let slots = self.signature.inputs.iter().enumerate().map(|(i, input)| {
            let (FnArg::Receiver(Receiver { ty, .. }) | FnArg::Typed(syn::PatType { ty, .. })) =
                input;
            let (slot, mut ty) = (body::parameter_slot(i), (**ty).clone());
            erase(&mut ty);
            quote!(let #slot = #root::Slot::<#ty>::NEW;)
        });
        let describe = self.describe(body);
        quote!({ #(#slots)* #describe })
    }

    fn describe(&self, block: &Block) -> TokenStream {
        let mut result = self.result();
        erase(&mut result);
        body::describe(&Source {
            context: self.context,
            signature: self.signature,
            result,
            block,
            inline: self.context.inline.unwrap_or(!self.marks.never_inline),
            track_caller: self.marks.track_caller || self.context.model,
            builtin: self.marks.builtin.as_ref(),
            free: self.home == Home::Function,
        })
    }

    fn head(&self) -> TokenStream {
        let (root, name) = (self.context.root, &self.signature.ident);
        let name = match self.home {
            Home::Function => names::function_probe(name.span()),
            Home::Impl | Home::Trait => names::method_probe(name),
        };
        let mut generics = self.signature.generics.clone();
        mirror::generics(root, &mut generics);
        if self.home == Home::Trait && !self.context.unsized_self {
            // This keeps the trait usable as `dyn` on the host.
            generics.make_where_clause().predicates.push(parse_quote!(Self: Sized));
        }
        let inputs = self.signature.inputs.iter().zip(self.arguments()).map(|pair| match pair {
            (FnArg::Receiver(receiver), _) => {
                let mutability = receiver.mutability.filter(|_| receiver.reference.is_some());
                Receiver { attrs: Vec::new(), mutability, ..receiver.clone() }.into_token_stream()
            }
            (FnArg::Typed(syn::PatType { ty, .. }), argument) => quote!(#argument: #ty),
        });
        let (result, bounds) = (self.result(), &generics.where_clause);
        let naming = self.has_opaque_result().then(|| quote!(#root::Opaque));
        quote! {
            fn #name #generics(#(#inputs),*) -> #root::Probe<#result, impl #root::Describe, #naming>
            #bounds
        }
    }

    fn arguments(&self) -> impl Iterator<Item = TokenStream> {
        self.signature.inputs.iter().enumerate().map(|(i, input)| match input {
            FnArg::Receiver(receiver) => receiver.self_token.into_token_stream(),
            FnArg::Typed(_) => hidden(format_args!("argument{i}")).into_token_stream(),
        })
    }

    fn result(&self) -> Type {
        let root = self.context.root;
        match &self.signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => parse_quote!(#root::Never),
            ReturnType::Type(_, ty) => (**ty).clone(),
        }
    }

    fn has_opaque_result(&self) -> bool {
        let mut erase = Erase { lifetimes: false, found_opaque: false };
        erase.visit_type_mut(&mut self.result());
        erase.found_opaque
    }

    fn native_path(&self) -> TokenStream {
        let name = &self.signature.ident;
        let generics = self.signature.generics.params.iter().filter_map(|generic| match generic {
            GenericParam::Type(generic) => Some(&generic.ident),
            GenericParam::Const(generic) => Some(&generic.ident),
            GenericParam::Lifetime(_) => None,
        });
        let owner = (self.home != Home::Function).then(|| quote!(Self::));
        quote!(#owner #name::<#(#generics),*>)
    }
}

/// Leaves to inference the parts of a signature's type that a body cannot name.
pub fn erase(ty: &mut Type) {
    Erase { lifetimes: true, found_opaque: false }.visit_type_mut(ty);
}

struct Erase {
    lifetimes: bool,
    found_opaque: bool,
}

impl VisitMut for Erase {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::ImplTrait(_)) {
            self.found_opaque = true;
            *ty = parse_quote!(_);
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        if self.lifetimes {
            *lifetime = parse_quote!('_);
        }
    }
}
