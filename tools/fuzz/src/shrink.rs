//! The programs that are one step simpler than a given one.

use crate::grammar::{Form, Kind};
use crate::program::{Node, Piece, Program};
use crate::state::Variable;

/// The shortest first.
pub fn candidates(program: &Program) -> Vec<Program> {
    let alone = program.body.subtrees().into_iter().filter_map(assigned);
    let bodies = alone.chain(reductions(&program.body));
    // An item that is still needed makes a candidate that rustc refuses.
    let fewer_items = (0..program.items.len()).map(|index| {
        let mut simpler = program.clone();
        simpler.items.remove(index);
        simpler
    });
    let length = program.to_string().len();
    let mut candidates: Vec<_> = bodies
        .map(|body| Program { body, ..program.clone() })
        .chain(fewer_items)
        .map(|candidate| (candidate.to_string(), candidate))
        .filter(|(text, _)| text.len() < length)
        .collect();
    candidates.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    candidates.dedup_by(|(a, _), (b, _)| a == b);
    candidates.into_iter().map(|(_, candidate)| candidate).collect()
}

/// A statement that does nothing but store an expression.
fn assigned(value: &Node) -> Option<Node> {
    let target = Piece::Written(*variables(value.kind).first()?);
    let text = |text: &str| Piece::Text(text.into());
    let pieces = vec![target, text(" = "), Piece::Child(value.clone()), text(";")];
    Some(Node { kind: Kind { form: Form::Statement, ..value.kind }, pieces })
}

/// `node` with one part replaced by a variable, by nothing, or by a part of that part.
fn reductions(node: &Node) -> Vec<Node> {
    let kind = node.kind;
    let parts = node.subtrees().into_iter().skip(1).filter(|part| part.kind.fits(kind)).cloned();
    let reads = variables(kind).into_iter().map(|it| Node { kind, pieces: vec![Piece::Read(it)] });
    let nothing = Kind { form: Form::Statement, ..kind }
        .fits(kind)
        .then(|| Node { kind, pieces: Vec::new() });
    let deeper = node.children().flat_map(|(index, child)| {
        reductions(child).into_iter().map(move |simpler| {
            let mut changed = node.clone();
            changed.pieces[index] = Piece::Child(simpler);
            changed
        })
    });
    parts.chain(reads).chain(nothing).chain(deeper).collect()
}

fn variables(Kind { form, scalar }: Kind) -> Vec<Variable> {
    match form {
        Form::Scalar => vec![Variable::First(scalar), Variable::Second(scalar)],
        Form::List => vec![Variable::List(scalar)],
        _ => Vec::new(),
    }
}
