//! The kernel function, to the launch interface that [`Program`](crate::Program) describes.

use super::body::{Body, Role};
use super::dialect::Dialect;
use super::file::File;
use super::text::Text;
use super::{group, shared};
use crate::PrintOptions;
use crate::ir::{Expr, Layout, Space, Unit};
use crate::passes::{BufferArgument, Launch, Vectors};

/// The first unit, the unit after the last, the count of the whole launch, and the ticket.
const HEADER_SIZE: usize = 4 * size_of::<u64>();

pub(super) struct Entry {
    pub name: String,
    pub text: Text,
    pub shared_size: usize,
    pub groups: u32,
}

pub(super) fn print(
    file: &mut File<'_>,
    slots: &[BufferArgument],
    vectors: Option<&Vectors>,
    options: &PrintOptions,
) -> Entry {
    let (module, dialect) = (file.module, file.dialect);
    let function = &module.functions[module.entry.function];
    let launch = Launch::of(function);
    let name = file.namer.kernel(&module.entry.name);
    let mut parameters =
        vec![format!("{} p", define_parameters(file)), format!("{} status", file.status_pointer())];

    let mut body = Body::new(file, function, Role::Entry);
    body.names.insert(launch.arguments, "p.arguments".to_owned());
    body.names.insert(launch.count, "p.count".to_owned());
    let own = [(launch.index, "index"), (launch.shared, "shared"), (launch.mailbox, "mailbox")];
    if options.serial || vectors.is_some() {
        body.names.insert(launch.share, body.namer.variable("share"));
    }
    for (local, name) in own.into_iter().chain(launch.buffers.iter().map(|&b| (b, "buffer"))) {
        let name = body.namer.variable(function.locals[local].name.as_deref().unwrap_or(name));
        body.names.insert(local, name);
    }

    let mut pointers = Text::default();
    for (&buffer, slot) in launch.buffers.iter().zip(slots) {
        let (space, element) = body.typing.pointer(&Expr::local(buffer));
        let space = space.expect("every pointer has a space");
        body.file.assert_layout(element);
        let (ty, name) = (body.file.pointer(space, element), body.name(buffer));
        // Compilers move accesses through a restricted pointer across barriers.
        let is_restricted =
            space == Space::Input || module.entry.unit == Unit::Item || options.serial;
        let restrict = if is_restricted { dialect.restrict } else { "" };
        parameters.push(format!("{} {name}", format!("{ty} {restrict}").trim_end()));
        if dialect.adds_offsets && body.declarations.is_read(buffer) {
            let (qualifier, offset) = ((dialect.qualifier)(space), body.place(&slot.offset));
            pointers.add(format!("{name} = ({ty})(({qualifier}u8*){name} + {offset});"));
        }
        let Layout { size, align } = module.types.layout(element);
        let promised = PrintOptions::vector_alignment(size);
        if dialect.is_cpp && options.narrow_indices && promised > align {
            pointers.add(format!("{name} = ({ty})__builtin_assume_aligned({name}, {promised});"));
        }
    }
    vectors.into_iter().for_each(|it| pointers.append(vector_pointers(&mut body, it)));

    let statements = body.print();
    let (shared, shared_size) = shared::declare(&mut body, &launch, options.max_block_size);
    let groups = body.file.group_size().map_or(1, |size| group::count(size, shared_size));
    let per_block = vectors.map_or(groups, |it| it.items);
    let mut text = unit_index(&mut body, &launch, per_block, options);
    text.append(body.file.read_gate());
    text.append(pointers);
    text.paragraph(shared);
    text.paragraph(statements);

    let is_wide = options.serial && body.file.fills_wide_vectors;
    let mut kernel = Text::of(if is_wide { dialect.wide_vectors } else { "" });
    let exact_size = body.file.geometry.block_size.filter(|_| !options.serial);
    kernel.add(
        exact_size
            .map(|it| dialect.exact_block_size.replace('$', &it.to_string()))
            .unwrap_or_default(),
    );
    kernel.add((dialect.kernel)(
        options.max_block_size * groups,
        options.min_resident_blocks.div_ceil(groups),
    ));
    kernel.add(format!("{name}("));
    kernel.indented(Text::of(parameters.join(",\n")));
    kernel.block(")", text);
    Entry {
        name,
        text: kernel.at(function.location),
        shared_size: shared_size * groups as usize,
        groups,
    }
}

