//! From printed source to a loaded module, through a bundle or the cache on disk.

use crate::compiler_log;
use crate::{Activity, Code, Context, Failure, Module, Program, Source, StandardFloatMode};
use std::time::Instant;

pub(crate) fn load(
    context: &Context,
    kernel: &'static str,
    program: &Program,
    fast_math: bool,
) -> Result<Box<dyn Module>, Failure> {
    // A compiler in this process folds constants in the thread's floating-point mode.
    let _mode = StandardFloatMode::enter();
    let (backend, started) = (&context.backend, Instant::now());
    let source = Source { text: &program.text, entry: &program.entry, fast_math };
    // A module takes memory for its code and its threads' stacks.
    let load_binary =
        |binary: &[u8]| context.pool.making_room(|| backend.load_binary(source, binary));
    if let Some(section) = context.bundled()? {
        let module = load_binary(section.binary(kernel, source)?)?;
        context.record_load(Activity::Unbundle, kernel, started);
        return Ok(module);
    }
    let entry =
        backend.fingerprint(fast_math).and_then(|it| context.settings.cache.entry(&it, source));

    if let Some(binary) = entry.as_ref().and_then(|entry| entry.read()) {
        match load_binary(&binary) {
            Ok(module) => {
                context.record_load(Activity::CacheHit, kernel, started);
                return Ok(module);
            }
            Err(failure) => tracing::warn!(kernel, %failure, "the cached kernel does not load"),
        }
    }

    let module = context.pool.making_room(|| backend.load(Code::Source(source)));
    let module = module.map_err(|failure| {
        let Failure::Compile { .. } = failure else { return failure };
        // Past a `#line`, the numbers in a log no longer tell which printed line is meant.
        let text = &program.text_without_line_marks();
        let again = backend.load(Code::Source(Source { text, ..source }));
        again.err().map_or(failure, |failure| compiler_log::explain(failure, program))
    })?;
    if let Some(entry) = entry
        && let Some(binary) = module.binary()
    {
        entry.write(&binary);
    }
    context.record_load(Activity::Compile, kernel, started);
    Ok(module)
}
