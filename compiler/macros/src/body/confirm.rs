//! Code for the copy that compiles only if a name means what the attribute takes it to mean.

use super::facts::{Call, Catcher};
use super::{Part, Walker};
use crate::names::{self, hidden};
use crate::origin::{self, quote};
use crate::tokens::{Append, group};
use crate::{core_names, crate_index, decoys};
use isokern_syntax::SlotId;
use proc_macro2::{Delimiter, Literal, TokenStream};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;
use syn::{Ident, Macro, Result};

/// Outside blocks that hold items, a name has one meaning throughout a function, and one question
/// settles it.
#[derive(Default)]
pub struct Confirmations {
    macros: BTreeMap<String, TokenStream>,
    methods: Vec<MethodCall>,
    /// The methods and associated functions that may well lack their mark.
    doubted: Vec<Ident>,
    /// By what was asked, as text.
    answers: HashMap<String, SlotId>,
}

/// The counts of arguments of the decoys that `isokern-core` declares.
static COMMON: LazyLock<HashMap<&str, usize>> =
    LazyLock::new(|| core_names::common_methods().collect());

struct MethodCall {
    name: Ident,
    arguments: usize,
    receiver: Catcher,
    call: Call,
}

impl Walker<'_> {
    pub fn ask_once(&mut self, question: String, ask: impl FnOnce(&mut Self) -> SlotId) -> SlotId {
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
        arguments: usize,
        receiver: Catcher,
        call: Call,
    ) -> Option<TokenStream> {
        let method = MethodCall { name: name.clone(), arguments, receiver, call };
        if self.blocks_with_items > 0 {
            return Some(no_rivals(self.context.root, &[method]));
        }
        let methods = &mut self.confirmations.methods;
        if !methods.iter().any(|it| it.receiver == receiver && it.name == *name) {
            methods.push(method);
        }
        None
    }

    /// Prepares a clear error, in case this has no probe.
    pub fn doubt(&mut self, name: &Ident) {
        let text = name.to_string();
        let is_known = COMMON.contains_key(text.as_str())
            || core_names::CONSTRUCTORS.contains(&text.as_str())
            || crate_index::get().has_only_marked_methods(&text);
        if !is_known && !self.context.model && !self.confirmations.doubted.contains(name) {
            self.confirmations.doubted.push(name.clone());
        }
    }

    /// Statements for before the copy, where no variable can be taken for a macro, and for after.
    pub fn last_confirmations(&mut self) -> (TokenStream, TokenStream) {
        let Confirmations { macros, methods, doubted, .. } =
            std::mem::take(&mut self.confirmations);
        let advice = (!doubted.is_empty()).then(|| decoys::advise(&doubted));
        let labels = std::mem::take(&mut self.scope.label_confirmations);
        (
            macros.into_values().chain([labels]).chain(advice).collect(),
            no_rivals(self.context.root, &methods),
        )
    }
}

fn no_rivals(root: names::Root, methods: &[MethodCall]) -> TokenStream {
    let (common, mut others): (Vec<_>, Vec<_>) = methods
        .iter()
        .partition(|it| COMMON.get(it.name.to_string().as_str()) == Some(&it.arguments));
    let mut statements = TokenStream::new();
    if !common.is_empty() {
        statements.extend(try_decoys(&quote!(#root::decoys), &common));
    }
    // One trait has room for one count of arguments with each name.
    while !others.is_empty() {
        let mut declared: Vec<(Ident, usize)> = Vec::new();
        let fitting =
            others.extract_if(.., |it| match declared.iter().find(|(name, _)| *name == it.name) {
                Some(&(_, count)) => count == it.arguments,
                None => {
                    declared.push((it.name.clone(), it.arguments));
                    true
                }
            });
        let calls = try_decoys(&quote!(__decoys), &fitting.collect::<Vec<_>>());
        // Editors and lints must not take them for the author's.
        declared.iter_mut().for_each(|(name, _)| name.set_span(origin::span()));
        let items = decoys::declare(&declared, decoys::Reach::Parent);
        statements.extend(quote!({ mod __decoys { use #root::NoRival; #items } #calls }));
    }
    statements
}

fn try_decoys(decoys: &TokenStream, methods: &[&MethodCall]) -> TokenStream {
    let (mut earlier, mut whole, mut single) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    let unneeded = hidden("unneeded");
    for (index, MethodCall { name, arguments, receiver, call }) in methods.iter().enumerate() {
        origin::near(Some(name.span()), || {
            let tried = hidden(format_args!("tried{index}"));
            let ask = |to: &mut TokenStream, receivers: Range<usize>| {
                let mut calls = TokenStream::new();
                for receiver in receivers {
                    let mut position = Literal::usize_unsuffixed(receiver);
                    position.set_span(origin::span());
                    calls.add(&tried).sign(".").add(&position).sign(".").add(name);
                    calls.in_parentheses(|list| {
                        (0..*arguments).fold(list, |list, _| {
                            list.word("loop")
                                .add(&group(Delimiter::Brace, TokenStream::new()))
                                .sign(",")
                        })
                    });
                    calls.sign(",");
                }
                let tuple = group(Delimiter::Parenthesis, calls);
                to.word("__no_rivals").in_parentheses(|it| it.add(&tuple)).sign(";");
            };
            earlier.word("let").add(&tried).sign("=").word("__earlier");
            earlier
                .in_parentheses(|it| it.add(&unneeded).sign(",").add(receiver).sign(",").add(call));
            earlier.sign(";");
            ask(&mut whole, 0..3);
            ask(&mut single, 3..5);
        });
    }
    quote!({
        let #unneeded: &dyn #decoys::Unneeded;
        #earlier
        { use #decoys::whole::*; #whole }
        { use #decoys::single::*; #single }
    })
}
