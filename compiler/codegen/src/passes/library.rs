//! Prepares the functions of a header, which C++ calls from one thread.

use super::{inline, spaces, tidy, verify};
use crate::Error;
use crate::export::PublicFunction;
use crate::ir::{Module, Statement, walk};

pub(crate) fn prepare(mut module: Module, public: &mut [PublicFunction]) -> Result<Module, Error> {
    verify::verify(&module)?;
    for (_, function) in module.functions.iter() {
        let mut is_parallel = false;
        walk(&function.body, &mut |statement| {
            is_parallel |= matches!(
                statement,
                Statement::Phase { .. }
                    | Statement::Atomic { .. }
                    | Statement::Barrier { .. }
                    | Statement::Thread { .. }
            );
        });
        if is_parallel {
            let reason = "C++ cannot call a function that uses blocks, threads or atomics".into();
            return Err(Error::Unsupported { location: function.location, reason });
        }
    }
    inline::inline_and_tidy(&mut module);
    let mut module = spaces::infer_for_callers(&module, public)?;
    for function in module.functions.ids() {
        tidy::tidy(&mut module, function);
    }
    Ok(module)
}
