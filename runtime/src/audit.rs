//! Runs some launches again on the CPU, and compares all that they wrote.

use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::hazards::Access;
use crate::launch::Launch;
use crate::loaded::Ready;
use crate::lock::lock;
use crate::{Context, Error, Failure, KernelHandle, Memory, NativeCode, Program, elements};
use isokern_core::__private::Transfer;
use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::num::NonZero;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

/// Chooses the launches of a device that are audited.
pub struct Auditor {
    every: NonZero<u64>,
    cpu: Arc<Context>,
    /// Each kernel has its own count, or a job of as many launches would always show the same one.
    launches: Mutex<HashMap<TypeId, u64>>,
}

/// The second run of one launch.
pub(crate) struct Audit {
    cpu: Arc<Context>,
    again: Launch,
    /// The views whose elements depend on the schedule.
    unordered: Vec<usize>,
    buffer_slots: Vec<usize>,
    argument_size: usize,
}

/// How an audit moves one element between a device's layout and the host's.
#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    host_size: usize,
    /// # Safety
    /// The pointer is to room for as many values as the bytes hold.
    load: unsafe fn(&[u8], NonNull<u8>) -> Result<(), Failure>,
    /// Makes their NaNs canonical, and writes them over zeros.
    ///
    /// # Safety
    /// The pointer is to as many values as the bytes have room for.
    store: unsafe fn(NonNull<u8>, &mut [u8]),
}

impl Conversion {
    pub fn of<T: Transfer>() -> Self {
        Self {
            host_size: size_of::<T>(),
            load: |bytes, values| {
                elements::with_stack_for::<T>(|| {
                    for (index, stored) in bytes.chunks_exact(T::LAYOUT.size).enumerate() {
                        // SAFETY: there is room for that many values.
                        unsafe { values.cast::<T>().add(index).write(T::load(stored)) };
                    }
                })
            },
            store: |values, bytes| {
                for (index, stored) in bytes.chunks_exact_mut(T::LAYOUT.size).enumerate() {
                    // SAFETY: there are that many values, which only the audit has.
                    let value = unsafe { values.cast::<T>().add(index).as_mut() };
                    value.canonicalize();
                    value.store(stored);
                }
            },
        }
    }
}

impl Auditor {
    /// # Safety
    /// `cpu` runs native code on one thread. Nothing has ruled out that segments overlap.
    pub unsafe fn new(every: NonZero<u64>, cpu: Arc<Context>) -> Self {
        Self { every, cpu, launches: Mutex::default() }
    }

    /// Counts a launch, and prepares its audit if it is due.
    pub(crate) fn choose(
        &self,
        kernel: &KernelHandle,
        native: NativeCode,
        program: &Program,
        (units, bound): (usize, &dyn BoundArguments),
        unordered: Vec<usize>,
    ) -> Result<Option<Box<Audit>>, Failure> {
        let opts_out = kernel.options().fast_math() || kernel.options().racy_atomics();
        if opts_out || program.prints || *kernel == crate::nans::kernel() {
            return Ok(None);
        }
        let earlier = *lock(&self.launches).entry(kernel.id).and_modify(|it| *it += 1).or_default();
        if earlier % self.every != 0 {
            return Ok(None);
        }
        let ready = self.cpu.load(kernel, native, false)?.ready_for(&self.cpu, bound)?;
        Ok(Some(Box::new(Audit {
            cpu: Arc::clone(&self.cpu),
            again: Launch { kernel: kernel.name(), ready, units, views: Vec::new(), audit: None },
            unordered,
            buffer_slots: program.buffer_slots.clone(),
            argument_size: kernel.argument_size,
        })))
    }
}

impl fmt::Debug for Auditor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auditor").field("every", &self.every).finish_non_exhaustive()
    }
}

