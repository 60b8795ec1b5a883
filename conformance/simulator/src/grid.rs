//! Runs the blocks of a launch one after another, and the warps of a block from barrier to barrier.

use crate::Options;
use crate::fault::Fault;
use crate::heap::{DIRT, Heap, Tracked};
use crate::memory::{Memory, Threads};
use crate::races::Clock;
use crate::traffic::Traffic;
use isokern_runtime::gpu::KernelLaunch;
use isokern_runtime::{Counts, Schedule};

/// A kernel that has been loaded.
pub(crate) trait Program: Send {
    fn shape(&self) -> &Shape;

    /// What the kernel finds in [`Space::Arguments`](crate::memory::Space::Arguments).
    fn arguments(&self, launch: &KernelLaunch<'_>) -> Vec<u8>;

    fn new_warp(&self) -> Box<dyn Warp + '_>;
}

#[derive(Default)]
pub(crate) struct Shape {
    pub name: String,
    pub warp_width: u32,
    pub in_lockstep: bool,
    /// Their padding is copied before anything has written it.
    pub has_locals_in_shared: bool,
    pub max_threads: u32,
    pub shared_bytes: usize,
    /// Of each thread, as its compiler laid it out.
    pub stack_bytes: usize,
    /// What the simulator needs beyond that, to pass arguments to functions.
    pub call_bytes: usize,
    /// The allocations that hold its code and constants.
    pub constants: Vec<u64>,
}

pub(crate) trait Warp {
    /// Puts it at the start of the kernel.
    fn start(&mut self, position: Position);

    /// Runs it to the next barrier or to its end. `vote` is the outcome of the one that it waited at.
    fn run(
        &mut self,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
        vote: bool,
    ) -> Result<Option<Barrier>, Fault>;
}

#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub blocks: u32,
    pub block: u32,
    pub threads: u32,
    pub first_thread: u32,
    /// One bit for each lane that exists.
    pub lanes: u64,
}

pub(crate) struct Barrier {
    /// Which instruction it is.
    pub index: usize,
    /// Whether any of the warp's threads voted true there.
    pub vote: bool,
}

struct Running<'a> {
    warp: Box<dyn Warp + 'a>,
    threads: Threads,
}

/// An error comes with the block that met it.
pub(crate) fn run(
    program: &dyn Program,
    launch: &KernelLaunch<'_>,
    heap: &mut Heap,
    clock: &mut Clock,
    options: Options,
) -> Result<Counts, (u32, Fault)> {
    let shape = program.shape();
    if clock.now > u32::MAX / 2 {
        heap.forget_history();
        *clock = Clock::default();
    }
    let mut memory = Memory {
        heap,
        shared: Tracked::new(shape.shared_bytes).unwrap_or_default(),
        may_read_unwritten: shape.has_locals_in_shared,
        arguments: program.arguments(launch),
        clock: Clock { launch: clock.now + 1, ..*clock },
        counts: Counts::default(),
        traffic: options.counts_traffic.then(Traffic::default),
        printer: Default::default(),
        race: None,
    };
    memory.counts.threads = u64::from(launch.blocks) * u64::from(launch.threads);
    memory.counts.stack_bytes = shape.stack_bytes as u64;

    let mut order = Order::new(options.schedule);
    let (mut blocks, mut spare) = (Vec::from_iter(0..launch.blocks), Vec::new());
    order.arrange(&mut blocks);
    let mut race = None;
    let outcome = blocks.into_iter().try_for_each(|block| {
        let outcome = run_block(program, launch, block, &mut memory, &mut order, &mut spare);
        race = race.take().or(memory.race.take().map(|it| (block, it)));
        outcome.map_err(|it| (block, it))
    });
    *clock = memory.clock;
    outcome?;
    // Segments overlap if their offsets fall. The kernel reports that, and its output is not used.
    let status = launch.pointers.first().and_then(|&it| memory.heap.bytes(it as u64, 4));
    let has_failed = status.is_some_and(|word| word != [0; 4]);
    race.filter(|_| !has_failed).map_or(Ok(memory.counts), Err)
}

