//! The kernel function, to the launch interface that [`Program`](crate::Program) describes.

use super::body::{Body, Role};
use super::dialect::Dialect;
use super::file::File;
use super::text::Text;
use crate::PrintOptions;
use crate::ir::{Expr, Layout, Space, Unit};
use crate::passes::{BufferArgument, Launch};

/// The first unit, the unit after the last, and the count of the whole launch.
const HEADER_SIZE: usize = 3 * size_of::<u64>();

pub(super) struct Entry {
    pub name: String,
    pub text: Text,
    pub shared_size: usize,
}

pub(super) fn print(
    file: &mut File<'_>,
    slots: &[BufferArgument],
    block_size: Option<u32>,
    options: &PrintOptions,
) -> Entry {
    let (module, dialect) = (file.module, file.dialect);
    let function = &module.functions[module.entry.function];
    let launch = Launch::of(function);
    let name = file.namer.kernel(&module.entry.name);
    let mut parameters =
        vec![format!("{} p", define_parameters(file)), format!("{} status", file.status_pointer())];

    let mut body = Body::new(file, function, Role::Entry);
    body.block_size = block_size;
    body.names.insert(launch.arguments, "p.arguments".to_owned());
    body.names.insert(launch.count, "p.count".to_owned());
    let own = [(launch.index, "index"), (launch.shared, "shared"), (launch.mailbox, "mailbox")];
    if options.serial {
        body.names.insert(launch.share, body.namer.variable("share"));
    }
    for (local, name) in own.into_iter().chain(launch.buffers.iter().map(|&b| (b, "buffer"))) {
        let name = body.namer.variable(function.locals[local].name.as_deref().unwrap_or(name));
        body.names.insert(local, name);
    }

    let mut text = unit_index(&mut body, &launch, block_size, options);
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
            text.add(format!("{name} = ({ty})(({qualifier}u8*){name} + {offset});"));
        }
    }

    let statements = body.print();
    let (shared, shared_size) = shared_memory(&mut body, &launch, options.max_block_size);
    text.paragraph(shared);
    text.paragraph(statements);

    let is_wide = options.serial && body.file.fills_wide_vectors;
    let mut kernel = Text::of(if is_wide { dialect.wide_vectors } else { "" });
    let exact_size = block_size.filter(|_| !options.serial);
    kernel.add(
        exact_size
            .map(|it| dialect.exact_block_size.replace('$', &it.to_string()))
            .unwrap_or_default(),
    );
    kernel.add((dialect.kernel)(options.max_block_size, options.min_resident_blocks));
    kernel.add(format!("{name}("));
    kernel.indented(Text::of(parameters.join(",\n")));
    kernel.block(")", text);
    Entry { name, text: kernel.at(function.location), shared_size }
}

fn define_parameters(file: &mut File<'_>) -> String {
    let (name, arguments) = (file.namer.ty("Parameters"), file.module.entry.arguments);
    file.assert_layout(arguments);
    let Layout { size, align } = file.module.types.layout(arguments);
    let (size, align) = ((HEADER_SIZE + size).next_multiple_of(align.max(8)), align.max(8));
    let arguments = file.ty(arguments);
    file.types.add(format!(
        "typedef struct {{ u64 first, end, count; {arguments} arguments; }} {name};\n\
         ASSERT_LAYOUT({name}, {size}, {align});"
    ));
    name
}

fn unit_index(
    body: &mut Body<'_, '_>,
    launch: &Launch<'_>,
    exact_size: Option<u32>,
    options: &PrintOptions,
) -> Text {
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
        Unit::Item if options.narrow_indices => {
            format!("u64 {index} = {p}.first + {item};\nif ((u32){index} >= {p}.end) return;")
        }
        Unit::Item => format!("u64 {index} = {p}.first + {item};\nif ({index} >= {p}.end) return;"),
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

/// Declares and zeroes the shared memory that the statements used, and gives its size.
fn shared_memory(body: &mut Body<'_, '_>, launch: &Launch<'_>, threads: u32) -> (Text, usize) {
    let (dialect, entry) = (body.file.dialect, &body.file.module.entry);
    let has_mailbox = body.declarations.is_read(launch.mailbox);
    let is_used = body.declarations.is_read(launch.shared);
    if entry.unit == Unit::Item {
        // It is `()`, so the pointer is passed on but never followed.
        let null = is_used.then(|| format!("{} = 0;", body.declare(launch.shared)));
        return (Text::of(null.unwrap_or_default()), 0);
    }

    let word = |size| Layout { size, align: size };
    let mut members = Vec::new();
    if is_used {
        let ty = body.file.ty(entry.shared);
        members.push((format!("{ty} data;"), body.typing.types.layout(entry.shared)));
    }
    members.extend(has_mailbox.then(|| ("u64 mailbox;".to_owned(), word(8))));
    let lanes = Layout { size: 8 * threads as usize, align: 8 };
    members.extend(body.needs.lanes.then(|| (format!("u64 lanes[{threads}];"), lanes)));
    members.extend(body.needs.vote.then(|| ("u32 vote;".to_owned(), word(4))));
    members.extend(body.needs.flag.then(|| ("u32 flag;".to_owned(), word(4))));
    let two_words = Layout { size: 8, align: 4 };
    members.extend(body.needs.turn.then(|| ("u32 flags[2];".to_owned(), two_words)));
    let Some(align) = members.iter().map(|(_, layout)| layout.align.max(4)).max() else {
        return (Text::default(), 0);
    };
    let place =
        |end: usize, (_, layout): &(_, Layout)| end.next_multiple_of(layout.align) + layout.size;
    let size = members.iter().fold(0, place).next_multiple_of(align);

    let (name, words) = (body.file.namer.ty("BlockMemory"), size / 4);
    let members: Vec<_> = members.into_iter().map(|member| member.0).collect();
    body.file.types.add(format!(
        "typedef union {{ struct {{ {} }} as; u32 words[{words}]; }} {name};",
        members.join(" ")
    ));
    let (first, stride, barrier) = match body.file.is_serial {
        true => ("0", "1", ""),
        false => ("thread", "threads", dialect.barrier),
    };
    let mut text = Text::of(format!(
        "{} {name} block_memory;\n\
         for (u32 word = {first}; word < {words}; word += {stride}) block_memory.words[word] = 0;\n\
         {barrier}",
        dialect.shared
    ));
    if is_used {
        text.add(format!("{} = &block_memory.as.data;", body.declare(launch.shared)));
    }
    if has_mailbox {
        text.add(format!("{} = &block_memory.as.mailbox;", body.declare(launch.mailbox)));
    }
    (text, size)
}
