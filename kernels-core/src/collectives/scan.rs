//! Scans in place, up and then down a tree. A node's total lies in the last element under it.

use crate::span::Span;
use crate::{Block, Plain, gpu_d};

/// A node has eight children, since few levels mean few barriers.
const FAN_OUT_BITS: u32 = 3;

#[gpu_d]
impl Block {
    /// Replaces each of `values` by the combination of those up to it and itself.
    ///
    /// The values lie in shared memory or in the block's own output. `combine` should be
    /// associative, and always gets the earlier operand first. If it is not quite associative, as
    /// for floats, the result still depends only on the values.
    pub fn inclusive_scan<T: Plain>(self, values: &mut [T], combine: impl Fn(T, T) -> T + Sync) {
        let levels = levels_over(values.len());
        for level in 0..levels {
            self.for_each_node(values, level, |node, child| {
                let mut end = 2 * child - 1;
                while end < node.len() {
                    node[end] = combine(node[end - child], node[end]);
                    end += child;
                }
            });
        }
        for level in (0..levels.saturating_sub(1)).rev() {
            // Moved back by one, each node starts with the finished total of all before it.
            let moved = &mut values[width_of(level + 1) - 1..];
            self.for_each_node(moved, level, |node, child| {
                let mut end = child;
                while end < node.len() {
                    node[end] = combine(node[0], node[end]);
                    end += child;
                }
            });
        }
    }

    /// Replaces each of `values` by the combination of those before it, starting from `identity`,
    /// and gives the combination of all. The rest is as for
    /// [`inclusive_scan`](Self::inclusive_scan).
    pub fn exclusive_scan<T: Plain>(
        self,
        values: &mut [T],
        identity: T,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let Some(last) = values.len().checked_sub(1) else { return identity };
        let levels = levels_over(values.len());
        for level in 0..levels {
            self.for_each_node(values, level, |node, child| {
                let (mut end, last) = (child - 1, node.len() - 1);
                if end < last {
                    let mut earlier = node[end];
                    while end + child < last {
                        end += child;
                        earlier = combine(earlier, node[end]);
                    }
                    node[last] = combine(earlier, node[last]);
                }
            });
        }
        let total = core::mem::replace(&mut values[last], identity);
        for level in (0..levels).rev() {
            self.for_each_node(values, level, |node, child| {
                let (mut end, last) = (child - 1, node.len() - 1);
                let mut before = node[last];
                while end < last {
                    before = combine(before, core::mem::replace(&mut node[end], before));
                    end += child;
                }
                node[last] = before;
            });
        }
        total
    }

    /// A phase with a step for each node above `level`, which also gets the width of its children.
    /// Widths are powers of two, so nothing is divided.
    fn for_each_node<T: Plain>(
        self,
        values: &mut [T],
        level: u32,
        step: impl Fn(&mut [T], usize) + Sync,
    ) {
        let (all, width) = (Span::of(values), width_of(level + 1));
        self.for_each((all.len() + width - 1) >> (FAN_OUT_BITS * (level + 1)), |node| {
            let start = node * width;
            // SAFETY: nodes are disjoint, and the last is cut short at the end of the values.
            step(unsafe { all.part_mut(start, width.min(all.len() - start)) }, width_of(level));
        });
    }
}

/// The values under a node. Level 0 is the values themselves.
#[gpu_d]
fn width_of(level: u32) -> usize {
    1 << (FAN_OUT_BITS * level)
}

/// The level of the root.
#[gpu_d]
fn levels_over(len: usize) -> u32 {
    (usize::BITS - len.saturating_sub(1).leading_zeros()).div_ceil(FAN_OUT_BITS)
}
