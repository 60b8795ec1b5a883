//! Cases whose output is in a file: `PIPELINE/NAME.in.npz` and `PIPELINE/NAME.out.npz`.

use super::{Case, Suite};
use anyhow::{Context, Result, ensure};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Pipeline};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

const INPUT: &str = ".in.npz";
const OUTPUT: &str = ".out.npz";

/// `root` holds the pipelines' folders, or is one of them.
pub(super) fn add_cases(suite: &mut Suite, root: &Path, mapping: Option<&Path>) -> Result<()> {
    let folders = [root.to_owned()].into_iter().chain(entries(root)?);
    for folder in folders.filter(|path| path.is_dir()) {
        let names = case_names(&folder)?;
        let whole = folder.canonicalize()?;
        // The first is the name of a link, and the second is what `.` stands for.
        let known = [&folder, &whole].into_iter().find_map(|it| Pipeline::named(&file_name(it)));
        let Some(pipeline) = known else {
            suite.unknown_folders.extend(names.first().map(|_| folder.display().to_string()));
            continue;
        };
        let Some(group) = suite.groups.iter_mut().find(|it| it.name == pipeline.name()) else {
            continue;
        };
        let parent = if folder == root { whole.parent().unwrap_or(&whole) } else { root };
        let beside = Some(parent.join("tpc-mapping")).filter(|tables| tables.is_dir());
        let tables = mapping.map(Path::to_owned).or(beside);
        let options = tables.into_iter().fold(Options::default(), Options::with_mapping);
        for name in names {
            let [input, output] =
                [INPUT, OUTPUT].map(|end| Arrays::read(folder.join(name.clone() + end)));
            let (input, output) = (input?, output?);
            let label = format!("{}/{}", group.name, name.escape_debug());
            let case = Case::of_pipeline(label, pipeline, input, options.clone());
            group.cases.push(Case { expected: Some(output), ..case });
        }
    }
    let pipelines = suite.groups.iter().map(|group| group.name);
    let pipelines: Vec<_> = pipelines.filter(|name| Pipeline::named(name).is_some()).collect();
    ensure!(
        suite.cases().any(|case| case.expected.is_some()),
        "{} holds no reference case; a case is NAME{INPUT} and NAME{OUTPUT} in a folder named {}",
        root.display(),
        pipelines.join(" or ")
    );
    Ok(())
}

/// Either file names a case, so that a missing half is an error and not a smaller suite.
fn case_names(folder: &Path) -> Result<BTreeSet<String>> {
    let name = |path: &PathBuf| {
        let file = file_name(path);
        Some(file.strip_suffix(INPUT).or(file.strip_suffix(OUTPUT))?.to_owned())
    };
    Ok(entries(folder)?.iter().filter_map(name).collect())
}

/// In order, and without hidden files such as the `._` twins that macOS adds.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
