//! Device printing, as calls of `printf`.

use super::body::Body;
use super::expr::Binding;
use super::file::File;
use super::text::Text;
use crate::ir::{Expr, Piece, Scalar};
use isokern_core::__private::Spelling;
use std::mem::take;

/// CUDA's limit for one call.
const MAX_ARGUMENTS: usize = 32;

impl Body<'_, '_> {
    pub fn printf(&mut self, pieces: &[Piece]) -> Text {
        let (mut text, mut format, mut arguments) = (Text::default(), String::new(), Vec::new());
        let mut call = |format: String, arguments: Vec<String>| {
            text.add(format!(
                "printf({});",
                [vec![format!("\"{format}\"")], arguments].concat().join(", ")
            ));
        };
        for piece in pieces {
            let (conversion, argument) = match piece {
                Piece::Text(words) => {
                    format.extend(words.replace('%', "%%").bytes().map(escape));
                    continue;
                }
                Piece::Value(value) => self.conversion(value),
                Piece::Digits(value) => {
                    let (conversion, argument) = self.conversion(value);
                    (format!(".0{conversion}"), argument)
                }
                Piece::Spelled(place) => {
                    let place = self.expr(place).1;
                    ("s".to_owned(), format!("&{}[{place}]", self.file.spelling_texts()))
                }
            };
            if arguments.len() == MAX_ARGUMENTS {
                call(take(&mut format), take(&mut arguments));
            }
            format += &format!("%{conversion}");
            arguments.push(argument);
        }
        call(format, arguments);
        text
    }

    fn conversion(&mut self, value: &Expr) -> (String, String) {
        let (scalar, code) = (self.scalar(value), self.expr(value));
        let long = self.file.dialect.long_suffix;
        match scalar {
            Scalar::Bool => {
                ("s".into(), format!("{} ? \"true\" : \"false\"", code.at_least(Binding::Or)))
            }
            Scalar::U8 | Scalar::U16 | Scalar::I8 | Scalar::I16 => ("d".into(), code.cast("i32").1),
            Scalar::I32 => ("d".into(), code.1),
            Scalar::U32 => ("u".into(), code.1),
            Scalar::I64 => (format!("{long}d"), code.1),
            Scalar::U64 => (format!("{long}u"), code.1),
            Scalar::F32 | Scalar::F64 => unreachable!("lowering spells floats"),
        }
    }
}

impl File<'_> {
    /// A macro, since OpenCL prints only literals.
    fn spelling_texts(&mut self) -> &'static str {
        const NAME: &str = "rs_spellings";
        if self.helper_names.insert(NAME.to_owned()) {
            let texts = String::from_iter(Spelling::texts()).replace('\0', "\\000");
            self.helpers.paragraph(Text::of(format!("#define {NAME} \"{texts}\"")));
        }
        NAME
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
