//! Passes arrays between NumPy and the pipelines, with no copy either way.

use isokern_embed::__private::{Type, with_type};
use isokern_pipelines::arrays::{Array, Arrays, Element};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ptr;

pub type Named<'py> = Vec<(String, Bound<'py, PyUntypedArray>)>;

/// # Safety
/// The result is dropped before `given`, whose elements do not change meanwhile.
pub unsafe fn borrow(given: &Named<'_>) -> PyResult<Arrays> {
    let mut arrays = Arrays::new();
    for (name, array) in given {
        let typed = |element| {
            // SAFETY: nothing writes the elements, and they outlive the result.
            with_type!(element, |T| unsafe { array.cast().ok().map(|it| over::<T>(it)) })
        };
        match Type::NUMBERS.into_iter().find_map(typed) {
            Some(borrowed) => arrays.insert(name, borrowed?),
            None => arrays.insert_unreadable(name, &array.dtype().to_string()),
        }
    }
    Ok(arrays)
}

/// # Safety
/// As for [`borrow`].
unsafe fn over<T: Element + numpy::Element>(array: &Bound<'_, PyArrayDyn<T>>) -> PyResult<Array> {
    // SAFETY: nothing writes the elements, and they outlive the result.
    let values = unsafe { &*ptr::from_ref(array.as_slice()?) };
    Ok(Array::over(array.shape(), values.into()))
}

pub fn into_dict(py: Python<'_>, arrays: Arrays) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    'arrays: for (name, mut array) in arrays.into_arrays() {
        let shape = array.shape().to_vec();
        for element in Type::NUMBERS {
            with_type!(element, |T| match array.into_vec::<T>() {
                Ok(values) => {
                    dict.set_item(name, PyArray1::from_vec(py, values).reshape(shape)?)?;
                    continue 'arrays;
                }
                Err(other) => array = other,
            });
        }
        let switches = array.into_vec::<bool>().expect("an array holds numbers or switches");
        dict.set_item(name, PyArray1::from_vec(py, switches).reshape(shape)?)?;
    }
    Ok(dict)
}
