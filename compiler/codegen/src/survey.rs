//! A glance at a kernel, which reads no syntax tree and no constant, and so is far quicker than
//! lowering.

use isokern_core::__private::{Atomic, Builtin, Fact, Function, KernelDescription};
use isokern_core::__private::{Method, Outline, Sink, Type};
use std::any::TypeId;
use std::collections::{HashMap, HashSet};

/// The size, in bytes, of the largest type that a kernel mentions.
pub fn largest_value(kernel: &KernelDescription) -> usize {
    Survey::of(kernel).largest
}

/// Whether only lowering can rule out that a kernel's functions call themselves, or that the order of
/// its atomics shows.
pub fn is_doubtful(kernel: &KernelDescription) -> bool {
    let Survey { mut calls, has_users_offers, atomics, results, .. } = Survey::of(kernel);
    let returns = |function: &TypeId| results.get(function) != Some(&TypeId::of::<()>());
    let is_of_one_kind = atomics.windows(2).all(|pair| pair[0].1 == pair[1].1);
    if !kernel.options.racy_atomics()
        && (!is_of_one_kind || atomics.iter().any(|it| returns(&it.0)))
    {
        return true;
    }
    // What is left without the functions that call no other, again and again, is a cycle.
    loop {
        let left: HashSet<_> = calls.keys().copied().collect();
        calls.retain(|_, callees| callees.iter().any(|callee| left.contains(callee)));
        if calls.len() == left.len() {
            return has_users_offers || !calls.is_empty();
        }
    }
}

#[derive(Default)]
struct Survey {
    pending: Vec<Function>,
    largest: usize,
    calls: HashMap<TypeId, Vec<TypeId>>,
    /// An operator or a method of `core` may call these from anywhere.
    has_users_offers: bool,
    atomics: Vec<(TypeId, Atomic)>,
    /// The type that each function returns.
    results: HashMap<TypeId, TypeId>,
    outlined: HashSet<TypeId>,
    explored: HashSet<TypeId>,
}

impl Survey {
    fn of(kernel: &KernelDescription) -> Self {
        let mut survey = Self { pending: vec![kernel.entry], ..Self::default() };
        survey.mention(kernel.bound);
        survey.mention(kernel.shared);
        while let Some(function) = survey.pending.pop() {
            if !survey.calls.contains_key(&function.id) {
                let (description, mut callees) = ((function.describe)(), Vec::new());
                if let Some(Builtin::Atomic(kind)) = description.builtin {
                    survey.atomics.push((function.id, kind));
                }
                (description.facts)(&mut |fact| {
                    if let Fact::Call { callee, .. } = fact {
                        callees.push(callee.id);
                    }
                    survey.learn(fact);
                });
                survey.calls.insert(function.id, callees);
            }
        }
        survey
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

impl Sink for Survey {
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
