use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

/// Hands one value to a thread that is polling for it. That takes one cache line's journey, where
/// a task for the pool takes a microsecond.
#[repr(align(128))]
pub(crate) struct Mailbox<T> {
    /// Null while closed, `open()` while empty, and else from `Arc::into_raw`.
    state: AtomicPtr<T>,
    value: PhantomData<Arc<T>>,
}

impl<T> Mailbox<T> {
    pub fn new() -> Self {
        Self { state: AtomicPtr::default(), value: PhantomData }
    }

    /// Only the mailbox's one reader calls this, and then [`receive`](Self::receive).
    pub fn open(&self) {
        self.state.store(open(), Ordering::Relaxed);
    }

    /// Gives the value back unless the mailbox is open and empty.
    pub fn send(&self, value: Arc<T>) -> Result<(), Arc<T>> {
        let raw = Arc::into_raw(value).cast_mut();
        let sent = self.state.compare_exchange(open(), raw, Ordering::Release, Ordering::Relaxed);
        // SAFETY: nobody else has seen the pointer, so its reference is still this call's.
        sent.map(drop).map_err(|_| unsafe { Arc::from_raw(raw) })
    }

    /// Polls until a value comes or `is_patient` ends, and closes the mailbox.
    pub fn receive(&self, mut is_patient: impl FnMut() -> bool) -> Option<Arc<T>> {
        while self.state.load(Ordering::Relaxed) == open() && is_patient() {
            std::hint::spin_loop();
        }
        let raw = self.state.swap(ptr::null_mut(), Ordering::Acquire);
        // SAFETY: any other pointer carries the reference that `send` gave up, and is taken once.
        (!raw.is_null() && raw != open()).then(|| unsafe { Arc::from_raw(raw) })
    }
}

/// An address that no allocation has.
fn open<T>() -> *mut T {
    ptr::without_provenance_mut(1)
}

#[cfg(test)]
mod tests {
    use super::Mailbox;
    use std::sync::Arc;

    #[test]
    fn only_an_open_and_empty_mailbox_takes_a_value() {
        let mailbox = Mailbox::new();
        assert_eq!(mailbox.send(Arc::new(1)), Err(Arc::new(1)));
        mailbox.open();
        assert_eq!(mailbox.send(Arc::new(2)), Ok(()));
        assert_eq!(mailbox.send(Arc::new(3)), Err(Arc::new(3)));
        assert_eq!(mailbox.receive(|| false), Some(Arc::new(2)));

        mailbox.open();
        assert_eq!(mailbox.receive(|| false), None);
        assert_eq!(mailbox.send(Arc::new(4)), Err(Arc::new(4)));
    }
}
