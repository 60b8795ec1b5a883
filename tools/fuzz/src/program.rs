use crate::grammar::{Form, Kind};
use crate::state::Variable;
use std::collections::BTreeSet;
use std::fmt;

/// What marks an item for devices.
pub const MARK: &str = "#[gpu_hd] ";

/// What a program is, and so what is expected of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Genre {
    /// A function of one item, often with types, traits and constants of its own
    Function,
    /// The code of a block, with phases, shared memory, collectives and atomics
    Block,
    /// A function whose items lack one mark. It may be refused
    Unmarked,
    /// A function with a form that the attributes cannot settle. It may be refused
    Doubtful,
    /// Arithmetic that a compiler may turn into special instructions
    Idiom,
}

impl Genre {
    pub(crate) fn may_be_refused(self) -> bool {
        matches!(self, Self::Unmarked | Self::Doubtful)
    }
}

impl fmt::Display for Genre {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One module of a batch.
#[derive(Clone, Debug)]
pub struct Program {
    pub genre: Genre,
    pub items: Vec<String>,
    pub body: Node,
    /// Whether it uses nothing that Rust leaves open and the attributes pin.
    pub settled: bool,
}

impl Program {
    /// The items, and the function `program`, which runs the body on the variables.
    pub fn module(&self) -> String {
        let (mut used, mut written) = (BTreeSet::new(), BTreeSet::new());
        for piece in self.body.subtrees().into_iter().flat_map(|node| &node.pieces) {
            if let Piece::Read(variable) | Piece::Written(variable) = piece {
                used.insert(*variable);
            }
            if let Piece::Written(variable) = piece {
                written.insert(*variable);
            }
        }
        let loads: String = used.iter().map(|it| format!("mut {it}, ")).collect();
        let stores: String = written.iter().map(|it| format!("all.{it} = {it}; ")).collect();
        let of_block = match self.genre {
            Genre::Block => {
                ", block: Block, shared: &mut Tiles, out: &mut Tiles, totals: Totals<'_>"
            }
            _ => "",
        };
        format!(
            "use super::*;\n{}{MARK}#[inline(never)] pub(crate) fn program(all: &mut Variables{of_block}) {{\n\
             let Variables {{ {loads}.. }} = *all;{}\n{stores}}}\n",
            self.items.iter().map(|item| format!("{item}\n")).collect::<String>(),
            self.body,
        )
    }

    /// The module as plain Rust. It shows that the items are valid, and that no mark changes which
    /// method is called.
    pub fn twin(&self) -> Option<String> {
        let hidden = [MARK, "#[host_only] ", "#[derive(DeviceType)] ", ", DeviceType"];
        let plain = || hidden.iter().fold(self.module(), |text, mark| text.replace(mark, ""));
        (!self.items.is_empty()).then(plain)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = self.body.to_string();
        let lines = self.items.iter().map(String::as_str).chain(body.lines().map(str::trim));
        f.write_str(&Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n"))
    }
}

/// An expression or a statement.
///
/// Every name that it does not bind itself is one of the [`Variable`]s or of the program's items,
/// and every jump lands inside it. So it is well typed wherever its kind is wanted, which makes
/// shrinking simple.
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
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each statement starts a line, so that the lines of failed checks tell them apart.
        let (open, close) = match self.kind.form {
            Form::Statement | Form::Phase if !self.pieces.is_empty() => ("\n", ""),
            _ if self.pieces.len() <= 1 => ("", ""),
            _ => ("(", ")"),
        };
        f.write_str(open)?;
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => f.write_str(text)?,
                Piece::Read(variable) | Piece::Written(variable) => variable.fmt(f)?,
                Piece::Child(child) => child.fmt(f)?,
            }
        }
        f.write_str(close)
    }
}
