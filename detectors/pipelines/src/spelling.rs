//! Tells a misspelt name from one that has nothing to do with the pipeline.

/// A shorter name is part of too many others by chance.
const SHORTEST_PART: usize = 4;

/// How far `found` is from `known`, if it is near enough to be meant for it. With `or_part`, so is a
/// name that has been cut short or added to.
pub(crate) fn distance(found: &str, known: &str, or_part: bool) -> Option<usize> {
    let ([mut found_words, mut known_words], longest) =
        ([found, known].map(words), known.len() * 3);
    let (found, known) = (found_words.concat(), known_words.concat());
    if found.len() > longest {
        return None;
    }
    found_words.sort_unstable();
    known_words.sort_unstable();
    let edits =
        if found_words == known_words { 0 } else { edits(found.as_bytes(), known.as_bytes()) };
    let has = |whole: &str, part: &str| part.len() >= SHORTEST_PART && whole.contains(part);
    let has_words = |all: &[String], some: &[String]| {
        some.len() >= 2 && some.iter().all(|word| all.contains(word))
    };
    let is_part = has(&found, &known)
        || has(&known, &found)
        || has_words(&found_words, &known_words)
        || has_words(&known_words, &found_words);
    let tolerance = (known.len() + 2) / 5;
    (edits <= tolerance.min(3) || (or_part && is_part)).then_some(edits)
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The fewest insertions, deletions, replacements and swaps of neighbours.
fn edits(a: &[u8], b: &[u8]) -> usize {
    let mut table = vec![Vec::from_iter(0..=b.len())];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let replaced = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            let swapped = if is_swap { table[i - 2][j - 2] + 1 } else { replaced };
            row.push(replaced.min(swapped).min(table[i - 1][j] + 1).min(row[j - 1] + 1));
        }
        table.push(row);
    }
    table[a.len()][b.len()]
}

#[cfg(test)]
mod tests {
    use super::distance;

    #[test]
    fn slips_are_near_and_other_names_are_not() {
        for found in
            ["continous", "Continuous", "contniuous", "continuous ", "is_continuous", "cont"]
        {
            assert!(distance(found, "continuous", true).is_some(), "{found}");
        }
        for found in ["bfield", "B-Field", "b_feild", "field_b", "field"] {
            assert!(distance(found, "b_field", true).is_some(), "{found}");
        }
        for found in ["run_number", "comment", "b", "", "é"] {
            assert_eq!(distance(found, "b_field", true), None, "{found}");
        }
        assert_eq!(distance("continuous_before", "continuous", false), None);
    }
}
