use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use disqualified::ShortName;
use isokern::{KernelHandle, Target};
use isokern_pipelines::Pipeline;

#[derive(clap::Args)]
pub struct Arguments {
    /// A kernel, or a pipeline for all of its kernels
    #[arg(required_unless_present = "list")]
    kernel: Option<String>,
    /// The language to print
    #[arg(long, value_parser = target_parser(), required_unless_present = "list")]
    target: Option<Target>,
    /// Print the compiler's IR after this pass, such as lower, inline or tidy, in place of source
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    /// List the kernels of each pipeline
    #[arg(long, exclusive = true)]
    list: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (Some(name), Some(target)) = (&arguments.kernel, arguments.target) else {
        return crate::print(&Pipeline::all().iter().map(listing).collect::<String>());
    };
    let kernels = match Pipeline::named(name) {
        Some(pipeline) => pipeline.kernels(),
        None => vec![find(name)?],
    };
    let text = |kernel: &KernelHandle| match &arguments.after {
        Some(pass) => ir_after(kernel, target, pass),
        None => Ok(kernel.source(target)?),
    };
    crate::print(&kernels.iter().map(text).collect::<Result<Vec<_>>>()?.join("\n"))
}

fn ir_after(kernel: &KernelHandle, target: Target, wanted: &str) -> Result<String> {
    let (mut passes, mut found) = (Vec::new(), None);
    kernel.observe(target, "", &mut |pass, ir| {
        passes.push(pass);
        found = found.take().or_else(|| (pass == wanted).then(|| ir.to_string()));
    })?;
    let name = ShortName(kernel.name()).to_string();
    found.with_context(|| format!("{name} has no pass {wanted:?}, only {}", passes.join(", ")))
}

fn listing(pipeline: &Pipeline) -> String {
    let line = |kernel: &KernelHandle| format!("  {}\n", ShortName(kernel.name()));
    format!("{}\n{}", pipeline.name(), pipeline.kernels().iter().map(line).collect::<String>())
}

/// The kernel of a name, whose paths do not matter, nor its generic arguments if it has one set.
fn find(name: &str) -> Result<KernelHandle> {
    let wanted = ShortName(name).to_string().replace(' ', "");
    let mut kernels: Vec<_> = Pipeline::all().iter().flat_map(Pipeline::kernels).collect();
    kernels.sort_by_key(KernelHandle::name);
    kernels.dedup();
    kernels.retain(|kernel| {
        let known = ShortName(kernel.name()).to_string().replace(' ', "");
        known == wanted || known.split('<').next() == Some(&wanted)
    });
    match kernels[..] {
        [kernel] => Ok(kernel),
        [] => bail!("there is no kernel or pipeline {name:?}; `isokern emit --list` shows them"),
        _ => {
            let names: Vec<_> =
                kernels.iter().map(|kernel| ShortName(kernel.name()).to_string()).collect();
            bail!("{name:?} could be any of {names:?}")
        }
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let named = |name: String| Target::ALL.iter().copied().find(|target| target.name() == name);
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()))
        .try_map(move |name| named(name).ok_or("no such target"))
}
