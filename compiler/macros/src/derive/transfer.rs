//! Lets a type lie in a buffer and be passed by value, if it turns out to be plain data.

use super::data::{Data, Variant};
use crate::item;
use crate::names::{Root, hidden};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Result, WherePredicate, parse_quote};

pub fn expand(root: Root, data: &Data<'_>) -> Result<TokenStream> {
    let self_type = data.self_type();
    // With `for<>`, a bound that does not hold switches the `impl` off, and is no error.
    let fields = data.field_types().map(|ty| parse_quote!(for<'any> #ty: #root::PlainField));
    let whole: WherePredicate = parse_quote!(
        for<'any> #self_type: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync
            + 'static
    );
    let mut generics = data.generics_with(fields.chain([whole]));
    let (parameters, _, bounds) = generics.split_for_impl();

    let (tag, types) = (tag(data).into_iter(), data.field_types().collect::<Vec<_>>());
    let (verbatim, starts_as_zeros) = (verbatim(root, data), starts_as_zeros(root, data));
    let (store, load, align) = (store(data), load(data), data.align);
    let [bytes, cursor, host, bound] = ["bytes", "cursor", "host", "bound"].map(hidden);
    let canonical = data.variants.iter().map(|variant| {
        let (pattern, bindings) = (variant.pattern(), variant.bindings());
        quote!(#pattern => { #(#root::Transfer::canonicalize(#bindings);)* })
    });
    let canonicalize_stored = data.tag.is_none().then(|| {
        quote! {
            #[inline]
            fn canonicalize_stored(#bytes: &mut [::core::primitive::u8]) {
                let mut #cursor = #root::Writer::new(#bytes);
                #(#cursor.canonicalize::<#types>();)*
            }
        }
    });
    let transfer = quote! {
        // SAFETY: it is verbatim only if it is a struct that verbatim fields fill in order.
        unsafe impl #parameters #root::Transfer for #self_type #bounds {
            const LAYOUT: #root::Layout = #root::Layout::of_struct(&[
                #(<#tag as #root::Transfer>::LAYOUT,)* #(<#types as #root::Transfer>::LAYOUT),*
            ]).aligned_to(#align);
            const VERBATIM: ::core::primitive::bool = #verbatim;
            const HAS_FLOATS: ::core::primitive::bool =
                #(<#types as #root::Transfer>::HAS_FLOATS ||)* false;
            const STARTS_AS_ZEROS: ::core::primitive::bool = #starts_as_zeros;

            #[inline]
            fn store(&self, #bytes: &mut [::core::primitive::u8]) {
                let mut #cursor = #root::Writer::new(#bytes);
                #store
            }

            #[inline]
            fn load(#bytes: &[::core::primitive::u8]) -> Self {
                let mut #cursor = #root::Reader::new(#bytes);
                #load
            }

            #[inline]
            fn canonicalize(&mut self) {
                match self { #(#canonical)* }
            }

            #canonicalize_stored
        }

        impl #parameters #root::Plain for #self_type #bounds {}
    };

    generics.params.insert(0, parse_quote!('launch));
    let (parameters, _, bounds) = generics.split_for_impl();
    let by_value = quote! {
        // SAFETY: each unit gets a copy.
        unsafe impl #parameters #root::Argument<'launch> for #self_type #bounds {
            type Host = Self;
            type Bound = Self;

            #[host_only]
            fn bind(
                #host: Self,
                _: &mut dyn #root::Binder,
            ) -> ::core::result::Result<Self, #root::Mismatch> {
                ::core::result::Result::Ok(#host)
            }

            unsafe fn part(#bound: &Self, _: ::core::primitive::usize) -> Self {
                *#bound
            }
        }
    };
    let by_value = item::host_and_device(root, TokenStream::new(), by_value)?;
    Ok(quote!(#transfer #by_value))
}

fn verbatim(root: Root, data: &Data<'_>) -> TokenStream {
    let ([variant], None) = (data.variants.as_slice(), &data.tag) else { return quote!(false) };
    let (members, types) = (variant.members(), data.field_types().collect::<Vec<_>>());
    quote! {
        #(<#types as #root::Transfer>::VERBATIM &&)*
        <Self as #root::Transfer>::LAYOUT.is_filled_by(
            ::core::mem::size_of::<Self>(),
            &[#((::core::mem::offset_of!(Self, #members), ::core::mem::size_of::<#types>())),*],
        )
    }
}

fn tag(data: &Data<'_>) -> Option<TokenStream> {
    data.tag.as_ref().map(|tag| quote!(::core::primitive::#tag))
}

/// Some variant has the tag 0, and all its fields start as zeros.
fn starts_as_zeros(root: Root, data: &Data<'_>) -> TokenStream {
    let variants = data.variants.iter().map(|Variant { discriminant, fields, .. }| {
        let types = fields.iter().map(|field| &field.ty);
        quote!(#discriminant == 0 #(&& <#types as #root::Transfer>::STARTS_AS_ZEROS)*)
    });
    quote!(#(#variants)||*)
}

fn store(data: &Data<'_>) -> TokenStream {
    let cursor = hidden("cursor");
    let arms = data.variants.iter().enumerate().map(|(index, variant)| {
        let (pattern, bindings, value) =
            (variant.pattern(), variant.bindings(), &variant.discriminant);
        let (tag, skip) = (tag(data).into_iter(), skip_to(variant, &data.variants[..index]));
        quote!(#pattern => { #(#cursor.put(&(#value as #tag));)* #skip #(#cursor.put(#bindings);)* })
    });
    quote!(match self { #(#arms)* })
}

/// A tag that names no variant reads as the first, since any bytes must give a valid value.
fn load(data: &Data<'_>) -> TokenStream {
    let (cursor, found) = (hidden("cursor"), hidden("tag"));
    let read = |index: usize| {
        let variant = &data.variants[index];
        let (path, members) = (&variant.path, variant.members());
        let skip = skip_to(variant, &data.variants[..index]);
        quote!({ #skip #path { #(#members: #cursor.take()),* } })
    };
    let (first, Some(tag)) = (read(0), tag(data)) else { return read(0) };
    let values = data.variants.iter().skip(1).map(|variant| &variant.discriminant);
    let others = (1..data.variants.len()).map(read);
    quote! {
        match #cursor.take::<#tag>() {
            #(#found if #found == #values as #tag => #others)*
            _ => #first
        }
    }
}

/// Moves the cursor past the fields of earlier variants, if `variant` has any of its own.
fn skip_to(variant: &Variant<'_>, earlier: &[Variant<'_>]) -> TokenStream {
    let skipped = earlier.iter().filter(|_| !variant.fields.is_empty());
    let types = skipped.flat_map(|variant| variant.fields).map(|field| &field.ty);
    let cursor = hidden("cursor");
    quote!(#(#cursor.skip::<#types>();)*)
}
