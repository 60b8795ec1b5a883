use crate::Failure;
use crate::lock::lock;
use std::sync::Mutex;

/// A value that the first thread to need it makes, while the others wait. A failure is not
/// remembered, since its cause may pass.
pub(crate) struct Lazy<T>(Mutex<Option<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> Lazy<T> {
    pub fn is_made(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn get(&self, make: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        match &mut *lock(&self.0) {
            Some(value) => Ok(value.clone()),
            empty => Ok(empty.insert(make()?).clone()),
        }
    }
}
