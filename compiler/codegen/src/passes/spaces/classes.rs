use super::Spaces;
use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};

/// Stands for the space of one pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variable(usize);

/// What is known of pointers that must have one type.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Class {
    pub spaces: Spaces,
    /// Whether anything is stored through one of them.
    pub written: bool,
}

/// A union-find forest of variables, and the copies that lead from one class to another.
#[derive(Clone, Default)]
pub(super) struct Classes {
    nodes: Vec<Node>,
    copies: Vec<(Variable, Variable)>,
}

#[derive(Clone)]
struct Node {
    parent: Variable,
    size: usize,
    class: Class,
}

impl Classes {
    pub fn add(&mut self, class: Class) -> Variable {
        let variable = Variable(self.nodes.len());
        self.nodes.push(Node { parent: variable, size: 1, class });
        variable
    }

    pub fn copy(&mut self, from: Variable, to: Variable) {
        self.copies.push((from, to));
    }

    /// Lets each copy point wherever its source does, and counts a store through it as one through
    /// its source.
    pub fn settle(&mut self) {
        let mut is_changing = true;
        while is_changing {
            is_changing = false;
            for index in (0..self.copies.len()).chain((0..self.copies.len()).rev()) {
                let (from, to) = self.copies[index];
                let (source, copy) = (self[from], self[to]);
                self[to].spaces |= source.spaces;
                self[from].written |= copy.written;
                is_changing |= (self[from], self[to]) != (source, copy);
            }
        }
    }

    /// The pairs of these variables, by position, of which copies lead from the first to the second.
    pub fn paths(&self, variables: &[Variable]) -> Vec<(usize, usize)> {
        let mut next = HashMap::<_, Vec<_>>::new();
        for &(from, to) in &self.copies {
            next.entry(self.leader(from)).or_default().push(self.leader(to));
        }
        let mut paths = Vec::new();
        for (start, &variable) in variables.iter().enumerate() {
            let (mut reached, mut pending) = (HashSet::new(), vec![self.leader(variable)]);
            while let Some(class) = pending.pop() {
                pending.extend(
                    next.get(&class).into_iter().flatten().filter(|&&to| reached.insert(to)),
                );
            }
            let ends =
                variables.iter().enumerate().filter(|&(_, &v)| reached.contains(&self.leader(v)));
            paths.extend(ends.map(|(end, _)| (start, end)));
        }
        paths
    }

    pub fn leader(&self, mut variable: Variable) -> Variable {
        while self.nodes[variable.0].parent != variable {
            variable = self.nodes[variable.0].parent;
        }
        variable
    }

    pub fn unify(&mut self, left: &[Variable], right: &[Variable]) {
        assert_eq!(left.len(), right.len(), "both sides have one type");
        for (&left, &right) in left.iter().zip(right) {
            let mut leaders = [left, right].map(|variable| self.leader(variable));
            leaders.sort_by_key(|leader| self.nodes[leader.0].size);
            let [small, large] = leaders;
            if small != large {
                let Node { size, class, .. } = self.nodes[small.0];
                self.nodes[small.0].parent = large;
                let merged = &mut self.nodes[large.0];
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
        &self.nodes[self.leader(variable).0].class
    }
}

impl IndexMut<Variable> for Classes {
    fn index_mut(&mut self, variable: Variable) -> &mut Class {
        let leader = self.leader(variable);
        &mut self.nodes[leader.0].class
    }
}
