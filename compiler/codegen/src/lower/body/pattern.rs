//! Patterns: first a test without effects, and then, if it holds, the bindings.

use crate::Error;
use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Data, Ty};
use crate::lower::value::{TypedPlace, Value, at_most, both, either, equal, index, less, subtract};
use isokern_syntax::{self as syntax, BindingMode, Constructor, Fields, Pattern, UnaryOp};

/// The most ways in which the alternatives of one guarded arm can bind its variables.
const MAX_ALTERNATIVES: usize = 64;

/// The alternatives that are to be taken, by their addresses. Where none is, any may match.
pub type Choices = Vec<*const Pattern>;

/// A place that a part of a pattern is matched against.
#[derive(Clone)]
struct Subject {
    place: TypedPlace,
    /// Set, to its mutability, once the pattern has looked through a reference.
    behind: Option<bool>,
}

impl Frame<'_> {
    pub(super) fn test(
        &mut self,
        pattern: &Pattern,
        place: &TypedPlace,
        choices: &Choices,
    ) -> Flow<Expr> {
        self.test_subject(pattern, Subject { place: place.clone(), behind: None }, choices)
    }

    pub(super) fn bind(
        &mut self,
        pattern: &Pattern,
        place: &TypedPlace,
        choices: &Choices,
    ) -> Flow<()> {
        self.bind_subject(pattern, Subject { place: place.clone(), behind: None }, choices)
    }

    pub(super) fn bind_value(&mut self, pattern: &Pattern, value: Value) -> Flow<()> {
        if let Pattern::Bind(id, BindingMode::Default, None) = pattern {
            return self.bind_variable(*id, value);
        }
        let place = self.temporary(value);
        self.bind(pattern, &place, &Choices::new())
    }

    fn test_subject(
        &mut self,
        pattern: &Pattern,
        subject: Subject,
        choices: &Choices,
    ) -> Flow<Expr> {
        let place = self.peel(subject.place.clone());
        if let Some(slot) = self.source.constant_in(pattern) {
            let constant = self.shown(slot)?;
            return self.equals_constant(&place, &constant);
        }
        let mut holds = match pattern {
            Pattern::Wild | Pattern::Bind(..) | Pattern::Reference(_) => Expr::TRUE,
            _ if place.ty == Ty::Unknown => return Ok(Expr::FALSE),
            Pattern::Or(alternatives) => {
                let mut any = Expr::FALSE;
                for alternative in open(alternatives, choices) {
                    any = either(any, self.test_subject(alternative, subject.clone(), choices)?);
                }
                return Ok(any);
            }
            Pattern::Value(value) => {
                return Ok(equal(place.expr(), self.pattern_value(value, &place.ty)?.expr));
            }
            Pattern::Range { start, end, inclusive } => {
                let mut bound =
                    |value| self.pattern_value(value, &place.ty).map(|value| value.expr);
                let above =
                    start.as_ref().map(&mut bound).transpose()?.map(|it| at_most(it, place.expr()));
                let below = end.as_ref().map(bound).transpose()?;
                let below =
                    below.map(|end| if *inclusive { at_most } else { less }(place.expr(), end));
                return Ok(both(above.unwrap_or(Expr::TRUE), below.unwrap_or(Expr::TRUE)));
            }
            Pattern::Data(constructor, fields) => match &place.ty {
                Ty::Data(data) => {
                    place.is_variant(data, self.variant_in_pattern(data, constructor, fields)?)
                }
                other => return self.refuse(format!("device code cannot take `{other}` apart")),
            },
            Pattern::Slice { .. } if place.len.is_none() => Expr::TRUE,
            Pattern::Slice { front, middle, back } => {
                let named = index((front.len() + back.len()) as u64);
                if middle.is_some() {
                    at_most(named, place.length())
                } else {
                    equal(named, place.length())
                }
            }
        };
        for (part, subject) in self.parts(pattern, subject)? {
            holds = self.and_then(holds, |frame| frame.test_subject(part, subject, choices))?;
        }
        Ok(holds)
    }

    fn bind_subject(&mut self, pattern: &Pattern, subject: Subject, choices: &Choices) -> Flow<()> {
        if !self.source.binds(pattern) {
            return Ok(());
        }
        if *subject.place.ty.peeled() == Ty::Unknown {
            return self.unreachable();
        }
        match pattern {
            Pattern::Or(alternatives) => {
                return self.bind_first(&open(alternatives, choices), &subject, choices);
            }
            Pattern::Bind(id, mode, _) => {
                let value = match (mode, subject.behind) {
                    (&BindingMode::Reference { mutable }, _) | (_, Some(mutable)) => {
                        self.borrow(&subject.place, mutable)
                    }
                    (BindingMode::Default, None) => subject.place.read(),
                };
                self.bind_variable(*id, value)?;
            }
            _ => {}
        }
        let parts = self.parts(pattern, subject)?;
        parts.into_iter().try_for_each(|(part, subject)| self.bind_subject(part, subject, choices))
    }

    /// Binds the first of the alternatives that matches, given that one does.
    fn bind_first(
        &mut self,
        alternatives: &[&Pattern],
        subject: &Subject,
        choices: &Choices,
    ) -> Flow<()> {
        let [first, others @ ..] = alternatives else { return Ok(()) };
        let matches = if others.is_empty() {
            Expr::TRUE
        } else {
            self.test_subject(first, subject.clone(), choices)?
        };
        self.branch(
            matches,
            |frame| frame.bind_subject(first, subject.clone(), choices),
            |frame| frame.bind_first(others, subject, choices),
        )
    }

    /// The patterns directly inside one, each with what it is matched against.
    fn parts<'p>(
        &mut self,
        pattern: &'p Pattern,
        mut subject: Subject,
    ) -> Flow<Vec<(&'p Pattern, Subject)>> {
        if matches!(pattern, Pattern::Data(..) | Pattern::Slice { .. }) {
            while let Ty::Reference { mutable, .. } = subject.place.ty {
                let behind = Some(mutable && subject.behind.unwrap_or(true));
                subject = Subject { place: self.follow(subject.place.read()), behind };
            }
        }
        let Subject { place, behind } = subject;
        let places = match (pattern, &place.ty) {
            (Pattern::Bind(_, _, Some(inner)), _) => vec![(&**inner, place.clone())],
            (Pattern::Reference(inner), _) => {
                return Ok(vec![(
                    inner,
                    Subject { place: self.follow(place.read()), behind: None },
                )]);
            }
            (Pattern::Data(constructor, fields), Ty::Data(data)) => {
                let variant = self.variant_in_pattern(data, constructor, fields)?;
                field_positions(data, variant, fields)
                    .into_iter()
                    .map(|(part, position)| (part, place.field(position)))
                    .collect()
            }
            (Pattern::Slice { front, middle, back }, _) => {
                let before_end = |count: usize| subtract(place.length(), index(count as u64));
                let mut places: Vec<_> =
                    (0..).zip(front).map(|(i, it)| (it, place.element(index(i)))).collect();
                if let Some(middle) = middle.as_deref().filter(|it| !matches!(it, Pattern::Wild)) {
                    places.push((
                        middle,
                        self.middle(&place, behind, middle, front.len(), back.len()),
                    ));
                }
                places.extend(
                    (1..).zip(back.iter().rev()).map(|(i, it)| (it, place.element(before_end(i)))),
                );
                places
            }
            _ => Vec::new(),
        };
        Ok(places.into_iter().map(|(part, place)| (part, Subject { place, behind })).collect())
    }

    pub(super) fn variant_in_pattern(
        &mut self,
        data: &Data,
        constructor: &Constructor,
        fields: &Fields,
    ) -> Flow<usize> {
        match fields {
            Fields::Named(named) => {
                let names: Vec<_> = named.iter().map(|(name, _)| name.as_str()).collect();
                self.variant_of(data, constructor, &names)
            }
            Fields::Ordered { front, back } => {
                let last = (front.len() + back.len()).checked_sub(1);
                let last = last.map(|position| position.to_string());
                self.variant_of(data, constructor, last.as_deref().as_slice())
            }
        }
    }

    /// What `rest @ ..` stands for. Of an array it is a copy, or if it is borrowed a slice, since
    /// the IR has no array inside another.
    fn middle(
        &mut self,
        whole: &TypedPlace,
        behind: Option<bool>,
        pattern: &Pattern,
        front: usize,
        back: usize,
    ) -> TypedPlace {
        let (front, back) = (front as u64, back as u64);
        match (&whole.ty, behind, pattern) {
            (Ty::Array(element, len), None, Pattern::Bind(_, BindingMode::Default, _)) => {
                let elements =
                    (front..len - back).map(|i| whole.element(index(i)).read()).collect();
                let array = self.compose(Ty::Array(element.clone(), len - front - back), elements);
                self.temporary(array)
            }
            _ => whole.subslice(index(front), subtract(whole.length(), index(front + back))),
        }
    }

    fn pattern_value(&mut self, value: &syntax::Value, ty: &Ty) -> Flow<Value> {
        match value {
            syntax::Value::Constant(slot) => self.constant(*slot, "pattern"),
            syntax::Value::Literal { negative, literal } => {
                let magnitude = self.literal_as(literal, ty.as_primitive())?;
                if *negative { self.unary(UnaryOp::Neg, magnitude) } else { Ok(magnitude) }
            }
        }
    }

    /// Each way to choose among the alternatives that bind variables, in the order Rust tries them.
    pub(super) fn alternatives(&mut self, pattern: &Pattern) -> Flow<Vec<Choices>> {
        let mut ways = Vec::new();
        match pattern {
            Pattern::Or(alternatives) if self.source.binds(pattern) => {
                for alternative in alternatives {
                    for mut choices in self.alternatives(alternative)? {
                        choices.push(alternative);
                        ways.push(choices);
                    }
                }
            }
            _ => {
                ways.push(Choices::new());
                for child in pattern.children() {
                    let inner = self.alternatives(child)?;
                    let extend = |way: &Choices| {
                        inner.iter().map(|more| [&way[..], more].concat()).collect::<Vec<_>>()
                    };
                    ways = ways.iter().flat_map(extend).take(MAX_ALTERNATIVES + 1).collect();
                }
            }
        }
        if ways.len() > MAX_ALTERNATIVES {
            let (location, what) =
                (self.peek_location(), "the number of alternatives before a guard");
            return Err(Error::Limit { location, what, limit: MAX_ALTERNATIVES }.into());
        }
        Ok(ways)
    }
}

fn open<'p>(alternatives: &'p [Pattern], choices: &Choices) -> Vec<&'p Pattern> {
    let chosen = alternatives.iter().find(|&it| choices.contains(&std::ptr::from_ref(it)));
    chosen.map_or_else(|| alternatives.iter().collect(), |chosen| vec![chosen])
}

/// The pattern of each field that has one, and where that field lies in the type.
pub fn field_positions<'p>(
    data: &Data,
    variant: usize,
    fields: &'p Fields,
) -> Vec<(&'p Pattern, usize)> {
    match fields {
        Fields::Named(named) => named
            .iter()
            .filter_map(|(name, it)| Some((it, data.field_named(variant, name)?)))
            .collect(),
        Fields::Ordered { front, back } => {
            let all = data.fields_of(variant);
            front.iter().zip(all.clone()).chain(back.iter().rev().zip(all.rev())).collect()
        }
    }
}

pub fn borrows_mutably(pattern: &Pattern) -> bool {
    pattern.any(&|it| matches!(it, Pattern::Bind(_, BindingMode::Reference { mutable: true }, _)))
}
