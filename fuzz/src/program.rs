use crate::grammar::{Form, Kind};
use crate::state::Variable;
use std::collections::BTreeSet;
use std::fmt;

/// An expression or a statement.
///
/// Every name that it does not bind itself is one of the [`Variable`]s, and every jump lands
/// inside it. So it is well typed wherever its kind is wanted, which makes shrinking simple.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Read(Variable),
    /// A variable that may be assigned to, or shadowed.
    Written(Variable),
    Child(Node),
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = (usize, &Self)> {
        self.pieces.iter().enumerate().filter_map(|(index, piece)| match piece {
            Piece::Child(child) => Some((index, child)),
            _ => None,
        })
    }

    /// Itself and all below it.
    pub fn subtrees(&self) -> Vec<&Self> {
        let below = self.children().flat_map(|(_, child)| child.subtrees());
        std::iter::once(self).chain(below).collect()
    }

    /// The function that runs this statement on the variables. It is one line long.
    pub fn function(&self, name: &str) -> String {
        let (mut used, mut written) = (BTreeSet::new(), BTreeSet::new());
        for piece in self.subtrees().into_iter().flat_map(|node| &node.pieces) {
            if let Piece::Read(variable) | Piece::Written(variable) = piece {
                used.insert(*variable);
            }
            if let Piece::Written(variable) = piece {
                written.insert(*variable);
            }
        }
        let loads: String = used.iter().map(|it| format!("mut {it}, ")).collect();
        let stores: String = written.iter().map(|it| format!(" all.{it} = {it};")).collect();
        format!(
            "fn {name}(all: &mut Variables) {{ let Variables {{ {loads}.. }} = *all; {self}{stores} }}"
        )
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare = self.kind.form == Form::Statement || self.pieces.len() == 1;
        f.write_str(if bare { "" } else { "(" })?;
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => f.write_str(text)?,
                Piece::Read(variable) | Piece::Written(variable) => variable.fmt(f)?,
                Piece::Child(child) => child.fmt(f)?,
            }
        }
        f.write_str(if bare { "" } else { ")" })
    }
}
