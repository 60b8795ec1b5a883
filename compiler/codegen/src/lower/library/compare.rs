//! `PartialEq`, `PartialOrd` and `Ord`: by a marked `impl`, or else part by part.

use crate::ir::{Expr, Label, Scalar};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Data, Kind, Ty};
use crate::lower::value::{TypedPlace, Value, both, either, equal, less, lesser};
use isokern_core::__private::{Primitive, RangeKind};
use isokern_syntax::BinaryOp;
use std::rc::Rc;

/// The tags of `Ordering`, and one more for values that have no order.
const LESS: Expr = Expr::Literal(Scalar::I8, 0xFF);
const EQUAL: Expr = Expr::Literal(Scalar::I8, 0);
const GREATER: Expr = Expr::Literal(Scalar::I8, 1);
const UNORDERED: Expr = Expr::Literal(Scalar::I8, 2);

/// Where a comparison puts its verdict, and what it leaves as soon as that is not `EQUAL`.
struct Verdict {
    place: TypedPlace,
    decided: Label,
    total: bool,
}

impl Frame<'_> {
    pub fn compare(&mut self, op: BinaryOp, left: &TypedPlace, right: &TypedPlace) -> Flow<Expr> {
        if let (Some(a), Some(b)) = (left.ty.as_primitive(), right.ty.as_primitive()) {
            return Ok(self.arithmetic(op, (a, left.expr()), (b, right.expr())).expr);
        }
        if let Some(holds) = self.by_impl(&op.method_name(), left, right)? {
            return Ok(holds.expr);
        }
        let required = if matches!(op, BinaryOp::Eq | BinaryOp::Ne) { "eq" } else { "partial_cmp" };
        if !self.has_impl(required, left, right)?
            && let Some((left, right)) = self.referents(left, right)
        {
            return self.compare(op, &left, &right);
        }
        let is_tuple = |ty: &Ty| ty.as_data().is_some_and(|data| data.kind == Kind::Tuple);
        match op {
            _ if is_tuple(&left.ty) && is_tuple(&right.ty) && !is_plain(&left.ty) => {
                return self.compare_tuples(op, left, right);
            }
            BinaryOp::Eq => return self.equal_parts(left, right),
            BinaryOp::Ne => return Ok(self.compare(BinaryOp::Eq, left, right)?.inverted()),
            _ => {}
        }
        let verdict = self.verdict(left, right, false)?;
        Ok(Self::satisfies(op, verdict))
    }

    /// A tuple passes `==` and `!=` on to each field, and the other operators to its last.
    fn compare_tuples(
        &mut self,
        op: BinaryOp,
        left: &TypedPlace,
        right: &TypedPlace,
    ) -> Flow<Expr> {
        let fields = |frame: &mut Self, i| frame.compare(op, &left.field(i), &right.field(i));
        let last = left.ty.fields().len() - 1;
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne) {
            let first = fields(self, 0)?;
            return (1..=last).try_fold(first, |so_far, i| {
                self.short_circuit(so_far, op == BinaryOp::Eq, |frame| fields(frame, i))
            });
        }
        let verdict = self.verdict_of(false, |frame, verdict| {
            (0..last).try_for_each(|i| frame.order(&left.field(i), &right.field(i), verdict))
        })?;
        let holds = self.temporary(Value::truth(Self::satisfies(op, verdict.clone())));
        self.when(equal(verdict, EQUAL), |frame| {
            let of_last = fields(frame, last)?;
            frame.store(&holds, Value::truth(of_last))
        })?;
        Ok(holds.expr())
    }

    /// What `core` compares in place of these. It looks through a reference only on both sides at
    /// once, or to compare an array with a slice.
    fn referents(&self, left: &TypedPlace, right: &TypedPlace) -> Option<(TypedPlace, TypedPlace)> {
        let sides = [left, right].map(|side| side.ty.target().map(|_| self.follow(side.read())));
        let has_user = left.ty.peeled().is_user() || right.ty.peeled().is_user();
        match sides {
            [Some(left), Some(right)] => Some((left, right)),
            [Some(left), None] if !has_user => Some((left, right.clone())),
            [None, Some(right)] if !has_user => Some((left.clone(), right)),
            _ => None,
        }
    }

    fn satisfies(op: BinaryOp, verdict: Expr) -> Expr {
        let strict = if matches!(op, BinaryOp::Lt | BinaryOp::Le) { LESS } else { GREATER };
        let tie = if matches!(op, BinaryOp::Le | BinaryOp::Ge) {
            equal(verdict.clone(), EQUAL)
        } else {
            Expr::FALSE
        };
        either(tie, equal(verdict, strict))
    }

    /// `cmp` if the order is total, and else `partial_cmp`.
    pub(super) fn ordering(
        &mut self,
        left: &TypedPlace,
        right: &TypedPlace,
        total: bool,
    ) -> Flow<Value> {
        let verdict = self.verdict(left, right, total)?;
        let tag = Value { ty: Ty::Primitive(Primitive::I8), expr: verdict.clone() };
        let ordering = self.compose(Ty::data(Kind::Ordering, []), vec![tag]);
        if total {
            return Ok(ordering);
        }
        let some = self.some(ordering);
        let none = self.zero(&some.ty);
        Ok(Value {
            ty: some.ty,
            expr: Expr::select(equal(verdict, UNORDERED), none.expr, some.expr),
        })
    }

    pub(super) fn contains(&mut self, range: &TypedPlace, item: &TypedPlace) -> Flow<Expr> {
        let Some(&Kind::Range(kind)) = range.ty.as_data().map(|data| &data.kind) else {
            return self.internal("a range was expected");
        };
        let end = match kind {
            RangeKind::HalfOpen => Some((1, BinaryOp::Lt)),
            RangeKind::Inclusive => Some((1, BinaryOp::Le)),
            RangeKind::To => Some((0, BinaryOp::Lt)),
            RangeKind::ToInclusive => Some((0, BinaryOp::Le)),
            RangeKind::From | RangeKind::Full => None,
        };
        let mut holds = Expr::TRUE;
        if matches!(kind, RangeKind::HalfOpen | RangeKind::Inclusive | RangeKind::From) {
            holds = self.compare(BinaryOp::Le, &range.field(0), item)?;
        }
        let Some((end, op)) = end else { return Ok(holds) };
        let holds = self.and_then(holds, |frame| frame.compare(op, item, &range.field(end)))?;
        // Only a range of integers can be exhausted, and then its bounds are equal.
        Ok(if kind == RangeKind::Inclusive {
            both(range.field(2).expr().inverted(), holds)
        } else {
            holds
        })
    }

    fn by_impl(
        &mut self,
        method: &str,
        left: &TypedPlace,
        right: &TypedPlace,
    ) -> Flow<Option<Value>> {
        let arguments = [left, right].map(|operand| self.borrow(operand, false));
        self.call_override(method, &arguments)
    }

    fn has_impl(&mut self, method: &str, left: &TypedPlace, right: &TypedPlace) -> Flow<bool> {
        let operands = [left, right].map(|operand| operand.ty.reference(false));
        Ok(operands.iter().any(|ty| ty.peeled().is_user())
            && self.overload(method, &operands, &Ty::Unknown)?.is_some())
    }

    fn equal_parts(&mut self, left: &TypedPlace, right: &TypedPlace) -> Flow<Expr> {
        match (&left.ty, &right.ty) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => Ok(Expr::TRUE),
            (Ty::Data(data), Ty::Data(other))
                if data.kind == other.kind && data.derives(|it| it.partial_eq) =>
            {
                let mut holds = data.tag().map_or(Expr::TRUE, |_| equal(left.tag(), right.tag()));
                for variant in 0..data.variants().len() {
                    // A derived `eq` takes numbers first.
                    let mut fields: Vec<_> = data.fields_of(variant).collect();
                    if left.ty.is_user() && !data.fields.iter().all(is_plain) {
                        fields.sort_by_key(|&i| data.fields[i].as_primitive().is_none());
                    }
                    for field in fields {
                        holds = self.and_then(holds, |frame| {
                            let differs = frame.and_then(left.is_variant(data, variant), |frame| {
                                Ok(frame
                                    .compare(BinaryOp::Eq, &left.field(field), &right.field(field))?
                                    .inverted())
                            });
                            Ok(differs?.inverted())
                        })?;
                    }
                }
                Ok(holds)
            }
            (a, b) if a.element().is_some() && b.element().is_some() => {
                let holds = self.temporary(Value::truth(Expr::FALSE));
                self.scope(|frame, differs| {
                    frame.leave_unless(equal(left.length(), right.length()), differs)?;
                    frame.count_up(left.length(), |frame, i| {
                        let (left, right) = (left.element(i.clone()), right.element(i));
                        let unequal = frame.compare(BinaryOp::Ne, &left, &right)?;
                        frame.when(unequal, |frame| frame.leave(differs))
                    })?;
                    frame.store(&holds, Value::truth(Expr::TRUE))
                })?;
                Ok(holds.expr())
            }
            _ => self.not_derived("PartialEq", &left.ty),
        }
    }

    fn verdict(&mut self, left: &TypedPlace, right: &TypedPlace, total: bool) -> Flow<Expr> {
        self.verdict_of(total, |frame, verdict| frame.order(left, right, verdict))
    }

    fn verdict_of(
        &mut self,
        total: bool,
        find: impl FnOnce(&mut Self, &Verdict) -> Flow<()>,
    ) -> Flow<Expr> {
        let place = self.temporary(Value { ty: Ty::Primitive(Primitive::I8), expr: EQUAL });
        self.scope(|frame, decided| {
            find(frame, &Verdict { place: place.clone(), decided, total })
        })?;
        Ok(place.expr())
    }

    fn order(&mut self, left: &TypedPlace, right: &TypedPlace, verdict: &Verdict) -> Flow<()> {
        if let Some(found) =
            self.by_impl(if verdict.total { "cmp" } else { "partial_cmp" }, left, right)?
        {
            let found = self.temporary(found);
            let tag = if verdict.total {
                found.tag()
            } else {
                Expr::select(
                    equal(found.tag(), Expr::Literal(Scalar::U8, 0)),
                    UNORDERED,
                    found.field(0).tag(),
                )
            };
            return self.decide(tag, verdict);
        }
        if let Some((left, right)) = self.referents(left, right) {
            return self.order(&left, &right, verdict);
        }
        let derives = |data: &Data| {
            if verdict.total {
                data.derives(|it| it.ord)
            } else {
                data.derives(|it| it.partial_ord)
            }
        };
        match (&left.ty, &right.ty) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => Ok(()),
            (Ty::Primitive(ty), Ty::Primitive(_)) => {
                let is_float = matches!(ty, Primitive::F32 | Primitive::F64);
                self.decide(sign(left.expr(), right.expr(), is_float), verdict)
            }
            (Ty::Data(data), Ty::Data(other)) if data.kind == other.kind && derives(data) => {
                if data.tag().is_some() {
                    self.decide(sign(left.tag(), right.tag(), false), verdict)?;
                }
                (0..data.variants().len())
                    .filter(|&it| !data.fields_of(it).is_empty())
                    .try_for_each(|variant| {
                        self.when(left.is_variant(data, variant), |frame| {
                            data.fields_of(variant).try_for_each(|i| {
                                frame.order(&left.field(i), &right.field(i), verdict)
                            })
                        })
                    })
            }
            (a, b) if a.element().is_some() && b.element().is_some() => {
                self.count_up(lesser(left.length(), right.length()), |frame, i| {
                    frame.order(&left.element(i.clone()), &right.element(i), verdict)
                })?;
                self.decide(sign(left.length(), right.length(), false), verdict)
            }
            _ => self.not_derived(if verdict.total { "Ord" } else { "PartialOrd" }, &left.ty),
        }
    }

    fn decide(&mut self, found: Expr, verdict: &Verdict) -> Flow<()> {
        self.set(&verdict.place, found);
        self.leave_unless(equal(verdict.place.expr(), EQUAL), verdict.decided)
    }

    pub(super) fn not_derived<T>(&self, trait_name: &str, ty: &Ty) -> Flow<T> {
        self.refuse(format!(
            "device code cannot use this `{trait_name}` of `{ty}`; derive it in a list below that of \
             `DeviceType`, or put `#[gpu_hd]` on the `impl`"
        ))
    }
}

/// Whether it holds nothing but numbers, for which all ways to compare agree.
fn is_plain(ty: &Ty) -> bool {
    let ty = ty.peeled();
    let is_derived = |data: &Rc<Data>| data.derives(|it| it.partial_eq && it.partial_ord);
    ty.as_data().is_none_or(is_derived)
        && ty.element().into_iter().chain(&ty.fields()).all(is_plain)
}

fn sign(left: Expr, right: Expr, may_be_unordered: bool) -> Expr {
    let tie = equal(left.clone(), right.clone());
    let rest = if may_be_unordered { Expr::select(tie, EQUAL, UNORDERED) } else { EQUAL };
    Expr::select(
        less(left.clone(), right.clone()),
        LESS,
        Expr::select(less(right, left), GREATER, rest),
    )
}
