//! Decides which waiting threads may go on, once none of a block can run.

use crate::protocol::{Kind, Request};

/// What a lane reads from one that takes no part. A GPU leaves that undefined.
const ABSENT: u64 = 0xA5A5_A5A5_A5A5_A5A5;

#[derive(Clone, Copy)]
pub(crate) enum State {
    Ready { reply: u64 },
    Waiting(Request),
    Finished,
}

impl State {
    /// This thread's request, if it waits at the same call as `other`.
    fn meets(&self, other: &Request) -> Option<&Request> {
        let call = |request: &Request| (request.kind, request.line, request.lanes);
        match self {
            Self::Waiting(request) if call(request) == call(other) => Some(request),
            _ => None,
        }
    }
}

/// Makes at least one thread ready, or says why the block is stuck.
pub(crate) fn release(block: &mut [State], warp_width: usize) -> Result<(), String> {
    if release_barrier(block).is_some() {
        return Ok(());
    }
    let mut released = false;
    for warp in block.chunks_mut(warp_width) {
        for lane in 0..warp.len() {
            released |= release_warp_function(warp, lane).is_some();
        }
    }
    if released { Ok(()) } else { Err(explain_deadlock(block)) }
}

/// Every thread must come to the same barrier. One that has returned never will.
fn release_barrier(block: &mut [State]) -> Option<()> {
    let State::Waiting(barrier @ Request { kind: Kind::Barrier, .. }) = block[0] else {
        return None;
    };
    let reply = block.iter().map(|state| Some(state.meets(&barrier)?.value)).sum::<Option<_>>()?;
    block.fill(State::Ready { reply });
    Some(())
}

/// Every lane of the mask that has not returned must come to the same call as `first`.
fn release_warp_function(warp: &mut [State], first: usize) -> Option<()> {
    let State::Waiting(call @ Request { kind: Kind::Shuffle | Kind::Ballot, .. }) = warp[first]
    else {
        return None;
    };
    let takes_part = |lane: usize| call.lanes >> lane & 1 == 1;
    let mut members = Vec::new();
    for (lane, state) in warp.iter().enumerate() {
        if takes_part(lane) && !matches!(state, State::Finished) {
            members.push((lane, *state.meets(&call)?));
        }
    }
    let ballot = members.iter().fold(0, |bits, (lane, request)| bits | request.value << lane);
    let value_of = |source| members.iter().find(|(lane, _)| *lane == source as usize);
    for (lane, request) in &members {
        let shuffled = || value_of(request.source_lane).map_or(ABSENT, |(_, source)| source.value);
        let reply = if call.kind == Kind::Ballot { ballot } else { shuffled() };
        warp[*lane] = State::Ready { reply };
    }
    takes_part(first).then_some(())
}

fn explain_deadlock(block: &[State]) -> String {
    let describe = |state: &State| match state {
        State::Waiting(Request { kind: Kind::Barrier, line, .. }) => {
            format!("waits at the barrier on line {line}")
        }
        State::Waiting(Request { line, .. }) => format!("waits for its warp on line {line}"),
        State::Ready { .. } | State::Finished => "has returned".to_owned(),
    };
    let first = describe(&block[0]);
    let other = block.iter().map(describe).enumerate().find(|(_, other)| *other != first);
    match other {
        Some((index, other)) => format!("thread 0 {first}, but thread {index} {other}"),
        None => format!("every thread {first}, with masks that do not agree"),
    }
}
