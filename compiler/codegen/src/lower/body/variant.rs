//! Which variant a path names, and whether a value equals a constant in a pattern.

use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::constant::Shown;
use crate::lower::frame::Frame;
use crate::lower::types::{Data, Ty};
use crate::lower::value::{TypedPlace, Value, both, equal, index};
use isokern_core::__private::Fact;
use isokern_syntax::{Constructor, VariantRef};

impl Frame<'_> {
    /// `fields` are the names of those that are written with it.
    pub(super) fn variant_of(
        &mut self,
        data: &Data,
        constructor: &Constructor,
        fields: &[&str],
    ) -> Flow<usize> {
        if data.tag().is_none() {
            return Ok(0);
        }
        let variants = data.variants();
        let mut possible: Vec<_> = (0..variants.len()).collect();
        possible.retain(|&it| fields.iter().all(|field| variants[it].fields.contains(field)));
        match constructor.variant {
            VariantRef::ByName if possible.len() > 1 => {
                possible.retain(|&it| variants[it].name == constructor.name);
            }
            VariantRef::Tested(slot) if possible.len() > 1 => {
                let Fact::Variant { ty, is_it } = self.source.facts[slot.0] else {
                    return self.internal("the slot holds no test");
                };
                let catalog = &self.compiler.catalog;
                // SAFETY: an example is a live value of the fact's type.
                let test = |variant| catalog.with_example(ty, variant, |it| unsafe { is_it(it) });
                match possible.iter().copied().find(|&it| test(it) == Some(true)) {
                    Some(found) => return Ok(found),
                    None => possible.retain(|&it| test(it).is_none()),
                }
            }
            _ => {}
        }
        match possible[..] {
            [only] => Ok(only),
            _ => self.refuse(format!(
                "device code cannot tell which variant `{}` is; write it after the name of its enum, \
                 and give that enum's type parameters the bound `DeviceType`",
                constructor.name
            )),
        }
    }

    /// A pattern compares part by part, and calls no `PartialEq`.
    pub(super) fn equals_constant(&mut self, place: &TypedPlace, constant: &Shown) -> Flow<Expr> {
        let place = self.peel(place.clone());
        let (mut holds, parts): (_, Vec<_>) = match (constant, &place.ty) {
            (Shown::Scalar(bits), &Ty::Primitive(ty)) => {
                return Ok(equal(place.expr(), Value::literal(ty, *bits).expr));
            }
            (Shown::Parts(variant, parts), Ty::Data(data)) => {
                let fields = data.fields_of(*variant).map(|it| place.field(it));
                (place.is_variant(data, *variant), fields.zip(parts).collect())
            }
            (Shown::Parts(_, parts), Ty::Array(..) | Ty::Slice(_)) => {
                let elements = (0..).map(|it| place.element(index(it)));
                (equal(place.length(), index(parts.len() as u64)), elements.zip(parts).collect())
            }
            (_, Ty::Unknown) => return Ok(Expr::FALSE),
            _ => return self.internal("a constant in a pattern has another type than the value"),
        };
        for (place, part) in parts {
            holds = both(holds, self.equals_constant(&place, part)?);
        }
        Ok(holds)
    }
}