fn vector_pointers(body: &mut Body<'_, '_>, vectors: &Vectors) -> Text {
    let (mut text, mut excess) = (Text::default(), Vec::new());
    for &(buffer, pointer) in &vectors.buffers {
        let (ty, buffer) = (body.file.ty(body.function.locals[pointer].ty), body.name(buffer));
        text.add(format!("{} = ({ty}){buffer};", body.declare(pointer)));
        let vector = body.typing.pointer(&Expr::local(pointer)).1;
        excess.push(format!("(u64){buffer} % {}", body.typing.types.layout(vector).align));
    }
    text.add(format!("{} = ({}) == 0;", body.declare(vectors.are_aligned), excess.join(" | ")));
    text
}

fn define_parameters(file: &mut File<'_>) -> String {
    let (name, arguments) = (file.namer.ty("Parameters"), file.module.entry.arguments);
    file.assert_layout(arguments);
    let Layout { size, align } = file.module.types.layout(arguments);
    let (size, align) = ((HEADER_SIZE + size).next_multiple_of(align.max(8)), align.max(8));
    let arguments = file.ty(arguments);
    file.types.add(format!(
        "typedef struct {{ u64 first, end, count, ticket; {arguments} arguments; }} {name};\n\
         ASSERT_LAYOUT({name}, {size}, {align});"
    ));
    name
}

/// `several` is the items of a thread, or the groups in a block of the device's.
fn unit_index(
    body: &mut Body<'_, '_>,
    launch: &Launch<'_>,
    several: u32,
    options: &PrintOptions,
) -> Text {
    let exact_size = body.file.geometry.block_size;
    let p = if options.narrow_indices { "(u32)p" } else { "p" };
    let Dialect { is_cpp, thread, block, blocks, block_size, item, .. } = body.file.dialect;
    let index = body.name(launch.index);
    Text::of(match body.file.module.entry.unit {
        Unit::Item if options.serial => {
            let share = body.name(launch.share);
            format!(
                "u64 {share} = (p.end - p.first - 1) / {blocks} + 1;\n\
                 u64 {index} = p.first + {block} * {share};\n\
                 if ({index} >= p.end) return;\n\
                 if ({share} > p.end - {index}) {share} = p.end - {index};"
            )
        }
        _ if options.serial => format!("u64 {index} = {p}.first + {block};"),
        Unit::Item if several > 1 => format!(
            "u64 {index} = {p}.first + {block} * {block_size} * {several};\n\
             u64 {share} = {p}.end - (u32){index};\n\
             if ((u32){share} > {block_size} * {several}) {share} = {block_size} * {several};",
            share = body.name(launch.share)
        ),
        Unit::Item if options.narrow_indices => {
            format!("u64 {index} = {p}.first + {item};\nif ((u32){index} >= {p}.end) return;")
        }
        Unit::Item => format!("u64 {index} = {p}.first + {item};\nif ({index} >= {p}.end) return;"),
        Unit::Block if let Some(size) = body.file.group_size() => {
            let mut text = body.file.declare_group(size);
            text.add(format!(
                "const u32 thread = {thread} % {size};\n\
                 const u32 threads = {size};\n\
                 u64 {index} = {p}.first + {block} * {several} + rs_group;\n\
                 if ({index} >= {p}.end) return;"
            ));
            return text;
        }
        Unit::Block | Unit::Thread => {
            let block_size = exact_size.map_or(block_size.to_string(), |size| size.to_string());
            // PoCL can lose a phase if a test of this is computed before an earlier barrier.
            let qualifier = if body.file.hides_values() { "volatile" } else { "const" };
            let is_bounded = *is_cpp && exact_size.is_some();
            let promise = if is_bounded { "__builtin_assume(thread < threads);\n" } else { "" };
            format!(
                "{qualifier} u32 thread = {thread};\n\
                 const u32 threads = {block_size};\n\
                 {promise}\
                 u64 {index} = {p}.first + {block};"
            )
        }
    })
}
