//! Gives each thread of a short item kernel several neighbouring items, whose elements it loads and
//! stores as vectors. One `f32` a thread leaves too few bytes in flight to keep a GPU's memory busy.
//!
//! A block whose items or addresses do not suit takes the same items one at a time.

mod survey;

use super::Launch;
use super::inline::Inliner;
use crate::PrintOptions;
use crate::ir::{
    BinaryOp, Expr, Field, Function, Label, Local, LocalId, Module, Place, Projection, Root,
    Scalar, Statement, ThreadOp, Type, TypeId, Types, Typing, size, walk_mut,
};
use survey::{Survey, buffer_of};

const MOST_ITEMS: usize = 4;
/// In statements and expression nodes. A longer kernel has work to do while it waits.
const LONGEST_KERNEL: usize = 150;

/// The further parameters of such an entry function. Its `index` starts as the block's first item,
/// and its `share` is how many the block has.
pub(crate) struct Vectors {
    pub items: u32,
    /// Whether each of the buffers is aligned for its vectors.
    pub are_aligned: LocalId,
    /// Each buffer, and the same address as a pointer to vectors.
    pub buffers: Vec<(LocalId, LocalId)>,
}

pub(super) fn take_several_items(module: &mut Module) -> Option<Vectors> {
    let entry = &module.functions[module.entry.function];
    let is_long = |it: &Statement| {
        matches!(it, Statement::Loop(..) | Statement::Call { .. } | Statement::Print(_))
    };
    if size(&entry.body) > LONGEST_KERNEL || entry.body.iter().any(|it| it.any(&is_long)) {
        return None;
    }
    let survey = Survey::of(entry)?;
    let typing = Typing::new(module, entry);
    let pointees = Vec::from_iter(survey.own.iter().map(|&it| typing.pointer(&Expr::local(it))));
    let sizes = || pointees.iter().map(|&(_, element)| module.types.layout(element).size);
    let items = (PrintOptions::WIDEST_VECTOR / sizes().max()?).min(MOST_ITEMS);
    if items < 2 || !sizes().all(usize::is_power_of_two) {
        return None;
    }

    let (types, entry) = (&mut module.types, &mut module.functions[module.entry.function]);
    let mut builder = Builder::new(entry, types, items as u64);
    let mut staged = Vec::new();
    for (&buffer, (space, element)) in survey.own.iter().zip(pointees) {
        let vector = vector_of(builder.types, element, items);
        let pointer = builder.types.intern(Type::PointerInto(space?, vector));
        let (pointer, copy) = (builder.local("vectors", pointer), builder.local("vector", vector));
        staged.push(Staged { buffer, pointer, copy });
    }
    let boolean = builder.types.intern(Type::Scalar(Scalar::Bool));
    let are_aligned = builder.local("are_aligned", boolean);
    entry.body = builder.body(survey, &staged, are_aligned);
    entry.parameters.extend(staged.iter().map(|it| it.pointer).chain([are_aligned]));
    let buffers = staged.iter().map(|it| (it.buffer, it.pointer)).collect();
    Some(Vectors { items: items as u32, are_aligned, buffers })
}

fn vector_of(types: &mut Types, element: TypeId, items: usize) -> TypeId {
    let ty = types.intern(Type::Array { element, len: items as u64 });
    let fields = vec![Field { name: "items".to_owned(), ty, align: types.layout(ty).size }];
    types.intern(Type::Struct { name: "Vector".to_owned(), fields })
}

struct Staged {
    buffer: LocalId,
    pointer: LocalId,
    /// The thread's vector, while it works on its items.
    copy: LocalId,
}

struct Builder<'a> {
    entry: &'a mut Function,
    types: &'a mut Types,
    labels: Inliner,
    items: u64,
}

impl<'a> Builder<'a> {
    fn new(entry: &'a mut Function, types: &'a mut Types, items: u64) -> Self {
        Self { labels: Inliner::new(entry), entry, types, items }
    }

    fn local(&mut self, name: &str, ty: TypeId) -> LocalId {
        self.entry.locals.push(Local { name: Some(name.to_owned()), ty })
    }

