use crate::{Expr, ExprKind, Fields, Pattern, Statement};

impl Expr {
    /// The expressions directly inside this one. A closure's body is not among them.
    pub fn children(&self) -> Vec<&Self> {
        use ExprKind as Kind;
        match &self.kind {
            Kind::Literal(..) | Kind::Text(_) | Kind::Variable(_) | Kind::Constant(..) => vec![],
            Kind::Function(_) | Kind::Closure(_) | Kind::Continue(_) | Kind::Refused(_) => vec![],
            Kind::Tuple(list) | Kind::Array(list, _) | Kind::Print(list, _) => {
                list.iter().collect()
            }
            Kind::Call { arguments, .. } => arguments.iter().collect(),
            Kind::CallValue(callee, list, _) => [&**callee].into_iter().chain(list).collect(),
            Kind::Repeat(only, _)
            | Kind::Field(only, _)
            | Kind::Deref(only)
            | Kind::Borrow { place: only, .. }
            | Kind::Unary(_, only)
            | Kind::Cast(only, _)
            | Kind::Let(_, only)
            | Kind::Try(only) => vec![only],
            Kind::Index(a, b, _)
            | Kind::Binary(_, a, b)
            | Kind::And(a, b)
            | Kind::Or(a, b)
            | Kind::Assign(a, b)
            | Kind::Update(_, a, b, _)
            | Kind::For { items: a, body: b, .. } => vec![a, b],
            Kind::Build { fields, rest, .. } => {
                fields.iter().map(|(_, value)| value).chain(rest.as_deref()).collect()
            }
            Kind::Range { start, end, .. } => start.iter().chain(end).map(|it| &**it).collect(),
            Kind::Block { statements, tail, .. } => {
                let inner = statements.iter().flat_map(|statement| match statement {
                    Statement::Let { value, otherwise, .. } => {
                        [value.as_deref(), otherwise.as_deref()]
                    }
                    Statement::Expr(expr) => [Some(expr), None],
                });
                inner.flatten().chain(tail.as_deref()).collect()
            }
            Kind::If { condition, then, otherwise } => {
                [&**condition, then].into_iter().chain(otherwise.as_deref()).collect()
            }
            Kind::Match(value, arms) => {
                let arms = arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body]));
                [&**value].into_iter().chain(arms).collect()
            }
            Kind::Loop { condition, body, .. } => {
                condition.iter().chain([body]).map(|it| &**it).collect()
            }
            Kind::Break(_, value) | Kind::Return(value) => value.as_deref().into_iter().collect(),
            Kind::Assert { condition, values, .. } => {
                condition.as_deref().into_iter().chain(values).collect()
            }
        }
    }
}

impl Pattern {
    /// The patterns directly inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Wild | Self::Value(_) | Self::Range { .. } => Vec::new(),
            Self::Bind(_, _, inner) => inner.as_deref().into_iter().collect(),
            Self::Reference(inner) => vec![inner],
            Self::Data(_, Fields::Named(fields)) => fields.iter().map(|(_, it)| it).collect(),
            Self::Data(_, Fields::Ordered { front, back }) => front.iter().chain(back).collect(),
            Self::Slice { front, middle, back } => {
                front.iter().chain(middle.as_deref()).chain(back).collect()
            }
            Self::Or(alternatives) => alternatives.iter().collect(),
        }
    }

    /// Whether it holds for this pattern, or for one at any depth inside.
    pub fn any(&self, holds: &dyn Fn(&Self) -> bool) -> bool {
        holds(self) || self.children().into_iter().any(|child| child.any(holds))
    }
}
