use super::Spaces;
use std::ops::{Index, IndexMut};

/// Stands for the space of one pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variable(usize);

/// What is known of pointers that must have one type.
#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    pub spaces: Spaces,
    /// Whether anything is stored through one of them.
    pub written: bool,
}

/// A union-find forest of variables.
#[derive(Default)]
pub(super) struct Classes(Vec<Node>);

struct Node {
    parent: Variable,
    size: usize,
    class: Class,
}

impl Classes {
    pub fn add(&mut self, class: Class) -> Variable {
        let variable = Variable(self.0.len());
        self.0.push(Node { parent: variable, size: 1, class });
        variable
    }

    pub fn leader(&self, mut variable: Variable) -> Variable {
        while self.0[variable.0].parent != variable {
            variable = self.0[variable.0].parent;
        }
        variable
    }

    pub fn unify(&mut self, left: &[Variable], right: &[Variable]) {
        assert_eq!(left.len(), right.len(), "both sides have one type");
        for (&left, &right) in left.iter().zip(right) {
            let mut leaders = [left, right].map(|variable| self.leader(variable));
            leaders.sort_by_key(|leader| self.0[leader.0].size);
            let [small, large] = leaders;
            if small != large {
                let Node { size, class, .. } = self.0[small.0];
                self.0[small.0].parent = large;
                let merged = &mut self.0[large.0];
                merged.size += size;
                merged.class.spaces |= class.spaces;
                merged.class.written |= class.written;
            }
        }
    }
}

impl Index<Variable> for Classes {
    type Output = Class;

    fn index(&self, variable: Variable) -> &Class {
        &self.0[self.leader(variable).0].class
    }
}

impl IndexMut<Variable> for Classes {
    fn index_mut(&mut self, variable: Variable) -> &mut Class {
        let leader = self.leader(variable);
        &mut self.0[leader.0].class
    }
}
