//! Maps a vendor compiler's errors back to Rust.

use crate::{Failure, Program};

/// Adds to a failed compilation the Rust line behind each error.
pub(crate) fn explain(failure: Failure, program: &Program) -> Failure {
    let Failure::Compile { log, .. } = &failure else { return failure };
    let (mut lines, mut location) = (Vec::new(), None);
    for line in log.lines() {
        let origin = line_of_error(line).and_then(|printed| program.origin(printed));
        lines.push(
            origin.map_or_else(|| line.to_owned(), |origin| format!("{line} [from {origin}]")),
        );
        location = location.or(origin);
    }
    Failure::Compile { log: lines.join("\n"), location }
}

/// NVRTC writes a place as `file(line):`, and the others as `file:line:column:`.
fn line_of_error(message: &str) -> Option<u32> {
    let number = |text: &str| text.parse::<u32>().ok();
    let (file, line) = message.match_indices(['(', ':']).find_map(|(at, opening)| {
        let rest = &message[at + 1..];
        let (line, rest) = rest.split_once(if opening == "(" { "):" } else { ":" })?;
        if opening == ":" {
            number(rest.split([':', ' ']).next()?)?;
        }
        Some((&message[..at], number(line)?))
    })?;
    let in_header = file.ends_with(".h") || file.ends_with(".hpp");
    (message.contains("error") && !in_header).then_some(line)
}

#[cfg(test)]
mod tests {
    use super::line_of_error;

    #[test]
    fn each_compilers_way_to_name_a_line_is_understood() {
        for message in [
            "kernel.cu(12): error: identifier \"x\" is undefined",
            "/tmp/comgr-1/input/CompileSource:12:5: error: use of undeclared identifier 'x'",
            "error: /a (b)/tempfile.cl:12:5: use of undeclared identifier 'x'",
            "error: tempfile.cl:12:5 <Spelling=tempfile.cl:3:9>: expected expression",
            "1:12:5: error: expected expression",
        ] {
            assert_eq!(line_of_error(message), Some(12), "{message}");
        }
    }

    #[test]
    fn notes_headers_and_quoted_source_name_no_line() {
        for message in [
            "kernel:12:5: note: declared here",
            "hiprtc_runtime.h:12:5: error: redefinition",
            "    error = f(12) ? a : b;",
            "1 error generated.",
        ] {
            assert_eq!(line_of_error(message), None, "{message}");
        }
    }
}
