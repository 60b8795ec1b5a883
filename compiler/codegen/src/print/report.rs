//! The functions, in C, that put a failure in the [`Status`].
//!
//! A record is wider than any atomic, and a device may have them for 32 bits only. So it is written
//! under a lock. Its place in the order, the unit and the step, is also read without the lock, which
//! spares all but a few failing threads the wait.

use super::file::File;
use super::text::Text;
use crate::Status;
use crate::ir::{AtomicOp, Expr, Scalar, Space};

impl File<'_> {
    /// The private array for the values of a failed check, if any check has some.
    pub fn values(&self) -> Option<&'static str> {
        (self.shown_values > 0).then_some("rs_values")
    }

    /// An expression that fills that array, and gives the code. A shorter list is padded, since
    /// passing on what was never written is undefined.
    pub fn noted(&mut self, code: usize, mut values: Vec<String>) -> String {
        let Some(array) = self.values() else { return code.to_string() };
        values.resize(self.shown_values, "0".to_owned());
        let parameters =
            format!("u64* values, u32 code{}", self.each_value(|i| format!(", u64 v{i}")));
        let stores = self.each_value(|i| format!("values[{i}] = v{i};\n"));
        let body = format!("{}{stores}return code;", self.dialect.cold_path);
        let name = self.helper("u32", "rs_note".to_owned(), &parameters, &body);
        format!("{name}({array}, {code}, {})", values.join(", "))
    }

    /// The statement that records `failure`, unless the status has one that comes before it.
    pub fn report(&mut self, unit: &str, step: &str) -> String {
        if self.helper_names.insert("rs_report".to_owned()) {
            self.define_report();
        }
        let values = self.each_value(|i| format!(", rs_values[{i}]"));
        format!("rs_report(status, (u32)p.ticket, {unit}, {step}, failure{values});")
    }

    /// Declares `halted`, which is not 0 behind a failed run, and passes that on to the next.
    pub fn read_gate(&self) -> Text {
        let (first, second) = (Status::GATES, Status::GATES + 1);
        Text::of(format!(
            "const u32 halted = status[{first} + ((u32)p.ticket & 1)];\n\
             if (halted) status[{second} - ((u32)p.ticket & 1)] = halted;"
        ))
    }

    /// The loop holds the whole of a turn with the lock, so that lanes in lockstep do not wait for
    /// one that cannot go on.
    fn define_report(&mut self) {
        let (pointer, fence) = (self.status_pointer(), self.dialect.fence);
        let [swap, try_swap] = [AtomicOp::Swap, AtomicOp::CompareSwap(Expr::FALSE)]
            .map(|op| (self.dialect.atomic)(&op, Scalar::U32));
        let (precedes, lock) = (self.precedes(), format!("status + {}", Status::LOCK));
        let write = |at: usize, value: &str, then: &str| {
            format!(
                "{swap}(status + {at}, (u32){value});{then} {swap}(status + {}, (u32)({value} >> 32));{then}\n",
                at + 1
            )
        };
        let record = [
            format!("{swap}(status, code);\n"),
            format!("{swap}(status + {} - (ticket & 1), ticket);\n", Status::GATES + 1),
            self.each_value(|i| write(Status::VALUES + 2 * i, &format!("v{i}"), "")),
            write(Status::STEP, "~step", &format!(" {fence}")),
            write(Status::UNIT, "~unit", &format!(" {fence}")),
        ];
        let mut turn = Text::of(format!("if ({try_swap}({lock}, 0u, 1u)) continue;\n{fence}"));
        turn.block(&format!("if ({precedes})"), Text::of(record.concat()));
        turn.add(format!("{swap}({lock}, 0u);"));
        let mut body = Text::of(self.dialect.cold_ticket);
        body.block(&format!("while ({precedes})"), turn);

        let values = self.each_value(|i| format!(", u64 v{i}"));
        let mut text = Text::of(self.dialect.report_function);
        text.block(
            &format!(
                "void rs_report({pointer} status, u32 ticket, u64 unit, u64 step, u32 code{values})"
            ),
            body,
        );
        self.helpers.paragraph(text);
    }

    /// Whether a failure may come before the one in the status. Words are written from the least
    /// significant up and read from the most significant down, so a half-written record never looks
    /// earlier than one that is going to be there.
    fn precedes(&mut self) -> String {
        let (pointer, fence) = (self.status_pointer(), self.dialect.fence);
        let or = (self.dialect.atomic)(&AtomicOp::Or, Scalar::U32);
        let body = format!(
            "u64 high = {or}(words + 1, 0u); {fence}\n\
             u64 low = {or}(words, 0u); {fence}\n\
             return ~(high << 32 | low);"
        );
        let read = self.helper("u64", "rs_read".to_owned(), &format!("{pointer} words"), &body);
        let body = format!(
            "u64 held = {read}(status + {});\n\
             return unit == held ? step < {read}(status + {}) : unit < held;",
            Status::UNIT,
            Status::STEP
        );
        let parameters = format!("{pointer} status, u64 unit, u64 step");
        let name = self.helper("b8", "rs_precedes".to_owned(), &parameters, &body);
        format!("{name}(status, unit, step)")
    }

    pub fn status_pointer(&self) -> String {
        format!("{}u32*", (self.dialect.qualifier)(Space::Output))
    }

    fn each_value(&self, text: impl Fn(usize) -> String) -> String {
        (0..self.shown_values).map(text).collect()
    }
}
