use anyhow::Result;
use isokern_pipelines::{Field, Pipeline};
use std::io::Write;
use tabwriter::TabWriter;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to describe
    #[arg(value_parser = crate::pipeline_parser())]
    pipeline: &'static Pipeline,
}

pub fn run(&Arguments { pipeline }: &Arguments) -> Result<()> {
    let (settings, arrays): (Vec<_>, Vec<_>) =
        pipeline.input_fields().partition(|it| it.is_scalar());
    let mut table = TabWriter::new(Vec::new());
    writeln!(table, "{}: {}", pipeline.name(), pipeline.summary())?;
    for (heading, fields) in [("Settings", settings), ("Inputs", arrays)] {
        writeln!(table, "\n{heading}\tType\tDefault\tMeaning")?;
        for field in fields {
            let default = field.default().unwrap_or_else(|| "required".to_owned());
            writeln!(table, "  {}\t{}\t{default}\t{}", field.name(), kind(field), field.meaning())?;
        }
    }
    writeln!(table, "\nOutputs\tType\tMeaning")?;
    for field in pipeline.output_fields() {
        writeln!(table, "  {}\t{}\t{}", field.name(), kind(field), field.meaning())?;
    }
    table.flush()?;
    crate::print(&String::from_utf8(table.into_inner()?)?)
}

fn kind(field: &Field) -> String {
    match field.type_name() {
        "bool" => "switch".to_owned(),
        element if field.is_scalar() => element.to_owned(),
        element => format!("{element} [{}]", field.shape().join(", ")),
    }
}
