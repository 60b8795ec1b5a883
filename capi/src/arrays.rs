use crate::call::locally;
use isokern_embed::__private::*;
use isokern_pipelines::arrays::{Array, Arrays};
use std::ffi::{CString, c_char, c_void};
use std::slice;

/// Arrays whose names C can read.
pub(crate) struct Listed {
    arrays: Arrays,
    names: Vec<CString>,
}

// SAFETY: the kind is this type's alone.
unsafe impl Object for Listed {
    const KIND: Kind = Kind::Arrays;
    type Opaque = isokern_arrays;
}

impl Listed {
    pub fn new(arrays: Arrays) -> Self {
        let names = arrays.names().flat_map(CString::new).collect();
        Self { arrays, names }
    }

    fn describe(&self, index: usize) -> Option<isokern_array> {
        let name = self.names.get(index)?;
        let array = self.arrays.get(name.to_str().ok()?)?;
        let (element, data) = elements(array);
        Some(isokern_array {
            struct_size: size_of::<isokern_array>(),
            name: name.as_ptr(),
            r#type: element as isokern_type,
            rank: array.shape().len(),
            shape: array.shape().as_ptr(),
            data,
            bytes: array.len() * element.size(),
        })
    }
}

fn elements(array: &Array) -> (Type, *const c_void) {
    let as_number =
        |element| Some((element, with_type!(element, |T| array.as_slice::<T>()?.as_ptr().cast())));
    let as_switch = || Some((Type::U8, array.as_slice::<bool>()?.as_ptr().cast()));
    let found = Type::NUMBERS.into_iter().find_map(as_number).or_else(as_switch);
    found.expect("an array holds numbers or switches")
}

/// # Safety
/// The arrays are as the header asks, and stay unchanged for as long as the result lives.
pub(crate) unsafe fn borrow_all(given: &[isokern_array]) -> Result<Arrays, Refusal> {
    let mut arrays = Arrays::new();
    for (index, array) in given.iter().enumerate() {
        // SAFETY: the name is null or ends in NUL.
        let name = unsafe { pointer::text(array.name, "name") }
            .map_err(|refusal| refusal.about(format_args!("input[{index}]")))?;
        let borrowed = match arrays.get(name) {
            Some(_) => Err(Refusal::argument("it is given twice")),
            // SAFETY: the array's data outlives the call.
            None => unsafe { borrow(array) },
        };
        let about =
            |refusal: Refusal| refusal.about(format_args!("array `{}`", name.escape_debug()));
        arrays.insert(name, borrowed.map_err(about)?);
    }
    Ok(arrays)
}

unsafe fn borrow(array: &isokern_array) -> Result<Array, Refusal> {
    let (element, bytes) = (Type::new(array.r#type)?, array.bytes);
    // SAFETY: the shape has `rank` entries.
    let shape = unsafe { pointer::list(array.shape, array.rank, "shape") }?;
    let count = shape.iter().try_fold(1, |count: usize, &len| count.checked_mul(len));
    let Some(count) = count.filter(|count| count.checked_mul(element.size()) == Some(bytes)) else {
        let reason =
            format_args!("{bytes} bytes are not an array of {element} with shape {shape:?}");
        return Err(Refusal::argument(reason));
    };
    let data = pointer::elements(array.data, element, count, "data")?;
    Ok(with_type!(element, |T| {
        // SAFETY: the data outlives the call, and the size and alignment have been checked.
        let values = unsafe { slice::from_raw_parts(data.cast::<T>().as_ptr(), count) };
        Array::over(shape, values.into())
    }))
}

/// How many arrays there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_arrays_count(
    arrays: *const isokern_arrays,
    result: *mut usize,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    locally(|| unsafe {
        pointer::deliver(result, "result", || {
            Ok(Handle::<Listed>::get(arrays, "arrays")?.names.len())
        })
    })
}

/// Describes one array, in the order of their names. Set the `struct_size` of `result` first. Its
/// pointers last as long as `arrays`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_arrays_at(
    arrays: *const isokern_arrays,
    index: usize,
    result: *mut isokern_array,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    locally(|| unsafe {
        let listed = Handle::<Listed>::get(arrays, "arrays")?;
        let count = listed.names.len();
        let missing = || Refusal::argument(format_args!("`index` is {index}, of {count} arrays"));
        pointer::write(result, &listed.describe(index).ok_or_else(missing)?, "result")
    })
}

/// Like `isokern_arrays_at`, for the array of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_arrays_find(
    arrays: *const isokern_arrays,
    name: *const c_char,
    result: *mut isokern_array,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    locally(|| unsafe {
        let (listed, name) =
            (Handle::<Listed>::get(arrays, "arrays")?, pointer::text(name, "name")?);
        let index = listed.names.iter().position(|known| known.as_bytes() == name.as_bytes());
        let missing =
            || Refusal::argument(format_args!("the arrays are {:?}, not {name:?}", listed.names));
        let array = index.and_then(|index| listed.describe(index)).ok_or_else(missing)?;
        pointer::write(result, &array, "result")
    })
}

/// Frees their names, shapes and data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_arrays_destroy(arrays: *mut isokern_arrays) {
    if !arrays.is_null() {
        // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
        locally(|| unsafe { Handle::<Listed>::destroy(arrays, "arrays") });
    }
}
