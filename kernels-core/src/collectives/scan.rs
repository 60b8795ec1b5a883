//! Scans in place, up and then down a tree. A node's total lies in the last element under it.

use crate::{Block, Chunks, Plain, gpu_d};

/// The children of a node. Few levels mean few barriers.
const FAN_OUT: usize = 8;

#[gpu_d]
impl Block {
    /// Replaces each of `values` by the combination of those up to it and itself.
    ///
    /// The values lie in shared memory or in the block's own output. `combine` should be
    /// associative, and always gets the earlier operand first. If it is not quite associative, as
    /// for floats, the result still depends only on the values.
    pub fn inclusive_scan<T: Plain>(self, values: &mut [T], combine: impl Fn(T, T) -> T + Sync) {
        let mut width = 1;
        while width < values.len() {
            let child = width;
            width *= FAN_OUT;
            self.for_each_mut(Chunks::new(values, width), |_, node| {
                for end in (2 * child - 1..node.len()).step_by(child) {
                    node[end] = combine(node[end - child], node[end]);
                }
            });
        }
        while width > FAN_OUT {
            width /= FAN_OUT;
            let child = width / FAN_OUT;
            // Moved back by one, each node starts with the finished total of all before it.
            self.for_each_mut(Chunks::new(&mut values[width - 1..], width), |_, node| {
                for end in (child..node.len()).step_by(child) {
                    node[end] = combine(node[0], node[end]);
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
        let mut width = 1;
        while width < values.len() {
            let child = width;
            width *= FAN_OUT;
            self.for_each_mut(Chunks::new(values, width), |_, node| {
                let last = node.len() - 1;
                let earlier =
                    (child - 1..last).step_by(child).map(|end| node[end]).reduce(&combine);
                if let Some(earlier) = earlier {
                    node[last] = combine(earlier, node[last]);
                }
            });
        }
        let total = core::mem::replace(&mut values[last], identity);
        while width > 1 {
            let child = width / FAN_OUT;
            self.for_each_mut(Chunks::new(values, width), |_, node| {
                let last = node.len() - 1;
                let mut before = node[last];
                for end in (child - 1..last).step_by(child) {
                    before = combine(before, core::mem::replace(&mut node[end], before));
                }
                node[last] = before;
            });
            width = child;
        }
        total
    }
}
