//! A marked `impl` of one of `core`'s traits, which has no room for probes. A sibling `impl` of
//! `Operator` offers the descriptions instead.

use super::options::Marks;
use super::probe::{Home, Probe, silence};
use super::{Context, mirror};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, ImplItemFn, ItemImpl, Path, PathArguments, Type, parse_quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CoreTrait {
    Binary,
    Unary,
    /// Its parameter defaults to `Self`, but bounds are not mirrored: most `impl`s are derived.
    Related,
    /// It has no parameter.
    Alone,
    /// Device code never calls its methods. `Default` is evaluated by the host.
    Passive,
}

impl CoreTrait {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_suffix("Assign").unwrap_or(name) {
            "Add" | "Sub" | "Mul" | "Div" | "Rem" => Self::Binary,
            "BitAnd" | "BitOr" | "BitXor" | "Shl" | "Shr" => Self::Binary,
            "Neg" | "Not" => Self::Unary,
            "Index" | "IndexMut" | "PartialEq" | "PartialOrd" | "From" | "TryFrom" => Self::Related,
            "Ord" | "Clone" | "Iterator" | "DoubleEndedIterator" | "IntoIterator" => Self::Alone,
            "Default" | "Copy" | "Eq" | "Debug" | "Display" | "FusedIterator" => Self::Passive,
            _ => return None,
        })
    }
}

/// The second parameter of `Operator` for the trait at `path`.
pub fn right_operand(path: &Path, core: CoreTrait, left: &Type) -> Type {
    if let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|s| &s.arguments)
        && let Some(GenericArgument::Type(right)) = list.args.first()
    {
        right.clone()
    } else if matches!(core, CoreTrait::Binary | CoreTrait::Related) {
        left.clone()
    } else {
        parse_quote!(())
    }
}

pub fn offer(
    context: &Context,
    block: &ItemImpl,
    path: &Path,
    core: CoreTrait,
    methods: &[(Marks, ImplItemFn)],
) -> TokenStream {
    let Some(name) = path.segments.last().map(|s| &s.ident).filter(|_| core != CoreTrait::Passive)
    else {
        return TokenStream::new();
    };
    let (root, self_type, silence) = (context.root, &block.self_ty, silence());
    let right = right_operand(path, core, self_type);
    let mut qualify = Qualify(match name.to_string().as_str() {
        "IndexMut" => parse_quote!(::core::ops::Index<#right>),
        "DoubleEndedIterator" => parse_quote!(::core::iter::Iterator),
        _ => path.clone(),
    });
    // The other methods of an iterator only speed up what `next` defines.
    let is_used = |method: &ImplItemFn| {
        !name.to_string().ends_with("Iterator")
            || ["next", "next_back", "into_iter"].iter().any(|used| method.sig.ident == used)
    };
    let offers = methods.iter().filter(|(_, method)| is_used(method)).map(|(marks, method)| {
        let mut method = method.clone();
        qualify.visit_impl_item_fn_mut(&mut method);
        let (name, conditions) = (method.sig.ident.to_string(), &marks.conditions);
        let probe = Probe { context, marks, signature: &method.sig, home: Home::Impl };
        let describe = probe.describe_by_types(&method.block);
        quote!(#(#conditions)* sink.offer(#name, #root::Function::new(#describe));)
    });
    let mut generics = block.generics.clone();
    mirror::generics(root, &mut generics);
    let (parameters, _, bounds) = generics.split_for_impl();
    quote! {
        #silence
        impl #parameters #root::Operator<#root::op::#name, #right> for #self_type #bounds {
            fn offer(sink: &mut dyn #root::Sink) {
                #(#offers)*
            }
        }
    }
}

/// Spells out `Self::Output` and its like, which mean nothing outside the `impl` of their trait.
struct Qualify(Path);

impl VisitMut for Qualify {
    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        let (segments, owner) = (&ty.path.segments, &self.0);
        if ty.qself.is_none() && segments.len() == 2 && segments[0].ident == "Self" {
            let name = &segments[1];
            *ty = parse_quote!(<Self as #owner>::#name);
        } else {
            visit_mut::visit_type_path_mut(self, ty);
        }
    }
}
