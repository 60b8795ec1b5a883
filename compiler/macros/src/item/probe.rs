//! The hidden twin of a function, whose result type carries its description.

use super::options::Marks;
use super::{Context, mirror};
use crate::body::{self, MarkedFunction, ParameterType};
use crate::names::{self, hidden};
use crate::origin::{self, parse_quote, quote};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, FnArg, GenericParam, Receiver, ReceiverKind, ReturnType, Signature, Type, Visibility,
};

#[derive(Clone, Copy)]
pub enum Home<'a> {
    Function,
    Impl,
    /// With the trait's path, if it is marked and `Self` is sure to have its hidden functions.
    TraitImpl(Option<&'a syn::Path>),
    /// With the trait's name and generic arguments.
    Trait(&'a TokenStream),
}

pub struct Probe<'a> {
    pub context: &'a Context,
    pub marks: &'a Marks,
    pub signature: &'a Signature,
    pub home: Home<'a>,
}

/// Whatever a lint would say of a probe, it has said of the native function.
pub fn silence() -> TokenStream {
    let clippy = origin::lex(
        "#[cfg_attr(
            clippy, allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)
        )]",
    );
    quote! {
        #[allow(
            warnings, unused, nonstandard_style, overflowing_literals, unconditional_panic,
            arithmetic_overflow, non_local_definitions
        )]
        #clippy
    }
}

