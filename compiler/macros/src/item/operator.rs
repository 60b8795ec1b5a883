//! A marked `impl` of one of `core`'s traits, which has no room for probes. A sibling `impl` of
//! `Operator` offers the descriptions instead.

use super::options::Marks;
use super::probe::{Home, Probe, silence};
use super::{Context, deref, mirror, stand_ins};
use crate::core_names::{CoreTrait, Operands};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse_quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, GenericArgument, ImplItem, ImplItemFn, ItemImpl, Path, PathArguments, Type};

/// The trait of `core` that the `impl` seems to be of. [`offer`] has rustc confirm it.
pub fn core_trait(block: &ItemImpl, path: &Path) -> Option<CoreTrait> {
    let is_named = |item: &ImplItem, name| matches!(item, ImplItem::Fn(it) if it.sig.ident == name);
    CoreTrait::at(&path.segments).filter(|core| {
        core.method.is_empty() || block.items.iter().any(|item| is_named(item, core.method))
    })
}

/// The second parameter of `Operator` for the trait at `path`.
pub fn right_operand(path: &Path, core: CoreTrait, left: &Type) -> Type {
    if let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|s| &s.arguments)
        && let Some(GenericArgument::Type(right)) = list.args.first()
    {
        right.clone()
    } else if has_parameter(core) {
        left.clone()
    } else {
        parse_quote!(())
    }
}

fn has_parameter(core: CoreTrait) -> bool {
    matches!(core.operands, Operands::Binary | Operands::Related)
}

pub fn offer(
    context: &Context,
    block: &ItemImpl,
    path: &Path,
    core: CoreTrait,
    methods: &[(Marks, ImplItemFn)],
) -> TokenStream {
    if core.operands == Operands::Passive {
        return TokenStream::new();
    }
    if let Some(call) = block.items.iter().find(|item| matches!(item, ImplItem::Macro(_))) {
        let advice = "`#[gpu_hd]` cannot see which methods this macro writes; write them out, or \
                      have the macro generate the whole marked `impl`";
        return Error::new_spanned(call, advice).into_compile_error();
    }
    let (root, self_type, silence) = (context.root, &block.self_ty, silence());
    let (right, name) = (right_operand(path, core, self_type), format_ident!("{}", core.name));
    let mut qualify = Qualify(match core.name {
        "IndexMut" => parse_quote!(::core::ops::Index<#right>),
        "DerefMut" => parse_quote!(::core::ops::Deref),
        "DoubleEndedIterator" | "ExactSizeIterator" => parse_quote!(::core::iter::Iterator),
        _ => path.clone(),
    });
    let operands = 1 + usize::from(has_parameter(core));
    // Even an empty `impl` must be known to be marked, since an unmarked one might override `len`.
    let witness = (core.name == "ExactSizeIterator").then(|| {
        (
            Marks::default(),
            parse_quote!(
                fn has_exact_size(&self) {}
            ),
        )
    });
    let offers = methods.iter().chain(&witness).map(|(marks, method)| {
        let is_opaque = |input: &syn::FnArg| matches!(input, syn::FnArg::Typed(it) if matches!(*it.ty, Type::ImplTrait(_)));
        let is_generic = method.sig.generics.type_params().next().is_some() || method.sig.inputs.iter().any(is_opaque);
        let mut method = method.clone();
        let refusal = refusal(context, marks, &mut method, operands);
        qualify.visit_impl_item_fn_mut(&mut method);
        let marks = &Marks { refusal, ..marks.clone() };
        let (name, conditions) = (method.sig.ident.to_string(), &marks.conditions);
        let probe = Probe { context, marks, signature: &method.sig, home: Home::TraitImpl(None) };
        let describe = probe.describe_by_types(&method.block);
        quote! {
            #(#conditions)*
            __sink.offer(#root::Method {
                name: #name,
                operands: #operands,
                is_generic: #is_generic,
                function: #root::Function::new(#describe),
            });
        }
    });

    let required = if core.method.is_empty() { "len" } else { core.method };
    let (module, required) = (format_ident!("{}", core.module), format_ident!("{required}"));
    let parameter = has_parameter(core).then(|| quote!(<#right>));
    let mut generics = block.generics.clone();
    mirror::generics(root, &mut generics);
    let (parameters, _, bounds) = generics.split_for_impl();
    let of_deref = (core.name == "Deref").then(|| {
        TokenStream::from_iter([deref::receivers(root, block), deref::may_be_range(root, block)])
    });
    quote! {
        #of_deref
        #silence
        impl #parameters #root::Operator<#root::op::#name, #right> for #self_type #bounds {
            fn offer(__sink: &mut dyn #root::Sink) {
                #root::same_function(
                    &<Self as ::core::#module::#name #parameter>::#required,
                    &<Self as #path>::#required,
                );
                #(#offers)*
            }
        }
    }
}

/// Why a device cannot run the method. It is offered all the same, or `core`'s default would run.
fn refusal(
    context: &Context,
    marks: &Marks,
    method: &mut ImplItemFn,
    operands: usize,
) -> Option<String> {
    let (name, root) = (method.sig.ident.clone(), context.root);
    let reason = if marks.host_only {
        Some(format!("device code needs this `{name}`, so it cannot be `#[host_only]`"))
    } else if !stand_ins::replace_type_parameters(&parse_quote!(#root::AnyType), method) {
        Some(format!(
            "device code needs this `{name}`, but its type parameters have bounds other than `Fn`; remove the method"
        ))
    } else {
        marks.refusal.clone()
    }?;
    method.sig.inputs = method.sig.inputs.iter().take(operands).cloned().collect();
    if !method.sig.generics.params.is_empty() {
        (method.sig.generics, method.sig.output) = (Default::default(), syn::ReturnType::Default);
    }
    Some(reason)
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
