//! Types that device code cannot use, with what to write instead.

use crate::core_names::HEAP_TYPES;
use crate::crate_index;
use syn::visit::{self, Visit};
use syn::{Error, Result, Type};

/// Runs `visit`, and gives the first type that it meets which a device cannot have.
pub fn refuse_types(visit: impl FnOnce(&mut Refuser)) -> Result<()> {
    let mut refuser = Refuser(None);
    visit(&mut refuser);
    refuser.0.map_or(Ok(()), Err)
}

pub struct Refuser(Option<Error>);

impl Refuser {
    fn refuse(&mut self, tokens: impl quote::ToTokens, advice: &str) {
        self.0.get_or_insert_with(|| Error::new_spanned(tokens, advice));
    }
}

impl Visit<'_> for Refuser {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::TraitObject(_) => self.refuse(
                ty,
                "device code cannot use `dyn`; take `impl Trait` or a generic parameter, or use an enum",
            ),
            // Only `stand_ins` writes one with an ABI like this.
            Type::FnPtr(syn::TypeFnPtr { abi: Some(syn::Abi { name: Some(abi), .. }), .. })
                if abi.value() == "Rust" => {}
            Type::FnPtr(_) => self.refuse(
                ty,
                "device code cannot use function pointers; take `impl Fn(…)`, or match on an enum",
            ),
            Type::Ptr(_) => {
                self.refuse(ty, "device code cannot use raw pointers; use a reference or a slice");
            }
            _ => visit::visit_type(self, ty),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A marker holds no value of its type.
        if crate::names::last(path) == "PhantomData" {
            return;
        }
        // Further in, as in `Shape::Box`, such a name is the user's own.
        let in_std = ["std", "alloc", "core"].iter().any(|name| path.segments[0].ident == name);
        for segment in path.segments.iter().take(if in_std { usize::MAX } else { 1 }) {
            let name = segment.ident.to_string();
            let generic = !segment.arguments.is_none();
            let member = path.segments.len() > 1;
            match name.as_str() {
                _ if HEAP_TYPES.contains(&name.as_str())
                    && (generic || member || name == "String")
                    && (in_std || !crate_index::get().is_defined_beside(&segment.ident)) =>
                {
                    let advice = format!(
                        "device code has no heap, so it cannot use `{name}`; use an array, or a \
                         slice of a buffer"
                    );
                    self.refuse(&segment.ident, &advice);
                }
                "u128" | "i128" => {
                    self.refuse(&segment.ident, "device code has integers of up to 64 bits");
                }
                "char" => {
                    self.refuse(&segment.ident, "device code has no `char`; use `u8` or `u32`")
                }
                _ => {}
            }
        }
        visit::visit_path(self, path);
    }

    /// An array's length, like any constant, is the host's to evaluate.
    fn visit_expr(&mut self, _: &syn::Expr) {}

    fn visit_attribute(&mut self, _: &syn::Attribute) {}
}

/// Checks what the walk over a function's body does not look at.
pub fn refuse_in_function(signature: &syn::Signature, body: &syn::Block) -> Result<()> {
    if let Some(token) = signature.asyncness {
        return Err(Error::new(token.span, "device code cannot be `async`"));
    }
    refuse_types(|refuser| {
        signature.inputs.iter().for_each(|input| refuser.visit_fn_arg(input));
        refuser.visit_return_type(&signature.output);
        Conditions(refuser).visit_block(body);
    })
}

struct Conditions<'a>(&'a mut Refuser);

impl Visit<'_> for Conditions<'_> {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let is_cfg = |token: proc_macro2::TokenTree| token.to_string() == "cfg";
        let holds_cfg = matches!(&attribute.meta, syn::Meta::List(list)
            if list.path.is_ident("cfg_attr") && list.tokens.clone().into_iter().any(is_cfg));
        if attribute.path().is_ident("cfg") || holds_cfg {
            let advice = "`#[gpu_hd]` cannot see what `#[cfg]` keeps; write `if cfg!(…)`, or put \
                          `#[cfg]` on a whole function";
            self.0.refuse(attribute, advice);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