impl Probe<'_> {
    pub fn declare(&self) -> TokenStream {
        let head = self.head(false);
        quote!(#head;)
    }

    /// `#[inline]` spares each crate machine code for a function that nothing calls.
    pub fn define(&self, visibility: &Visibility, body: &Block) -> TokenStream {
        let (root, describe) = (self.context.root, self.describe(body));
        if self.is_described_by_twin() {
            let (head, Signature { fn_token, ident: twin, .. }) = (self.head(true), self.signature);
            return quote! {
                #[inline]
                #visibility #head {
                    use #root::copy::*;
                    impl __Describe for #twin {
                        const MODULE: __Text = ::core::module_path!();

                        #[inline]
                        #fn_token describe() -> __Description { #describe }
                    }
                    __Probe::NEW
                }
            };
        }
        let (head, arguments) = (self.head(false), self.arguments());
        let held = self.parameter_types().zip(self.arguments()).map(|pair| match pair {
            (ParameterType::Held(slot), argument) => {
                Some(quote!(let #slot = __Slot::of(&#argument);))
            }
            (ParameterType::Written(_), _) => None,
        });
        let probe = if self.has_opaque_result() {
            let native = self.native_path();
            quote!(__returning(unsafe { #native(#(#arguments),*) }, move || #describe))
        } else {
            quote!(__probe(move || #describe))
        };
        quote!(#[inline] #visibility #head { use #root::copy::*; #(#held)* #probe })
    }

    /// The closure that describes the function, for use where it has no probe.
    pub fn describe_by_types(&self, body: &Block) -> TokenStream {
        let (root, describe) = (self.context.root, self.describe(body));
        quote!(|| { use #root::copy::*; #describe })
    }

    /// Without generic parameters, a type can describe it, which is quicker to check than a closure.
    pub fn is_described_by_twin(&self) -> bool {
        let generics = &self.signature.generics;
        matches!(self.home, Home::Function)
            && generics.params.is_empty()
            && generics.where_clause.is_none()
            && !self.has_opaque_result()
            && !self
                .signature
                .inputs
                .iter()
                .any(|input| matches!(input, FnArg::Typed(typed) if has_opaque(&typed.ty)))
    }

    fn describe(&self, block: &Block) -> TokenStream {
        let mut result = self.result();
        erase(&mut result);
        let (outer, Signature { generics, inputs, .. }) = (&self.context.bounds, self.signature);
        let predicates = &generics.where_clause;
        let bound = super::deref::refusal(quote!(#outer #generics #predicates #inputs));
        body::describe(&MarkedFunction {
            context: self.context,
            signature: self.signature,
            parameters: self.parameter_types().collect(),
            result,
            has_opaque_result: self.has_opaque_result(),
            block,
            inline: self.context.inline.unwrap_or(!self.marks.never_inline),
            track_caller: self.marks.track_caller || self.context.model,
            builtin: self.marks.builtin.as_ref(),
            refusal: self.marks.refusal.as_deref().or(self.context.refusal.as_deref()).or(bound),
            home: self.tell_home(),
        })
    }

    fn tell_home(&self) -> TokenStream {
        let method = self.signature.ident.unraw().to_string();
        let home = match self.home {
            _ if self.context.model || self.is_described_by_twin() => return TokenStream::new(),
            Home::Function => quote!(.of::<Self>()),
            Home::Impl => quote!(.inherent()),
            Home::TraitImpl(None) => quote!(.of_unknown_trait()),
            Home::TraitImpl(Some(path)) => {
                quote!(.of_trait(#method, false, <Self as #path>::gpu_hd_hidden_on))
            }
            Home::Trait(name) => quote!(.of_trait(
                #method,
                <Self as #name>::gpu_hd_on_both_trait_and_impl(#method),
                <Self as #name>::gpu_hd_hidden_on,
            )),
        };
        quote!(#home.within(::core::module_path!()))
    }

    fn parameter_types(&self) -> impl Iterator<Item = ParameterType> {
        self.signature.inputs.iter().enumerate().map(|(i, input)| {
            let mut ty = match input {
                FnArg::Receiver(receiver) => {
                    receiver_type(receiver, self.context.modelled.as_ref())
                }
                FnArg::Typed(typed) => (*typed.ty).clone(),
            };
            if has_opaque(&ty) {
                return ParameterType::Held(hidden(format_args!("parameter{i}")));
            }
            erase(&mut ty);
            ParameterType::Written(Box::new(ty))
        })
    }

    fn head(&self, by_twin: bool) -> TokenStream {
        let (root, name) = (self.context.root, &self.signature.ident);
        let name = match self.home {
            Home::Function => names::function_probe(name.span()),
            _ => names::method_probe(name),
        };
        let mut generics = self.signature.generics.clone();
        mirror::generics(root, &mut generics);
        if matches!(self.home, Home::Trait(_)) && !self.context.unsized_self {
            // This keeps the trait usable as `dyn` on the host.
            generics.make_where_clause().predicates.push(parse_quote!(Self: ::core::marker::Sized));
        }
        let inputs = self.signature.inputs.iter().zip(self.arguments()).map(|pair| match pair {
            (FnArg::Receiver(receiver), _) => {
                Receiver { attrs: Vec::new(), mutability: None, ..receiver.clone() }
                    .into_token_stream()
            }
            (FnArg::Typed(syn::PatType { ty, .. }), _) if by_twin => quote!(_: #ty),
            (FnArg::Typed(syn::PatType { ty, .. }), argument) => quote!(#argument: #ty),
        });
        let (result, bounds) = (self.result(), &generics.where_clause);
        let description = if by_twin { quote!(Self) } else { quote!(impl #root::Describe) };
        let naming = match (self.has_opaque_result(), self.signature.receiver()) {
            (false, None) => TokenStream::new(),
            (is_opaque, receiver) => {
                let naming = if is_opaque { quote!(Opaque) } else { quote!(Named) };
                // A model is on a wrapper only for a number. Any other is on the modelled type.
                let number = self.context.modelled.as_ref();
                let number = number
                    .filter(|ty| matches!(ty, Type::Path(it) if it.path.get_ident().is_some()));
                let receiver = receiver.map(|receiver| receiver_type(receiver, number));
                quote!(#root::#naming, #receiver)
            }
        };
        let fn_token = self.signature.fn_token;
        quote! {
            #fn_token #name #generics(#(#inputs),*) -> #root::Probe<#result, #description, #naming>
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
            ReturnType::Default => Type::Tuple(syn::TypeTuple {
                attrs: Vec::new(),
                paren_token: syn::token::Paren(origin::span()),
                elems: Default::default(),
            }),
            ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => parse_quote!(#root::Never),
            ReturnType::Type(_, ty) => (**ty).clone(),
        }
    }

    fn has_opaque_result(&self) -> bool {
        matches!(&self.signature.output, ReturnType::Type(_, ty) if has_opaque(ty))
    }

    fn native_path(&self) -> TokenStream {
        let name = &self.signature.ident;
        let generics = self.signature.generics.params.iter().filter_map(|generic| match generic {
            GenericParam::Type(generic) => Some(&generic.ident),
            GenericParam::Const(generic) => Some(&generic.ident),
            GenericParam::Lifetime(_) => None,
        });
        let owner = (!matches!(self.home, Home::Function)).then(|| quote!(Self::));
        quote!(#owner #name::<#(#generics),*>)
    }
}

/// `own` stands for `Self`, if it is there.
fn receiver_type(receiver: &Receiver, own: Option<&Type>) -> Type {
    let own =
        own.cloned().unwrap_or_else(|| syn::parse_quote_spanned!(receiver.self_token.span=> Self));
    match &receiver.kind {
        ReceiverKind::Reference(and, lifetime, mutability) => {
            parse_quote!(#and #lifetime #mutability #own)
        }
        ReceiverKind::Typed(_, written) => (**written).clone(),
        _ => own,
    }
}

fn has_opaque(ty: &Type) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_type_impl_trait(&mut self, _: &syn::TypeImplTrait) {
            self.0 = true;
        }
    }

    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

/// Leaves to inference the parts of a signature's type that a body cannot name.
pub fn erase(ty: &mut Type) {
    Erase.visit_type_mut(ty);
}

struct Erase;

impl VisitMut for Erase {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::ImplTrait(_)) {
            *ty = parse_quote!(_);
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = parse_quote!('_);
    }
}
