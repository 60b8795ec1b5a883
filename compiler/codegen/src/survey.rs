//! A glance at a kernel, which reads no syntax tree and no constant, and so is far quicker than
//! lowering.

use isokern_core::__private::{Atomic, Builtin, Fact, Function, KernelDescription};
use isokern_core::__private::{Method, Outline, Sink, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;

/// What can be told of a kernel without lowering it.
#[derive(Clone, Copy)]
pub struct Survey {
    /// The size, in bytes, of the largest type that it mentions.
    pub largest_value: usize,
    /// Whether only lowering can rule out that its functions call themselves, or that the order of
    /// its atomics shows.
    pub is_doubtful: bool,
}

impl Survey {
    pub(crate) fn of(kernel: &KernelDescription) -> Self {
        let walk = Walk::over(kernel);
        let may_race = !kernel.options.racy_atomics() && walk.may_show_order();
        Self {
            largest_value: walk.largest,
            is_doubtful: may_race || walk.has_users_offers || has_cycle(walk.calls),
        }
    }
}

fn has_cycle(mut calls: FxHashMap<TypeId, Vec<TypeId>>) -> bool {
    // What is left without the functions that call no other, again and again, is a cycle.
    loop {
        let left: FxHashSet<_> = calls.keys().copied().collect();
        calls.retain(|_, callees| callees.iter().any(|callee| left.contains(callee)));
        if calls.len() == left.len() {
            return !calls.is_empty();
        }
    }
}

#[derive(Default)]
struct Walk {
    pending: Vec<Function>,
    largest: usize,
    calls: FxHashMap<TypeId, Vec<TypeId>>,
    /// An operator or a method of `core` may call these from anywhere.
    has_users_offers: bool,
    atomics: Vec<(TypeId, Atomic)>,
    /// The type that each function returns.
    results: FxHashMap<TypeId, TypeId>,
    outlined: FxHashSet<TypeId>,
    explored: FxHashSet<TypeId>,
}

impl Walk {
    fn over(kernel: &KernelDescription) -> Self {
        let mut walk = Self { pending: vec![kernel.entry], ..Self::default() };
        walk.mention(kernel.bound);
        walk.mention(kernel.shared);
        while let Some(function) = walk.pending.pop() {
            if !walk.calls.contains_key(&function.id) {
                let (description, mut callees) = ((function.describe)(), Vec::new());
                if let Some(Builtin::Atomic(kind)) = description.builtin {
                    walk.atomics.push((function.id, kind));
                }
                (description.facts)(&mut |fact| {
                    if let Fact::Call { callee, .. } = fact {
                        callees.push(callee.id);
                    }
                    walk.learn(fact);
                });
                walk.calls.insert(function.id, callees);
            }
        }
        walk
    }

    fn may_show_order(&self) -> bool {
        let returns = |function| self.results.get(function) != Some(&TypeId::of::<()>());
        self.atomics.iter().any(|(function, kind)| *kind != self.atomics[0].1 || returns(function))
    }

    fn learn(&mut self, fact: Fact) {
        match fact {
            Fact::Type(ty) | Fact::Constant { ty, .. } | Fact::Variant { ty, .. } => {
                self.mention(ty)
            }
            Fact::Call { callee, result, .. } => {
                self.pending.push(callee);
                self.results.insert(callee.id, result.id);
                self.mention(result);
            }
            Fact::Answer(_) | Fact::Variable => {}
            Fact::Offers(offer) => offer.into_iter().for_each(|offer| offer(self)),
        }
    }
}

impl Sink for Walk {
    fn mention(&mut self, ty: Type) {
        if let Some(outline) = ty.outline.filter(|_| self.outlined.insert(ty.id)) {
            outline(self);
        }
        if let Some(parts) = ty.parts.filter(|_| self.explored.insert(ty.id)) {
            parts(self);
        }
    }

    fn outline(&mut self, outline: &Outline<'_>) {
        self.largest = self.largest.max(outline.layout.size());
        outline.parts.iter().for_each(|&part| self.mention(part));
    }

    fn offer(&mut self, Method { function, .. }: Method) {
        self.has_users_offers |=
            (function.describe)().module.split("::").next() != Some("isokern_core");
        self.pending.push(function);
    }
}
