//! Replaces a struct that is built in place, and never pointed to, by one local for each field.

use crate::ir::{Expr, Function, Local, LocalId, Projection, Root, Statement, Type, Types};
use crate::ir::{Place, walk, walk_mut};
use crate::passes::Usage;
use crate::passes::inline::replace_each;
use std::collections::{HashMap, HashSet};

/// A larger struct without pointers is the user's data, and reads better whole.
const MAX_FIELDS: usize = 8;

pub(super) fn split_structs(function: &mut Function, types: &Types) {
    let mut parts = HashMap::new();
    for whole in candidates(function, types) {
        let Local { name, ty } = function.locals[whole].clone();
        let fields = types.fields(ty);
        let locals = fields.iter().map(|field| {
            let name = name.as_ref().map(|name| match fields.len() == 1 || field.name == "ptr" {
                true => name.clone(),
                false => format!("{name}_{}", field.name),
            });
            function.locals.push(Local { name, ty: field.ty })
        });
        parts.insert(whole, (ty, locals.collect::<Vec<_>>()));
    }
    if parts.is_empty() {
        return;
    }

    replace_each(&mut function.body, &mut |statement| {
        let Statement::Assign(place, value) = &statement else { return vec![statement] };
        let Some((ty, fields)) = place.as_local().and_then(|whole| parts.get(&whole)) else {
            return vec![statement];
        };
        let overlaps = value.any(&|expr| expr.root_local() == place.root_local());
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for (index, &field) in fields.iter().enumerate() {
            let mut value = value.project(index, types);
            if overlaps {
                let ty = types.fields(*ty)[index].ty;
                let copy = function.locals.push(Local { name: None, ty });
                loads.push(Statement::set(copy, value));
                value = Expr::local(copy);
            }
            stores.push(Statement::set(field, value));
        }
        loads.into_iter().chain(stores).collect()
    });

    let parts_of = |place: &Place| parts.get(&place.root_local()?);
    walk_mut(&mut function.body, &mut |statement| {
        statement.rewrite_places(&mut |place| {
            if let Some((_, fields)) = parts_of(place)
                && let Some(&Projection::Field(index)) = place.path.first()
            {
                place.root = Root::Local(fields[index]);
                place.path.remove(0);
            }
        });
        for operand in statement.operands_mut() {
            operand.rewrite(&mut |expr| {
                if let Expr::Read(place) = expr
                    && let Some((ty, fields)) = parts_of(place)
                {
                    *expr = Expr::Compose(*ty, fields.iter().copied().map(Expr::local).collect());
                }
            });
        }
    });
}

fn candidates(function: &Function, types: &Types) -> Vec<LocalId> {
    let usage = Usage::of(function);
    let mut kept_whole: HashSet<_> = function.parameters.iter().copied().collect();
    walk(&function.body, &mut |statement| {
        if let Statement::Call { result, .. } = statement {
            kept_whole.extend(*result);
        }
    });
    let can_split = |local: LocalId| {
        let ty = function.locals[local].ty;
        matches!(types[ty], Type::Struct { .. })
            && (types.fields(ty).len() <= MAX_FIELDS || types.pointer_count(ty) > 0)
            && !usage[local].addressed
            && !kept_whole.contains(&local)
    };

    let mut chosen = vec![false; function.locals.len()];
    walk(&function.body, &mut |statement| {
        if let Statement::Assign(place, value) = statement
            && let Some(local) = place.root_local().filter(|&local| can_split(local))
        {
            // A plain copy is better forwarded than split.
            let is_copy = place.path.is_empty()
                && matches!(value, Expr::Read(source)
                    if !source.as_local().is_some_and(|source| chosen[source.index()]));
            chosen[local.index()] |= !is_copy;
        }
    });
    function.locals.ids().filter(|local| chosen[local.index()]).collect()
}