fn run_block<'a>(
    program: &'a dyn Program,
    &KernelLaunch { blocks, threads, .. }: &KernelLaunch<'_>,
    block: u32,
    memory: &mut Memory<'_>,
    order: &mut Order,
    spare: &mut Vec<Running<'a>>,
) -> Result<(), Fault> {
    let &Shape { warp_width, in_lockstep, stack_bytes, call_bytes, .. } = program.shape();
    memory.clock.now += 1;
    (memory.clock.block, memory.clock.barrier) = (memory.clock.now, memory.clock.now);
    memory.traffic.iter_mut().for_each(Traffic::start_block);

    let mut starts = Vec::from_iter((0..threads).step_by(warp_width as usize));
    order.arrange(&mut starts);
    let mut waiting = Vec::new();
    for first_thread in starts {
        let mut running = spare.pop().unwrap_or_else(|| {
            let stack_size = stack_bytes + call_bytes;
            // A wave saves some registers for all its lanes, even those that have no thread.
            let lanes = if in_lockstep { warp_width } else { warp_width.min(threads) };
            let stacks = vec![DIRT; stack_size * lanes as usize];
            Running {
                warp: program.new_warp(),
                threads: Threads {
                    first: 0,
                    in_lockstep,
                    stack_size,
                    stacks,
                    ..Threads::default()
                },
            }
        });
        let lanes = u64::MAX >> (64 - warp_width.min(threads - first_thread));
        running.warp.start(Position { blocks, block, threads, first_thread, lanes });
        running.threads.first = first_thread;
        running.advance(memory, false, &mut waiting, spare)?;
    }
    while let Some((first, _)) = waiting.first() {
        if waiting.iter().any(|(barrier, _)| barrier.index != first.index) {
            return Err(Fault::Deadlock);
        }
        memory.clock.now += 1;
        memory.clock.barrier = memory.clock.now;
        memory.counts.barriers += 1;
        let vote = waiting.iter().any(|(barrier, _)| barrier.vote);
        let mut released = std::mem::take(&mut waiting);
        released.sort_by_key(|(_, running)| running.threads.first);
        order.arrange(&mut released);
        for (_, running) in released {
            running.advance(memory, vote, &mut waiting, spare)?;
        }
    }
    Ok(())
}

impl Running<'_> {
    fn advance(
        mut self,
        memory: &mut Memory<'_>,
        vote: bool,
        waiting: &mut Vec<(Barrier, Self)>,
        finished: &mut Vec<Self>,
    ) -> Result<(), Fault> {
        match self.warp.run(memory, &mut self.threads, vote)? {
            Some(barrier) => waiting.push((barrier, self)),
            None => finished.push(self),
        }
        Ok(())
    }
}

enum Order {
    Forward,
    Reversed,
    Shuffled(fastrand::Rng),
}

impl Order {
    fn new(schedule: Schedule) -> Self {
        match schedule {
            Schedule::Reversed => Self::Reversed,
            Schedule::Shuffled(seed) => Self::Shuffled(fastrand::Rng::with_seed(seed)),
            _ => Self::Forward,
        }
    }

    fn arrange<T>(&mut self, ascending: &mut [T]) {
        match self {
            Self::Forward => {}
            Self::Reversed => ascending.reverse(),
            Self::Shuffled(random) => random.shuffle(ascending),
        }
    }
}

/// The bytes of each argument of a launch.
pub(crate) fn each_argument(launch: &KernelLaunch<'_>) -> impl Iterator<Item = Vec<u8>> {
    let pointers = launch.pointers.iter().map(|address| address.to_le_bytes().to_vec());
    [launch.parameters.to_vec()].into_iter().chain(pointers)
}
