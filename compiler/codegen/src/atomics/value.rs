use crate::ir::Sharers;
use std::collections::BTreeSet;

/// Beyond this many, a value counts as any number.
const MAX_NUMBERS: usize = 16;

/// A function, as one chain of calls reaches it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FrameId(pub usize);

/// All that a value can ever be. The default is nothing at all.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Value {
    /// Those of a struct or an array hold for all its parts too.
    pub facts: BTreeSet<Fact>,
    /// The fields of a struct. The elements of an array count as one.
    pub parts: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    /// Any number, or a pointer to memory that holds no view and is not followed.
    Anything,
    /// A scalar's bits. As a pointer it is null, and is never followed.
    Number(u64),
    /// A pointer to a part of a local.
    Local(Address),
    Cell(Cell),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub frame: FrameId,
    pub local: usize,
    pub path: Vec<usize>,
}

/// Where a pointer into a view of atomics points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    /// Stands for the expression that made the view, in its frame.
    pub view: usize,
    pub sharers: Sharers,
    /// `None` if it may be any.
    pub index: Option<u64>,
}

impl Value {
    pub fn of(facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { facts: facts.into_iter().collect(), parts: Vec::new() }
    }

    pub fn anything() -> Self {
        Self::of([Fact::Anything])
    }

    /// Lets it be whatever `other` can be too, and tells whether that is news.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut is_news = false;
        for fact in &other.facts {
            let numbers = || self.facts.iter().filter(|it| matches!(it, Fact::Number(_))).count();
            let is_too_many = matches!(fact, Fact::Number(_))
                && !self.facts.contains(fact)
                && numbers() == MAX_NUMBERS;
            is_news |= self.facts.insert(if is_too_many { Fact::Anything } else { fact.clone() });
        }
        for (index, part) in other.parts.iter().enumerate() {
            is_news |= self.part_mut(index).join(part);
        }
        is_news
    }

    pub fn at(&self, path: &[usize]) -> Self {
        let Some((&first, rest)) = path.split_first() else { return self.clone() };
        let mut part = self.parts.get(first).map(|part| part.at(rest)).unwrap_or_default();
        part.facts.extend(self.facts.iter().cloned());
        part
    }

    pub fn part_mut(&mut self, index: usize) -> &mut Self {
        if self.parts.len() <= index {
            self.parts.resize_with(index + 1, Self::default);
        }
        &mut self.parts[index]
    }

    /// What a scalar can be, with `None` for any number.
    pub fn numbers(&self) -> impl Iterator<Item = Option<u64>> {
        self.facts.iter().map(|fact| if let Fact::Number(it) = fact { Some(*it) } else { None })
    }

    /// Adds the locals that it or its parts point to.
    pub fn collect_addresses(&self, found: &mut Vec<Address>) {
        found.extend(self.facts.iter().filter_map(|fact| match fact {
            Fact::Local(address) => Some(address.clone()),
            Fact::Anything | Fact::Number(_) | Fact::Cell(_) => None,
        }));
        self.parts.iter().for_each(|part| part.collect_addresses(found));
    }
}
