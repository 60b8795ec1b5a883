//! Device printing, as calls of `printf`.

use super::body::Body;
use super::expr::Binding;
use super::text::Text;
use crate::ir::{Piece, Scalar};

/// CUDA's limit for one call.
const MAX_ARGUMENTS: usize = 32;

impl Body<'_, '_> {
    pub fn printf(&mut self, pieces: &[Piece]) -> Text {
        let mut text = Text::default();
        for pieces in pieces.chunks(MAX_ARGUMENTS) {
            let (mut format, mut arguments) = (String::new(), String::new());
            for piece in pieces {
                match piece {
                    Piece::Text(words) => {
                        format.extend(words.replace('%', "%%").bytes().map(escape))
                    }
                    Piece::Value(value) => {
                        let (scalar, code) = (self.scalar(value), self.expr(value));
                        let long = self.file.dialect.long_suffix;
                        let (conversion, argument) = match scalar {
                            Scalar::Bool => {
                                let test = code.at_least(Binding::Or);
                                ("s".into(), format!("{test} ? \"true\" : \"false\""))
                            }
                            Scalar::U8 | Scalar::U16 | Scalar::I8 | Scalar::I16 => {
                                ("d".into(), code.cast("i32").1)
                            }
                            Scalar::I32 => ("d".into(), code.1),
                            Scalar::U32 => ("u".into(), code.1),
                            Scalar::I64 => (format!("{long}d"), code.1),
                            Scalar::U64 => (format!("{long}u"), code.1),
                            Scalar::F32 => (".9g".into(), code.1),
                            Scalar::F64 => (".17g".into(), code.1),
                        };
                        format += &format!("%{conversion}");
                        arguments += &format!(", {argument}");
                    }
                }
            }
            text.add(format!("printf(\"{format}\"{arguments});"));
        }
        text
    }
}

/// A string literal.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// One byte of text inside a string literal.
fn escape(byte: u8) -> String {
    match byte {
        b'\n' => "\\n".to_owned(),
        // It would end the string, so it is shown as Rust writes it.
        0 => "\\\\0".to_owned(),
        // Two question marks could start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    }
}
