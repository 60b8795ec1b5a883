use isokern_pipelines::arrays::{Array, Element};
use std::str::FromStr;

/// `NAME=VALUE`. The pipeline converts the value as it does that of a file.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: Array,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("it must be NAME=VALUE")?;
        let value = value.trim().trim_start_matches('[').trim_end_matches(']').to_lowercase();
        let value =
            list::<bool>(&value).or_else(|| list::<i64>(&value)).or_else(|| list::<f64>(&value));
        let value = value.ok_or("a value is a number, true or false, or numbers with commas")?;
        Ok(Self { name: name.trim().to_owned(), value })
    }
}

fn list<T: Element + FromStr>(text: &str) -> Option<Array> {
    let values =
        text.split(',').map(|word| word.trim().parse().ok()).collect::<Option<Vec<T>>>()?;
    Some(if let [one] = values[..] { one.into() } else { values.into() })
}
