//! Orders work by the buffers that it uses: a read follows the last write, and a write follows
//! everything.

use crate::event::{Event, Moment, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// The queued work that uses one buffer.
#[derive(Default)]
pub(crate) struct Users {
    writer: Option<Event>,
    /// Since that write, the last of each queue.
    readers: Vec<Event>,
}

/// What must be over before some work starts.
pub(crate) struct Dependencies {
    submitted: Moment,
    /// Their failure is the work's too, unless it had been reported by then.
    inputs: Vec<Event>,
    predecessors: Vec<Event>,
}

impl Users {
    pub fn conflicts(&mut self, access: Access, found: &mut Dependencies) {
        self.writer.take_if(|writer| writer.is_settled());
        self.readers.retain(|reader| !reader.is_over());
        found.inputs.extend(self.writer.clone());
        if access == Access::Write {
            found.predecessors.extend_from_slice(&self.readers);
        }
    }

    /// The work has been made to wait for its conflicts.
    pub fn add(&mut self, access: Access, work: Event) {
        match access {
            Access::Read => {
                self.readers.retain(|reader| reader.queue() != work.queue());
                self.readers.push(work);
            }
            Access::Write => *self = Self { writer: Some(work), readers: Vec::new() },
        }
    }
}

impl Default for Dependencies {
    fn default() -> Self {
        Self { submitted: Moment::now(), inputs: Vec::new(), predecessors: Vec::new() }
    }
}

impl Dependencies {
    pub fn add(&mut self, input: Event) {
        self.inputs.push(input);
    }

    /// Whether the work can go on a stream now, given which other work is ahead of it there.
    pub fn are_met_in_order(&self, is_ahead: impl Fn(&Event) -> bool) -> bool {
        self.predecessors.iter().all(|it| it.is_over() || is_ahead(it))
            && self.inputs.iter().all(|it| it.has_succeeded() || is_ahead(it))
    }

    /// Waits for all, even after a failure: later work follows them only by following this work.
    pub fn wait(&self) -> Outcome {
        self.predecessors.iter().for_each(|event| drop(event.outcome()));
        let faults = self.inputs.iter().filter_map(|event| event.outcome().err());
        let fresh = faults.filter(|fault| !fault.was_reported_by(self.submitted));
        fresh.map(Err).fold(Ok(()), Result::and)
    }
}
