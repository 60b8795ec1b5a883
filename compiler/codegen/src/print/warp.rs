//! What one thread learns of its block and of its warp.

use super::body::Body;
use super::expr::Binding;
use crate::ir::{Expr, Scalar, ThreadOp};

/// How a dialect's lanes exchange values.
pub(super) enum Warps {
    /// By instructions. In a template, `$` stands for the operands.
    Hardware { size: &'static str, shuffle: &'static str, ballot: &'static str },
    /// Through a word of shared memory for each thread, with the whole block waiting.
    Simulated,
}

/// The width of a simulated warp.
const LANES: u32 = 32;

impl Body<'_, '_> {
    /// With `guarded`, a thread that is skipping takes part without evaluating the operands.
    pub fn thread_op(&mut self, op: &ThreadOp, guarded: bool) -> String {
        let mut operand = |expr: &Expr| match self.expr(expr) {
            code if guarded => format!("skip ? 0 : {}", code.at_least(Binding::Or)),
            code => code.1,
        };
        match op {
            ThreadOp::Index => self.file.thread_index(),
            ThreadOp::Count => self.file.dialect.block_size.to_owned(),
            ThreadOp::IsAlone | ThreadOp::HasWarps => unreachable!("a pass has answered it"),
            ThreadOp::WarpSize => match self.file.dialect.warps {
                Warps::Hardware { size, .. } => size.to_owned(),
                Warps::Simulated => format!("{LANES}u"),
            },
            ThreadOp::Ballot(vote) => {
                let vote = operand(vote);
                self.ballot(&vote)
            }
            ThreadOp::Shuffle { value, lane } => {
                let operands = format!("{}, {}", operand(value), operand(lane));
                self.shuffle(&operands, self.scalar(value))
            }
            ThreadOp::OwnSlot(_) | ThreadOp::OwnCopy(_) => {
                unreachable!("the passes resolve every slot")
            }
        }
    }

    pub fn ballot(&mut self, vote: &str) -> String {
        if self.file.geometry.is_group {
            return self.file.group_ballot(vote);
        }
        if let Warps::Hardware { ballot, .. } = self.file.dialect.warps {
            return ballot.replace('$', vote);
        }
        let gather = format!(
            "for (u32 lane = 0; lane < min({LANES}u, (u32)get_local_size(0) - first); lane++) {{\n    \
             result |= lanes[first + lane] << lane;\n}}"
        );
        format!("{}({vote}, block_memory.as.lanes)", self.exchange("ballot", "b8 value", &gather))
    }

    fn shuffle(&mut self, operands: &str, scalar: Scalar) -> String {
        if let Some(size) = self.file.group_size() {
            return self.file.dialect.group.shuffle.replace('$', &format!("{operands}, {size}"));
        }
        if let Warps::Hardware { shuffle, .. } = self.file.dialect.warps {
            return shuffle.replace('$', operands);
        }
        let name = self.exchange("shuffle", "u64 value, u32 lane", "result = lanes[first + lane];");
        format!("({}){name}({operands}, block_memory.as.lanes)", self.file.scalar(scalar))
    }

    /// A helper in which every thread posts a value, and then reads those of its warp.
    fn exchange(&mut self, name: &str, parameters: &str, read: &str) -> String {
        self.needs.lanes = true;
        let body = format!(
            "lanes[get_local_id(0)] = value;\n\
             barrier(CLK_LOCAL_MEM_FENCE);\n\
             u32 first = (u32)get_local_id(0) / {LANES} * {LANES};\n\
             u64 result = 0;\n\
             {read}\n\
             barrier(CLK_LOCAL_MEM_FENCE);\n\
             return result;"
        );
        let parameters = format!("{parameters}, __local u64* lanes");
        self.file.helper("u64", format!("rs_{name}"), &parameters, &body)
    }

    /// Waits for the block, and tells whether a check has failed in any of its threads.
    pub fn any_failed(&mut self) -> String {
        self.needs.failed = true;
        let dialect = self.file.dialect;
        if dialect.is_cpp && !dialect.votes_cheaply && !self.threads_diverge() {
            self.needs.turn = true;
            return format!(
                "{}(failed, block_memory.as.flags, &turn)",
                self.file.any_failed_in_turn()
            );
        }
        if let Warps::Hardware { .. } = self.file.dialect.warps {
            return self.block_vote("failed");
        }
        self.needs.flag = true;
        format!("{}(failed, &block_memory.as.flag)", self.file.any_failed())
    }

    /// Waits for the block, and tells whether any of its threads votes `true`.
    pub fn block_vote(&mut self, vote: &str) -> String {
        if let Warps::Hardware { .. } = self.file.dialect.warps {
            return format!("__syncthreads_or({vote})");
        }
        self.needs.vote = true;
        let body = "\
            if (get_local_id(0) == 0) *flag = 0;\n\
            barrier(CLK_LOCAL_MEM_FENCE);\n\
            if (vote) atomic_or(flag, 1u);\n\
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n\
            b8 anyone = *flag != 0;\n\
            barrier(CLK_LOCAL_MEM_FENCE);\n\
            return anyone;";
        let name = self.file.helper("b8", "rs_any".to_owned(), "b8 vote, __local u32* flag", body);
        format!("{name}({vote}, &block_memory.as.vote)")
    }
}
