use crate::{DeviceInfo, Failure};
use std::fmt;

/// A [`Failure`], with the backend, device and kernel that it concerns.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    backend: Option<&'static str>,
    device: Option<DeviceInfo>,
    kernel: Option<&'static str>,
    failure: Failure,
}

impl Error {
    /// What went wrong.
    pub fn failure(&self) -> &Failure {
        &self.0.failure
    }

    /// The backend concerned: `cpu`, `opencl`, `cuda` or `hip`.
    pub fn backend(&self) -> Option<&'static str> {
        self.0.backend
    }

    /// The device concerned, if one was found.
    pub fn device(&self) -> Option<&DeviceInfo> {
        self.0.device.as_ref()
    }

    /// The kernel concerned, with its path.
    pub fn kernel(&self) -> Option<&'static str> {
        self.0.kernel
    }
}

#[doc(hidden)]
impl Error {
    pub fn of_backend(backend: &'static str, failure: Failure) -> Self {
        let mut error = Self::from(failure);
        error.0.backend = Some(backend);
        error
    }

    pub fn of_device(device: &DeviceInfo, failure: Failure) -> Self {
        let mut error = Self::of_backend(device.backend, failure);
        error.0.device = Some(device.clone());
        error
    }

    pub fn in_kernel(mut self, kernel: &'static str) -> Self {
        self.0.kernel = Some(kernel);
        self
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self(Box::new(Details { backend: None, device: None, kernel: None, failure }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.device(), self.backend()) {
            (Some(device), _) => write!(f, "{device}: ")?,
            (None, Some(backend)) => write!(f, "{backend}: ")?,
            (None, None) => {}
        }
        if let Some(kernel) = self.kernel() {
            write!(f, "kernel `{kernel}`: ")?;
        }
        self.failure().fmt(f)
    }
}

/// The same text as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
