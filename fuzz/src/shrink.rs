//! The programs that are one step simpler than a given one.

use crate::grammar::{Form, Kind};
use crate::program::{Node, Piece};
use crate::state::Variable;

/// The shortest first.
pub fn candidates(program: &Node) -> Vec<Node> {
    let alone = program.subtrees().into_iter().filter_map(assigned);
    let length = program.to_string().len();
    let mut candidates: Vec<_> = alone
        .chain(reductions(program))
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
    let nothing = (kind.form == Form::Statement).then(|| Node { kind, pieces: Vec::new() });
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
        Form::Option | Form::Pair | Form::Shape | Form::Items | Form::Statement => Vec::new(),
    }
}
