//! Device functions and types as a header for C++, CUDA and HIP.

mod probe;

use crate::__private::{Function, Type};
use crate::{DeviceType, LanguageError};
use isokern_runtime::export::{Exports, Name, Probe};
use std::fmt;

/// A `#[gpu_hd]` function or method, by its path, for a [`Header`].
///
/// A generic one needs its arguments, as in `device_fn!(smooth::<f32>)`. It can have up to 12
/// parameters.
#[macro_export]
macro_rules! device_fn {
    ($function:expr) => {
        $crate::DeviceFn::new($crate::__private::described!($function))
    };
}

/// What [`device_fn!`] gives.
#[derive(Clone, Copy)]
pub struct DeviceFn(Function);

impl DeviceFn {
    #[doc(hidden)]
    pub fn new(function: Function) -> Self {
        Self(function)
    }
}

impl fmt::Debug for DeviceFn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceFn").finish_non_exhaustive()
    }
}

/// Prints device functions, and the types that they take, as one header that C++17, CUDA and HIP
/// can all include. It needs no library.
///
/// ```
/// use isokern::{Header, device_fn, prelude::*};
///
/// #[gpu_hd]
/// fn attenuated(charge: f32, drift: f32) -> f32 {
///     charge * math::exp(-drift)
/// }
///
/// let text = Header::new("tpc").function("attenuated", device_fn!(attenuated)).print()?;
/// assert!(text.contains("float attenuated(float charge, float drift, Status& status)"));
/// # Ok::<(), isokern::LanguageError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Header {
    namespace: Name,
    functions: Vec<(Name, Function)>,
    types: Vec<(Name, Type)>,
}

impl Header {
    /// A header with a namespace, such as `tpc::dedx`, that no other may share.
    #[track_caller]
    pub fn new(namespace: &str) -> Self {
        Self { namespace: Name::new(namespace), functions: Vec::new(), types: Vec::new() }
    }

    /// Adds a function under a name, and the types in its signature under theirs.
    #[track_caller]
    pub fn function(mut self, name: &str, function: DeviceFn) -> Self {
        self.functions.push((Name::new(name), function.0));
        self
    }

    /// Adds a type that no function mentions, or gives one another name.
    #[track_caller]
    pub fn ty<T: DeviceType>(mut self, name: &str) -> Self {
        self.types.push((Name::new(name), Type::full::<T>()));
        self
    }

    /// The text of the header. The same contents always give the same text.
    pub fn print(&self) -> Result<String, LanguageError> {
        let Self { namespace, functions, types } = self;
        let probe = Probe { function: probe::function(), expected: &probe::expected() };
        isokern_runtime::header(&Exports { namespace, functions, types, probe })
    }
}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Header").field("namespace", &self.namespace.text).finish_non_exhaustive()
    }
}
