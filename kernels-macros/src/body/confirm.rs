//! Code for the copy that compiles only if a name means what the attribute takes it to mean.

use super::facts::{Call, Catcher};
use super::{Part, Walker};
use crate::names::{self, hidden};
use crate::origin::{self, quote};
use crate::{core_names, decoys};
use isokern_syntax::Slot;
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;
use syn::{Ident, Macro, Result};

/// Outside blocks that hold items, a name has one meaning throughout a function, and one question
/// settles it.
#[derive(Default)]
pub struct Confirmations {
    macros: BTreeMap<String, TokenStream>,
    methods: Vec<MethodCall>,
    /// By what was asked, as text.
    answers: HashMap<String, Slot>,
}

struct MethodCall {
    name: Ident,
    receiver: Catcher,
    call: Call,
}

impl Walker<'_> {
    pub fn ask_once(&mut self, question: String, ask: impl FnOnce(&mut Self) -> Slot) -> Slot {
        if self.blocks_with_items > 0 {
            return ask(self);
        }
        let known = self.confirmations.answers.get(&question).copied();
        let slot = known.unwrap_or_else(|| ask(self));
        self.confirmations.answers.insert(question, slot);
        slot
    }

    /// rustc lets no macro from a glob hide another one further out.
    pub fn confirmed_macro_call(&mut self, call: &Macro) -> Result<Part> {
        let part = self.macro_call(call)?;
        let (root, path) = (self.context.root, &call.path);
        let name = &path.segments[path.segments.len() - 1].ident;
        let import = (path.get_ident().is_none()).then(|| quote!(use #path;));
        let confirmation = match name.to_string().as_str() {
            // Those of `core` and `std` differ, but all that matters is that it does not return.
            "panic" => quote!(let _ = || -> ! { #path!("") };),
            // An import of it would clash with the attribute.
            "cfg" if import.is_none() => quote!({ use #root::macros::*; #name!(all()); }),
            "cfg" => TokenStream::new(),
            _ => quote!({ #import { use #root::macros::*; use #name as _; } }),
        };
        if self.blocks_with_items > 0 {
            let copy = &part.copy;
            return Ok(Part { copy: quote!(({ #confirmation #copy })).into(), ..part });
        }
        if !self.context.model {
            self.confirmations.macros.insert(quote!(#path).to_string(), confirmation);
        }
        Ok(part)
    }

    /// Confirms that the method is not hidden by an unmarked one, here or at the end of the copy.
    pub fn confirm_method(
        &mut self,
        name: &Ident,
        receiver: Catcher,
        call: Call,
    ) -> Option<TokenStream> {
        let method = MethodCall { name: name.clone(), receiver, call };
        if self.blocks_with_items > 0 {
            return Some(no_rivals(self.context.root, &[method]));
        }
        let methods = &mut self.confirmations.methods;
        if !methods.iter().any(|it| it.receiver == receiver && it.name == *name) {
            methods.push(method);
        }
        None
    }

    /// Statements for before the copy, where no variable can be taken for a macro, and for after.
    pub fn last_confirmations(&mut self) -> (TokenStream, TokenStream) {
        let Confirmations { macros, methods, .. } = std::mem::take(&mut self.confirmations);
        (macros.into_values().collect(), no_rivals(self.context.root, &methods))
    }
}

fn no_rivals(root: names::Root, methods: &[MethodCall]) -> TokenStream {
    static COMMON: LazyLock<HashSet<&str>> =
        LazyLock::new(|| core_names::common_methods().collect());
    let (common, own): (Vec<_>, Vec<_>) =
        methods.iter().partition(|it| COMMON.contains(it.name.to_string().as_str()));
    let mut statements = TokenStream::new();
    if !common.is_empty() {
        statements.extend(try_decoys(&quote!(#root::decoys), &common));
    }
    if !own.is_empty() {
        let mut names: Vec<_> = own.iter().map(|it| it.name.to_string()).collect();
        names.sort();
        names.dedup();
        let names = names.iter().map(|name| match name.strip_prefix("r#") {
            Some(raw) => Ident::new_raw(raw, origin::span()),
            None => Ident::new(name, origin::span()),
        });
        let (items, calls) =
            (decoys::declare(&names.collect::<Vec<_>>()), try_decoys(&quote!(__decoys), &own));
        statements.extend(quote!({ mod __decoys { use #root::NoRival; #items } #calls }));
    }
    statements
}

fn try_decoys(decoys: &TokenStream, methods: &[&MethodCall]) -> TokenStream {
    let (mut earlier, mut whole, mut single) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    let unneeded = hidden("unneeded");
    for (index, MethodCall { name, receiver, call }) in methods.iter().enumerate() {
        origin::near(Some(name.span()), || {
            let [a, b, c, d, e] =
                ["a", "b", "c", "d", "e"].map(|it| hidden(format_args!("{it}{index}")));
            earlier
                .extend(quote!(let (#a, #b, #c, #d, #e) = __earlier(#unneeded, #receiver, #call);));
            whole.extend(quote!(__no_rivals((#a.#name(), #b.#name(), #c.#name()));));
            single.extend(quote!(__no_rivals((#d.#name(), #e.#name()));));
        });
    }
    quote!({
        let #unneeded: &dyn #decoys::Unneeded;
        #earlier
        { use #decoys::whole::*; #whole }
        { use #decoys::single::*; #single }
    })
}
