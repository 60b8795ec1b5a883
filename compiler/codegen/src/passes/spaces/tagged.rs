//! Pointers whose space is only known at run time.

use super::Spaces;
use crate::ir::{BinaryOp, Expr, Field, Scalar, Space, Statement, Type, TypeId, Types};

/// What holds if a pointer turns out to point into one space.
pub(super) struct Case<T> {
    pub space: Space,
    pub test: Expr,
    pub value: T,
}

impl<T> Case<T> {
    pub fn only(space: Space, value: T) -> Self {
        Self { space, test: Expr::TRUE, value }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Case<U> {
        Case { space: self.space, test: self.test, value: change(self.value) }
    }
}

/// A plain pointer for one space, or else a tag and a pointer for each.
pub(super) fn pointer_type(types: &mut Types, spaces: Spaces, pointee: TypeId) -> TypeId {
    let targets = spaces.targets();
    if let [space] = targets[..] {
        return types.intern(Type::PointerInto(space, pointee));
    }
    let mut fields = vec![Field::new("space".into(), types.intern(Type::Scalar(Scalar::U8)))];
    for space in targets {
        let ty = types.intern(Type::PointerInto(space, pointee));
        fields.push(Field::new(format!("in {space:?}"), ty));
    }
    types.intern(Type::Struct { name: "AnyPointer".into(), fields })
}

fn tag(space: Space) -> Expr {
    Expr::Literal(Scalar::U8, space as u64)
}

/// The plain pointers that a pointer may be.
pub(super) fn split(types: &Types, spaces: Spaces, pointer: Expr) -> Vec<Case<Expr>> {
    let targets = spaces.targets();
    if let [space] = targets[..] {
        return vec![Case::only(space, pointer)];
    }
    let case = |(space, field)| Case {
        space,
        test: Expr::binary(BinaryOp::Equal, pointer.project(0, types), tag(space)),
        value: pointer.project(field, types),
    };
    targets.into_iter().zip(1..).map(case).collect()
}

/// The inverse of [`split`]. The cases need not cover all of `spaces`.
pub(super) fn join(
    types: &mut Types,
    spaces: Spaces,
    pointee: TypeId,
    cases: Vec<Case<Expr>>,
) -> Expr {
    let targets = spaces.targets();
    if let [space] = targets[..] {
        // Only a null pointer has no case for the one space.
        let case = cases.into_iter().find(|case| case.space == space);
        return case.map_or(Expr::Zero(pointer_type(types, spaces, pointee)), |case| case.value);
    }
    let tags =
        cases.iter().map(|case| Case { value: tag(case.space), test: case.test.clone(), ..*case });
    let mut fields = vec![choose(tags.collect())];
    for space in targets {
        let null = Expr::Zero(types.intern(Type::PointerInto(space, pointee)));
        fields.push(match cases.iter().find(|case| case.space == space) {
            Some(case) => Expr::select(case.test.clone(), case.value.clone(), null),
            None => null,
        });
    }
    Expr::Compose(pointer_type(types, spaces, pointee), fields)
}

/// The value of the case that holds.
pub(super) fn choose(mut cases: Vec<Case<Expr>>) -> Expr {
    let last = cases.pop().expect("a pointer has a space").value;
    cases.into_iter().rfold(last, |rest, case| Expr::select(case.test, case.value, rest))
}

/// Runs the statement of the case that holds.
pub(super) fn dispatch(mut cases: Vec<Case<Statement>>) -> Vec<Statement> {
    let last = cases.pop().map(|case| case.value).into_iter().collect();
    cases.into_iter().rfold(last, |otherwise, case| {
        vec![Statement::If { condition: case.test, then: vec![case.value], otherwise }]
    })
}