    fn body(&mut self, survey: Survey, staged: &[Staged], are_aligned: LocalId) -> Vec<Statement> {
        let Launch { index, share, .. } = Launch::of(self.entry);
        let word = self.types.intern(Type::Scalar(Scalar::U32));
        let [first, thread, threads, step] =
            ["first", "thread_index", "thread_count", "step"].map(|name| self.local(name, word));
        let [first_item, lane, lanes, round] = [first, thread, threads, step].map(Expr::local);
        let (items, share) =
            (literal(self.items), Expr::Cast(Scalar::U32, Expr::local(share).into()));
        let go_to = |item| Statement::set(index, wide(add(first_item.clone(), item)));

        let place_in_block = add(multiply(round.clone(), lanes.clone()), lane.clone());
        let is_past_end =
            Expr::binary(BinaryOp::GreaterEqual, place_in_block.clone(), share.clone());
        let leave = Statement::If {
            condition: is_past_end,
            then: vec![Statement::Return(None)],
            otherwise: Vec::new(),
        };
        let one_at_a_time =
            self.each_item(step, [leave, go_to(place_in_block)], self.entry.body.clone());

        let (mut work, mut written) = (survey.body, Vec::new());
        walk_mut(&mut work, &mut |statement| {
            if let Statement::Assign(place, _) = statement {
                written.extend(buffer_of(place, index));
            }
            statement.rewrite_places(&mut |place| {
                if let Some(it) =
                    staged.iter().find(|it| Some(it.buffer) == buffer_of(place, index))
                {
                    place.root = Root::Local(it.copy);
                    let item = [Projection::Field(0), Projection::Element(wide(round.clone()))];
                    place.path.splice(..0, item);
                }
            });
        });
        let position = add(
            Expr::binary(
                BinaryOp::ShiftRight,
                first_item.clone(),
                literal(self.items.ilog2().into()),
            ),
            lane.clone(),
        );
        let vector = |it: &Staged| {
            Place::pointee(Expr::Offset(
                Expr::local(it.pointer).into(),
                wide(position.clone()).into(),
            ))
        };
        let mut in_vectors =
            Vec::from_iter(staged.iter().map(|it| Statement::set(it.copy, Expr::Read(vector(it)))));
        in_vectors.extend(self.each_item(
            step,
            [go_to(add(multiply(lane.clone(), items.clone()), round))],
            work,
        ));
        let written = staged.iter().filter(|it| written.contains(&it.buffer));
        in_vectors.extend(written.map(|it| Statement::Assign(vector(it), Expr::local(it.copy))));

        let end = wide(add(first_item.clone(), share.clone()));
        let within =
            survey.limits.into_iter().map(|it| Expr::binary(BinaryOp::LessEqual, end.clone(), it));
        let is_whole = Expr::binary(BinaryOp::Equal, share, multiply(lanes, items));
        let condition = (within.chain([is_whole]))
            .fold(Expr::local(are_aligned), |all, test| Expr::binary(BinaryOp::And, all, test));
        vec![
            Statement::set(first, Expr::Cast(Scalar::U32, Expr::local(index).into())),
            Statement::Thread { op: ThreadOp::Index, result: thread },
            Statement::Thread { op: ThreadOp::Count, result: threads },
            Statement::If { condition, then: in_vectors, otherwise: one_at_a_time },
        ]
    }

    fn each_item(
        &mut self,
        step: LocalId,
        start: impl IntoIterator<Item = Statement>,
        mut work: Vec<Statement>,
    ) -> Vec<Statement> {
        let [all, one]: [Label; 2] = [self.labels.label(), self.labels.label()];
        walk_mut(&mut work, &mut |statement| {
            if let Statement::Return(_) = statement {
                *statement = Statement::Break(one);
            }
        });
        let condition =
            Expr::binary(BinaryOp::GreaterEqual, Expr::local(step), literal(self.items));
        let mut round = vec![Statement::If {
            condition,
            then: vec![Statement::Break(all)],
            otherwise: Vec::new(),
        }];
        round.extend(start);
        round.extend([
            Statement::Scope(one, work),
            Statement::set(step, add(Expr::local(step), literal(1))),
        ]);
        vec![Statement::set(step, literal(0)), Statement::Loop(all, round)]
    }
}

fn literal(value: u64) -> Expr {
    Expr::Literal(Scalar::U32, value)
}

fn wide(narrow: Expr) -> Expr {
    Expr::Cast(Scalar::U64, Box::new(narrow))
}

fn add(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::Add, left, right)
}

fn multiply(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::Multiply, left, right)
}
