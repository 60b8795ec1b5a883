//! Ranks the edges of the control flow, so that lanes that have parted meet again as soon as they can.
//!
//! An edge forward has the rank of its target, in an order where each loop's blocks stand together.
//! An edge back to the head of a loop ranks behind all that loop's blocks. So lanes that are done
//! with a round wait for the others, as they do in the machine code.

use super::{Action, Instruction};

pub(super) fn rank_edges(code: &mut [Instruction], functions: &[usize]) {
    let (starts, successors) = blocks(code, functions);
    let block_of = |index: usize| starts.partition_point(|&start| start <= index) - 1;
    let position = reverse_postorder(&successors, functions.iter().map(|&it| block_of(it)));
    let loops = enclosing_loops(&successors, &position);

    // A key lists the heads of the loops around a block, from the outermost, and then the block.
    let key = |to: usize, last: usize| [&loops[to][..], &[last]].concat();
    let mut keys = Vec::from_iter(
        (0..starts.len()).flat_map(|it| [key(it, position[it]), key(it, usize::MAX)]),
    );
    keys.sort_unstable();
    let rank = |key: Vec<usize>| keys.partition_point(|other| *other < key);
    let ranks = Vec::from_iter(
        (0..starts.len()).map(|it| [position[it], usize::MAX].map(|last| rank(key(it, last)))),
    );

    let len = code.len();
    for (index, Instruction { action, next, ends_block, .. }) in code.iter_mut().enumerate() {
        *ends_block = starts.binary_search(&(index + 1)).is_ok();
        let targets =
            if let Action::Branch { targets, .. } = action { &mut targets[..] } else { &mut [] };
        for edge in targets.iter_mut().chain([next]).filter(|edge| edge.to < len) {
            let to = block_of(edge.to);
            let goes_back = edge.to == starts[to] && position[to] <= position[block_of(index)];
            // Within a block, lanes part only at a barrier or a warp function.
            edge.rank = ranks[to][usize::from(goes_back)] * len + (edge.to - starts[to]);
        }
    }
}

/// The first instruction of each basic block, and the blocks that can follow it.
fn blocks(code: &[Instruction], functions: &[usize]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let exits = |index: usize| {
        let Instruction { action, guard, .. } = &code[index];
        let targets = match action {
            Action::Branch { targets, .. } => Vec::from_iter(targets.iter().map(|edge| edge.to)),
            Action::Return | Action::Trap => Vec::new(),
            _ => return None,
        };
        Some([targets, Vec::from_iter(guard.map(|_| index + 1))].concat())
    };
    let after_exits =
        (0..code.len()).filter_map(|index| Some([exits(index)?, vec![index + 1]].concat()));
    let mut starts =
        Vec::from_iter(after_exits.flatten().chain(functions.iter().copied()).chain([0]));
    starts.sort_unstable();
    starts.dedup();
    let block_at = |start| starts.partition_point(|&other| other < start);
    let following =
        |end: &usize| exits(end - 1).unwrap_or(vec![*end]).into_iter().map(block_at).collect();
    let successors = starts[1..].iter().map(following).collect();
    // The code ends in a trap, so the last start is its end.
    starts.pop();
    (starts, successors)
}

/// The place of each block in an order where only the edges of loops lead back.
fn reverse_postorder(successors: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut position = vec![0; successors.len()];
    let (mut is_seen, mut next) = (vec![false; successors.len()], successors.len());
    let mut path = Vec::from_iter(roots.map(|root| (root, 0)));
    path.iter().for_each(|&(root, _)| is_seen[root] = true);
    while let Some((block, tried)) = path.pop() {
        let Some(&successor) = successors[block].get(tried) else {
            (position[block], next) = (next, next - 1);
            continue;
        };
        path.push((block, tried + 1));
        if !std::mem::replace(&mut is_seen[successor], true) {
            path.push((successor, 0));
        }
    }
    position
}

/// For each block, the positions of the heads of the loops that it is in, from the outermost.
fn enclosing_loops(successors: &[Vec<usize>], position: &[usize]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, all) in successors.iter().enumerate() {
        all.iter().for_each(|&to| predecessors[to].push(from));
    }
    let mut heads = Vec::from_iter(0..successors.len());
    heads.sort_by_key(|&block| position[block]);
    let mut loops = vec![Vec::new(); successors.len()];
    for head in heads {
        let is_behind = |block: &&usize| position[**block] >= position[head];
        let mut pending = Vec::from_iter(predecessors[head].iter().filter(is_behind));
        while let Some(&block) = pending.pop() {
            if loops[block].last() != Some(&position[head]) {
                loops[block].push(position[head]);
                pending.extend(predecessors[block].iter().filter(is_behind));
            }
        }
    }
    loops
}
