//! Keeps AMD's compiler from overwriting a header's values where branches meet.
//!
//! It holds a value that is alike for a whole wave in a scalar register. If such a value reaches a
//! place by several ways, the register may be reused while some lanes still need it. The HIP backend
//! mends that in the compiler, but a header is compiled by its user. So `ISOKERN_PER_LANE` hides that
//! a value is alike wherever it may meet another. It also hides each test, from which the compiler
//! would learn such values again. On any other device it does nothing.

use super::body::Body;
use super::expr::Code;
use super::text::Text;
use crate::ir::LocalId;
use std::fmt::Display;

pub(super) fn per_lane(value: impl Display) -> String {
    format!("ISOKERN_PER_LANE({value})")
}

impl Body<'_, '_> {
    /// For a value that is tested, returned, or stored in a place that changes.
    pub fn hidden(&self, value: impl Display) -> String {
        if self.file.dialect.is_compiled_in_one_go { per_lane(value) } else { value.to_string() }
    }

    /// For what that compiler would wrongly merge with its use: a sum of floats, where it takes `0.0 - x`
    /// for `-x`, a flag that may become a carry, and 64 bits of which one half may be all ones.
    pub fn sealed(&self, code: Code) -> Code {
        if self.file.dialect.is_compiled_in_one_go { Code::atom(per_lane(code)) } else { code }
    }

    pub fn first_value(&self, local: LocalId, value: String) -> String {
        if self.declarations.may_change(local) { self.hidden(value) } else { value }
    }

    pub fn hide_changing_parameters(&mut self) -> Text {
        let mut text = Text::default();
        for &parameter in &self.function.parameters {
            if self.file.dialect.is_compiled_in_one_go && self.declarations.may_change(parameter) {
                let name = self.name(parameter);
                text.add(format!("{name} = {};", per_lane(&name)));
            }
        }
        text
    }
}
