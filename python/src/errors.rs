//! From Rust's errors to the package's exceptions.

use isokern_embed::__private::*;
use pyo3::{PyErr, import_exception};

import_exception!(isokern._errors, ArgumentError);
import_exception!(isokern._errors, CheckError);
import_exception!(isokern._errors, DeviceError);
import_exception!(isokern._errors, InputError);
import_exception!(isokern._errors, LimitError);
import_exception!(isokern._errors, UnavailableError);

pub fn of_refusal(refusal: impl Into<Refusal>) -> PyErr {
    let Refusal { status, message } = refusal.into();
    match status {
        ISOKERN_ERROR_ARGUMENT | ISOKERN_ERROR_BUSY => ArgumentError::new_err(message),
        ISOKERN_ERROR_UNAVAILABLE | ISOKERN_ERROR_VERSION => UnavailableError::new_err(message),
        ISOKERN_ERROR_LIMIT => LimitError::new_err(message),
        ISOKERN_ERROR_REJECTED => InputError::new_err(message),
        ISOKERN_ERROR_CHECK | ISOKERN_ERROR_PANIC => CheckError::new_err(message),
        _ => DeviceError::new_err(message),
    }
}

pub fn of_pipeline(error: isokern_pipelines::Error) -> PyErr {
    use isokern_pipelines::Error::*;
    match error {
        Device(error) => of_refusal(error),
        Rejected(it) => InputError::new_err((it.to_string(), it.array)),
        // Its own message names an option of the program.
        NoMapping => {
            let reason = "array `pages`: link-based and dense pages need O2's channel mapping; pass \
                          the folder of its TABLE-*.txt files as `mapping`, or set O2_ROOT";
            InputError::new_err((reason, "pages"))
        }
        Generate { .. } => ArgumentError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}
