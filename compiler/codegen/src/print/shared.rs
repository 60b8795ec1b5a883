//! A block's shared memory: the kernel's own, and the printer's.

use super::body::Body;
use super::group;
use super::text::Text;
use crate::PrintOptions;
use crate::ir::{Layout, Unit};
use crate::passes::Launch;

/// Declares and zeroes the shared memory that the statements used, and gives its size in one
/// block of the kernel's.
pub(super) fn declare(body: &mut Body<'_, '_>, launch: &Launch<'_>, threads: u32) -> (Text, usize) {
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
    // C++ can align it for vectors, which clear it faster.
    let step = if dialect.is_cpp { PrintOptions::WIDEST_VECTOR / 4 } else { 1 };
    let size = members.iter().fold(0, place).next_multiple_of(align.max(4 * step));

    let (name, words) = (body.file.namer.ty("BlockMemory"), size / 4);
    let members: Vec<_> = members.into_iter().map(|member| member.0).collect();
    body.file.types.add(format!(
        "typedef union {{ struct {{ {} }} as; u32 words[{words}]; }} {name};",
        members.join(" ")
    ));
    let (first, stride, barrier) = match body.file.is_serial {
        true => ("0", "1", ""),
        false => ("thread", "threads", body.file.barrier()),
    };
    let mut text = Text::of(match body.file.group_size().map(|it| group::count(it, size)) {
        Some(groups) => format!(
            "{} {name} block_memories[{groups}];\n{name}& block_memory = block_memories[rs_group];",
            dialect.shared
        ),
        None => format!("{} {name} block_memory;", dialect.shared),
    });
    let stores = match step {
        1 => "block_memory.words[word] = ".to_owned(),
        _ => (0..step).map(|it| format!("block_memory.words[{step} * word + {it}] = ")).collect(),
    };
    let count = words / step;
    // Compilers unroll only a loop that has as many rounds in every thread.
    let head = if dialect.is_cpp && body.file.geometry.block_size.is_some() {
        format!(
            "for (u32 round = 0, word = {first}; round * {stride} < {count}; round++, word += {stride}) \
             if (word < {count})"
        )
    } else {
        format!("for (u32 word = {first}; word < {count}; word += {stride})")
    };
    text.add(format!("{head} {stores}0;\n{barrier}"));
    if is_used {
        text.add(format!("{} = &block_memory.as.data;", body.declare(launch.shared)));
    }
    if has_mailbox {
        text.add(format!("{} = &block_memory.as.mailbox;", body.declare(launch.mailbox)));
    }
    (text, size)
}