impl Audit {
    /// # Safety
    /// As for [`Launch::run`].
    pub unsafe fn run(
        &self,
        context: &Context,
        launch: &Launch,
        bound: &dyn BoundArguments,
    ) -> Result<(), Error> {
        debug_assert!(matches!(launch.ready, Ready::Source(_)));
        let blame = |failure| context.error(failure).in_kernel(launch.kernel);
        // Behind a failure on a borrowed stream, the launch would skip itself.
        context.finish()?;
        // SAFETY: nothing else writes the views.
        let copies = launch.views.iter().map(|view| unsafe { self.copy_of(view) });
        let copies = copies.collect::<Result<Vec<_>, _>>().map_err(blame)?;

        // SAFETY: `bound` was prepared with the launch, whose views nothing else uses.
        let found = unsafe { launch.run_once(context, bound) }.and_then(|()| context.finish());
        if found.as_ref().is_err_and(|error| failed_item(error).is_none()) {
            return found;
        }
        // SAFETY: the arguments are those of the same kernel, with a copy of each view.
        let expected = unsafe { self.again.run_once(&self.cpu, &*self.rebind(bound, &copies)) };
        match (found, expected) {
            (Ok(()), Ok(())) => {}
            (_, Err(error)) if failed_item(&error).is_none() => return Err(error),
            (Err(found), Err(expected)) if failed_item(&found) == failed_item(&expected) => {
                return Err(found);
            }
            (found, expected) => {
                let tell = |outcome: Result<(), Error>| {
                    outcome
                        .err()
                        .map_or("no failed check".to_owned(), |it| format!("\"{}\"", it.failure()))
                };
                let (found, expected) = (tell(found), tell(expected));
                return Err(blame(Failure::Audit { element: None, found, expected }));
            }
        }
        for (index, (view, copy)) in launch.views.iter().zip(&copies).enumerate() {
            if view.access == Access::Write && !self.unordered.contains(&index) {
                // SAFETY: the launch is over, and nothing else uses the view.
                unsafe { self.compare(index, view, &**copy) }.map_err(blame)?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// Nothing writes the view meanwhile.
    unsafe fn copy_of(&self, view: &Use) -> Result<Box<dyn Memory>, Failure> {
        let Conversion { host_size, load, .. } = view.allocation.element.conversion;
        let copy = self.cpu.backend.allocate(view.len.saturating_mul(host_size))?;
        let mut bytes = elements::zeros::<u8>(view.bytes())?;
        // SAFETY: the view lies inside its allocation, and the copy has room for its elements.
        unsafe {
            elements::read_bytes(&view.allocation, view.byte_offset(), &mut bytes[..])?;
            load(&bytes, start_of(&*copy)).map(|()| copy)
        }
    }

    /// The same arguments, with the address of its copy in place of each view's number.
    fn rebind<'a>(
        &self,
        bound: &'a dyn BoundArguments,
        copies: &[Box<dyn Memory>],
    ) -> Box<dyn BoundArguments + 'a> {
        let mut bytes = vec![0; self.argument_size];
        bound.write_to(&mut bytes);
        for &slot in &self.buffer_slots {
            let slot = &mut bytes[slot..][..size_of::<usize>()];
            if let Some(view) = usize::load(slot).checked_sub(1) {
                start_of(&*copies[view]).as_ptr().expose_provenance().store(slot);
            }
        }
        bound.read_from(&bytes)
    }

    /// # Safety
    /// Nothing writes the view meanwhile, and `expected` is a copy of it.
    unsafe fn compare(
        &self,
        index: usize,
        view: &Use,
        expected: &dyn Memory,
    ) -> Result<(), Failure> {
        // Neither padding nor the bits of a NaN count.
        let canonical = |copy: &dyn Memory| {
            let mut bytes = elements::zeros::<u8>(view.bytes())?;
            // SAFETY: the copy has the view's elements.
            unsafe { (view.allocation.element.conversion.store)(start_of(copy), &mut bytes) };
            view.floats.inspect(|floats| (floats.canonicalize)(&mut bytes));
            Ok::<_, Failure>(bytes)
        };
        // SAFETY: nothing writes the view.
        let (found, expected) =
            (canonical(&*unsafe { self.copy_of(view) }?)?, canonical(expected)?);
        let Some(at) = found.iter().zip(&expected).position(|(a, b)| a != b) else { return Ok(()) };
        let size = view.floats.map_or(view.allocation.element.stride, |floats| floats.size);
        // Of a long element, the word with the first difference.
        let word = at - at % size % 8;
        let shown = word..(word + 8).min(at - at % size + size).min(found.len());
        let bits = |bytes: &[u8]| {
            let value =
                bytes[shown.clone()].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            let place = if size > 8 { format!(" at byte {}", word % size) } else { String::new() };
            format!("{value:#0width$x}{place}", width = 2 + 2 * shown.len())
        };
        let element = Some((index + 1, at / size));
        Err(Failure::Audit { element, found: bits(&found), expected: bits(&expected) })
    }
}

fn failed_item(error: &Error) -> Option<usize> {
    if let Failure::Check { item, .. } = error.failure() { Some(*item) } else { None }
}

fn start_of(copy: &dyn Memory) -> NonNull<u8> {
    copy.host_address().expect("the CPU's memory has an address")
}
