//! Prepares the functions of a header, which C++ calls from one thread.

use super::{Pipeline, inline, spaces, tidy_all};
use crate::Error;
use crate::export::PublicFunction;
use crate::ir::{Module, Statement, walk};

pub(crate) fn run(module: Module, public: &mut [PublicFunction]) -> Result<Module, Error> {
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
    let mut observer = |_, _: &dyn std::fmt::Display| {};
    let mut passes = Pipeline::start(module, &mut observer)?;
    passes.run("inline", inline::inline_and_tidy)?;
    passes.replace("spaces", |module| spaces::infer_for_callers(module, public))?;
    passes.run("tidy", tidy_all)?;
    Ok(passes.module)
}
