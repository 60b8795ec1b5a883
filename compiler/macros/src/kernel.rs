//! `#[kernel]`, and the functions that `map!` and `device_fn!` are given.

use crate::grouping::ShowParentheses;
use crate::item::{self, Context};
use crate::names::{self, Root, hidden};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, FnArg, GenericParam, ItemFn, Result, Type, parse_quote};

/// The most fields that a tuple of arguments can have.
const MAX_ARGUMENTS: usize = 12;

pub fn expand(root: Root, options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options = Options::parse(root, options)?;
    let mut function: ItemFn = syn::parse2(item)?;
    ShowParentheses.visit_item_fn_mut(&mut function);
    let Parameters { unit, shared, arguments, labels, order } =
        Parameters::take(root, &mut function)?;

    let name = function.sig.ident.clone();
    let mut generics = function.sig.generics.clone();
    generics.params =
        generics.params.into_iter().filter(|p| !matches!(p, GenericParam::Lifetime(_))).collect();
    let types: Vec<_> = generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    let lasting = types.iter().map(|ty| -> syn::WherePredicate { parse_quote!(#ty: 'static) });
    generics.make_where_clause().predicates.extend(lasting);
    let (parameters, type_arguments, predicates) = generics.split_for_impl();
    let turbofish = type_arguments.as_turbofish();

    let (unit_name, memory, given) = (hidden("unit"), hidden("shared"), hidden("arguments"));
    let slice = hidden("slice");
    let passed = order.iter().map(|source| match *source {
        ParameterOrigin::Shared(_) if shared.len() == 1 => memory.to_token_stream(),
        ParameterOrigin::Shared(i) => {
            let i = syn::Index::from(i);
            quote!(&mut #memory.#i)
        }
        ParameterOrigin::Argument(i) => {
            let i = syn::Index::from(i);
            quote!(#given.#i)
        }
        ParameterOrigin::SharedSlice(_) => slice.to_token_stream(),
    });
    let mut call = quote!(#name #turbofish(#unit_name, #(#passed),*));
    for origin in &order {
        if let ParameterOrigin::SharedSlice(i) = *origin {
            let i = syn::Index::from(i);
            call = quote!(#given.#i.lend(#unit_name, |#slice| #call));
        }
    }
    let shared = match shared.as_slice() {
        [only] => only.to_token_stream(),
        several => quote!((#(#several,)*)),
    };
    let Options { mut flags, bounds, threads } = options;
    // A unit that may depend on a type parameter is left to the launch, which checks every kernel.
    if !threads && types.is_empty() {
        flags = quote!(#flags.without_threads::<#unit>());
    }
    let entries = native_entries(root);
    let implementation = item::kernel_impl(
        root,
        quote! {
            impl #parameters #root::Kernel for #name #type_arguments #predicates {
                type Unit = #unit;
                type Shared = #shared;
                type Args<'launch> = (#(#arguments,)*);

                const OPTIONS: #root::KernelOptions = #flags;
                const ARGUMENT_NAMES: &'static [&'static ::core::primitive::str] = &[#(#labels),*];

                #bounds
                #(#entries)*

                fn run(#unit_name: #unit, #memory: &mut #shared, #given: Self::Args<'_>) {
                    #call
                }
            }
        },
    )?;
    function.attrs.push(parse_quote!(#[allow(clippy::too_many_arguments)]));
    let function = item::kernel_function(&Context::new(root), function, &generics);
    Ok(quote!(#function #implementation))
}

/// The trait's own would show in a profile without the kernel's name.
fn native_entries(root: Root) -> [TokenStream; 3] {
    const AVX2: &str = "avx2,fma,bmi1,bmi2,lzcnt,popcnt";
    const AVX512: &str = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl";
    let sets: [(_, &[_]); 3] =
        [("on_baseline", &[]), ("on_avx2", &[AVX2]), ("on_avx512", &[AVX2, AVX512])];
    let [bound, units, count] = ["bound", "units", "count"].map(hidden);
    sets.map(|(name, features)| {
        let name = quote::format_ident!("{name}");
        quote! {
            #[host_only]
            #(#[cfg_attr(target_arch = "x86_64", target_feature(enable = #features))])*
            unsafe fn #name<__Loop: #root::NativeLoop>(
                #bound: *const (),
                #units: ::core::ops::Range<::core::primitive::usize>,
                #count: ::core::primitive::usize,
            ) {
                // SAFETY: the arguments are those of this kernel, and no other call has these units.
                unsafe { <__Loop as #root::NativeLoop>::run::<Self>(#bound, #units, #count) }
            }
        }
    })
}

pub fn map(function: TokenStream) -> Result<TokenStream> {
    let (root, path) = (Root::Facade, function_path(function)?);
    let probe = names::probe_path(&path);
    Ok(quote!(#root::Map::new(#path, #probe)))
}

pub fn described(function: TokenStream) -> Result<TokenStream> {
    let (root, path) = (Root::Facade, function_path(function)?);
    let probe = names::probe_path(&path);
    Ok(quote!(#root::Function::tied(#path, #probe)))
}

fn function_path(function: TokenStream) -> Result<syn::ExprPath> {
    let function: syn::Expr = syn::parse2(function)?;
    match names::bare(&function) {
        syn::Expr::Path(path) => Ok(path.clone()),
        _ => Err(Error::new_spanned(function, "expected the name of a `#[gpu_hd]` function")),
    }
}

struct Options {
    flags: TokenStream,
    bounds: TokenStream,
    threads: bool,
}

impl Options {
    fn parse(root: Root, options: TokenStream) -> Result<Self> {
        let (mut flags, mut bounds) = (quote!(#root::KernelOptions::new()), TokenStream::new());
        let mut threads = false;
        let parser = syn::meta::parser(|option| {
            if option.path.is_ident("block_size") {
                let size: syn::Expr = option.value()?.parse()?;
                bounds = quote! {
                    #[host_only]
                    fn bounds(_: &::core::primitive::str) -> #root::LaunchBounds {
                        #root::LaunchBounds::new(#size)
                    }
                };
            } else if option.path.is_ident("fast_math") {
                flags = quote!(#flags.with_fast_math());
            } else if option.path.is_ident("racy_atomics") {
                flags = quote!(#flags.with_racy_atomics());
            } else if option.path.is_ident("unsafe") {
                option.parse_nested_meta(|promise| {
                    if promise.path.is_ident("threads") {
                        flags = quote!((unsafe { #flags.with_threads() }));
                        threads = true;
                    } else if promise.path.is_ident("unchecked_indexing") {
                        flags = quote!((unsafe { #flags.with_unchecked_indexing() }));
                    } else {
                        return Err(promise.error("expected `threads` or `unchecked_indexing`"));
                    }
                    Ok(())
                })?;
            } else {
                return Err(option.error(
                    "expected `block_size = N`, `fast_math`, `racy_atomics`, `unsafe(threads)` or \
                     `unsafe(unchecked_indexing)`",
                ));
            }
            Ok(())
        });
        parser.parse2(options)?;
        Ok(Self { flags, bounds, threads })
    }
}

enum ParameterOrigin {
    Shared(usize),
    Argument(usize),
    /// Its length is that argument.
    SharedSlice(usize),
}

struct Parameters {
    unit: Type,
    shared: Vec<Type>,
    arguments: Vec<Type>,
    /// What errors call each argument.
    labels: Vec<String>,
    /// Where each parameter after the first comes from.
    order: Vec<ParameterOrigin>,
}

impl Parameters {
    /// Sorts the parameters, and removes `#[shared]` from them.
    fn take(root: Root, function: &mut ItemFn) -> Result<Self> {
        if let syn::ReturnType::Type(_, result) = &function.sig.output {
            let advice = "a kernel returns nothing; write its result through a `&mut` parameter";
            return Err(Error::new_spanned(result, advice));
        }
        let span = function.sig.paren_token.span.join();
        let mut inputs = function.sig.inputs.iter_mut().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(typed),
            FnArg::Receiver(_) => None,
        });
        let unit = inputs
            .next()
            .map(|first| (*first.ty).clone())
            .filter(|ty| matches!(names::bare_type(ty), Type::Path(_)))
            .filter(|ty| names::primitive(ty).is_none())
            .ok_or_else(|| {
                Error::new(span, "a kernel's first parameter is an `Item` or a `Block`")
            })?;

        let (mut shared, mut arguments, mut order) = (Vec::new(), Vec::new(), Vec::new());
        let mut labels = Vec::new();
        for input in inputs {
            let (mut ty, mut origin) =
                ((*input.ty).clone(), ParameterOrigin::Argument(arguments.len()));
            if input.attrs.extract_if(.., |it| it.path().is_ident("shared")).count() > 0 {
                let Type::Reference(reference) = names::bare_type(&input.ty) else {
                    return Err(Error::new_spanned(&input.ty, "shared memory is a `&mut T`"));
                };
                let Type::Slice(syn::TypeSlice { elem, .. }) = names::bare_type(&reference.elem)
                else {
                    order.push(ParameterOrigin::Shared(shared.len()));
                    shared.push((*reference.elem).clone());
                    continue;
                };
                if order.iter().any(|it| matches!(it, ParameterOrigin::SharedSlice(_))) {
                    let advice =
                        "a kernel has one slice of shared memory; cut it with `split_at_mut`";
                    return Err(Error::new_spanned(input, advice));
                }
                ty = parse_quote!(#root::SharedSlice<#elem>);
                origin = ParameterOrigin::SharedSlice(arguments.len());
            }
            if arguments.len() == MAX_ARGUMENTS {
                let advice = format!(
                    "a kernel takes at most {MAX_ARGUMENTS} arguments; put some in a struct with \
                     `#[derive(DeviceType, Arguments)]`"
                );
                return Err(Error::new_spanned(input, advice));
            }
            NameLifetimes.visit_type_mut(&mut ty);
            order.push(origin);
            arguments.push(ty);
            labels.push(match &*input.pat {
                syn::Pat::Ident(variable) => variable.ident.unraw().to_string(),
                _ => format!("arguments.{}", labels.len()),
            });
        }
        Ok(Self { unit, shared, arguments, labels, order })
    }
}

/// Makes every borrow in an argument last for the launch.
struct NameLifetimes;

impl VisitMut for NameLifetimes {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime = Some(parse_quote!('launch));
        self.visit_type_mut(&mut reference.elem);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = parse_quote!('launch);
    }

    /// isokern's own views are often written without their lifetime. rustc confirms the guess: a
    /// type that takes no lifetime refuses one, and `run` hands the result to the function, which
    /// keeps the type that its author wrote.
    fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
        visit_mut::visit_path_segment_mut(self, segment);
        if ["Atomics", "Column", "Scatter"].iter().any(|view| segment.ident == view)
            && let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments
            && !matches!(list.args.first(), Some(syn::GenericArgument::Lifetime(_)))
        {
            list.args.insert(0, parse_quote!('launch));
        }
    }
}
