//! Tells the code generator what a type is made of.

use super::data::Data;
use super::host_methods;
use super::siblings::Siblings;
use crate::names::{Root, hidden, member_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Visibility, parse_quote};

pub fn expand(root: Root, data: &Data<'_>) -> TokenStream {
    let self_type = data.self_type();
    let types: Vec<_> = data.field_types().collect();
    let siblings = Siblings::of(data.input);
    let (shape, confirm) = (shape(root, data, &siblings), siblings.confirm(root));
    let (sink, address, pass) = (hidden("sink"), hidden("address"), hidden("pass"));
    let splits = data.variants.iter().enumerate().map(|(index, variant)| {
        let (pattern, bindings) = (variant.pattern(), variant.bindings());
        quote! {
            ::core::option::Option::Some(#pattern) => {
                #(#pass(::core::ptr::from_ref(#bindings).cast());)*
                #index
            }
        }
    });
    let examples = data.variants.iter().enumerate().map(|(index, variant)| {
        let (path, members) = (&variant.path, variant.members());
        let fields = quote!(#(#members: #root::example_in(#sink)?.0),*);
        quote!(#index => ::core::option::Option::Some(#path { #fields }),)
    });
    let (index, host_methods) = (hidden("variant"), host_methods::of(data.input));
    let private_fields = private_fields(root, data);
    let is_generic = !data.input.generics.params.is_empty();
    let no_drop = quote_spanned!(data.input.ident.span()=> .__has_no_destructor());
    let (parameters, _, bounds) = data.input.generics.split_for_impl();

    // Only a generic type needs bounds. Without them, a field that is at fault is pointed at.
    let generic = data.input.generics.type_params().next().is_some();
    let known = types.iter().filter(|_| generic).map(|ty| parse_quote!(#ty: #root::DeviceType));
    let known = data.generics_with(known).where_clause;
    quote! {
        #confirm

        // SAFETY: `split` passes on the fields that `parts` lists, in the same order.
        unsafe impl #parameters #root::Outlined for #self_type #bounds {
            #[inline]
            fn outline(#sink: &mut dyn #root::Sink) {
                use #root::lookup::*;
                // Each field's type answers for itself.
                #root::Slot::<Self>::NEW #no_drop;
                #sink.outline(&#root::Outline {
                    ty: #root::Type::identity::<Self>(),
                    shape: #shape,
                    parts: &[#({ #root::Slot::<#types>::NEW }.__known().ty()),*],
                    // SAFETY: a `Split` is given the address of a live value of its type.
                    split: |#address, #pass| match unsafe { #address.cast::<Self>().as_ref() } {
                        #(#splits)*
                        _ => 0,
                    },
                    example: #root::example::<Self>(),
                    layout: ::core::alloc::Layout::new::<Self>(),
                    host_methods: #host_methods,
                    private_fields: match #is_generic || #root::Slot::<Self>::NEW.__has_deref().holds() {
                        true => &[#(#private_fields),*],
                        false => &[],
                    },
                });
                #root::offer_standard_traits!(Self, #sink);
            }

            #[inline]
            fn example(
                #index: ::core::primitive::usize,
                #sink: &mut #root::Examples<'_>,
            ) -> ::core::option::Option<Self> {
                match #index {
                    #(#examples)*
                    _ => ::core::option::Option::None,
                }
            }
        }

        impl #parameters #root::Concrete for #self_type #bounds {}

        impl #parameters #root::DeviceType for #self_type #known {
            #[inline]
            fn mention_parts(#sink: &mut dyn #root::Sink) {
                #(#sink.mention(#root::Type::full::<#types>());)*
            }
        }
    }
}

fn shape(root: Root, data: &Data<'_>, siblings: &Siblings) -> TokenStream {
    let tag = match &data.tag {
        Some(tag) => {
            let name = tag.to_string();
            let tag = format_ident!("{}{}", name[..1].to_uppercase(), name[1..]);
            quote!(::core::option::Option::Some(#root::Primitive::#tag))
        }
        None => quote!(::core::option::Option::None),
    };
    let variants = data.variants.iter().map(|variant| {
        let (name, discriminant) = (variant.name.unraw().to_string(), &variant.discriminant);
        let fields = variant.fields.members().map(|member| member_name(&member));
        quote!(#root::Variant { name: #name, discriminant: #discriminant, fields: &[#(#fields),*] })
    });
    let is_specialized = data.input.attrs.iter().any(|it| it.path().is_ident("__specialized"));
    let [clone, default, partial_eq, partial_ord, ord] =
        ["Clone", "Default", "PartialEq", "PartialOrd", "Ord"].map(|name| siblings.has(name));
    let align = data.align;
    let is_generic = data.input.generics.type_params().next().is_some();
    let (copy_by_clone, default_variant) = (siblings.has_copy_by_clone(), default_variant(data));
    quote! {
        #root::Shape::Data {
            is_specialized: #is_specialized,
            tag: #tag,
            align: #align,
            variants: const { &[#(#variants),*] },
            derived: &#root::Derived {
                clone: #clone,
                clone_is_copy: #copy_by_clone && !#is_generic,
                copy: #root::Slot::<Self>::NEW.__is_copy().holds(),
                default: #default.then_some(#default_variant),
                partial_eq: #partial_eq,
                partial_ord: #partial_ord,
                ord: #ord,
            },
        }
    }
}

fn private_fields(root: Root, data: &Data<'_>) -> Vec<TokenStream> {
    let syn::Data::Struct(syn::DataStruct { fields, .. }) = &data.input.data else {
        return Vec::new();
    };
    let described = fields.iter().zip(fields.members()).filter_map(|(field, member)| {
        let levels_up = match &field.vis {
            Visibility::Public(_) => return None,
            Visibility::Restricted(it) if it.path.is_ident("super") => 1,
            Visibility::Restricted(it) if !it.path.is_ident("self") => usize::MAX,
            _ => 0,
        };
        let name = member_name(&member);
        Some(quote!(#root::PrivateField { name: #name, module: ::core::module_path!(), levels_up: #levels_up }))
    });
    described.collect()
}

fn default_variant(data: &Data<'_>) -> usize {
    let syn::Data::Enum(variants) = &data.input.data else { return 0 };
    let is_default = |it: &syn::Variant| it.attrs.iter().any(|it| it.path().is_ident("default"));
    variants.variants.iter().position(is_default).unwrap_or(0)
}
