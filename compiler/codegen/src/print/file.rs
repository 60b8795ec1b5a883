use super::body::{Body, Role};
use super::dialect::Dialect;
use super::namer::Namer;
use super::text::{Text, comment, short};
use crate::PrintOptions;
use crate::ir::{CheckId, ConstantId, Expr, FunctionId, Inlining, Module, Scalar, Type, TypeId};
use crate::passes::{Effects, Geometry};
use std::collections::{HashMap, HashSet};
use std::mem;

/// What has been written at file scope so far.
pub(super) struct File<'a> {
    pub module: &'a Module,
    pub dialect: &'static Dialect,
    pub is_serial: bool,
    pub is_for_gpu: bool,
    pub geometry: Geometry,
    pub effects: Vec<Effects>,
    pub namer: Namer,
    /// In the order of their status codes.
    pub checks: Vec<CheckId>,
    codes: HashMap<CheckId, usize>,
    /// How many values each failure reports. A header has nowhere to put any.
    pub shown_values: usize,
    pub uses_f64: bool,
    pub uses_wide_atomics: bool,
    pub fills_wide_vectors: bool,

    pub structs: HashMap<TypeId, Struct>,
    pub helper_names: HashSet<String>,
    constant_names: HashMap<ConstantId, String>,
    function_names: HashMap<FunctionId, String>,

    pub types: Text,
    pub helpers: Text,
    constants: Text,
    functions: Text,
}

/// A struct or an array, as printed.
pub(super) struct Struct {
    pub name: String,
    pub fields: Vec<String>,
    pub layout_is_asserted: bool,
}

impl<'a> File<'a> {
    pub fn new(module: &'a Module, dialect: &'static Dialect, is_serial: bool) -> Self {
        Self {
            module,
            dialect,
            is_serial,
            is_for_gpu: true,
            geometry: Geometry::default(),
            effects: Effects::of_functions(module),
            namer: Namer::default(),
            checks: Vec::new(),
            codes: HashMap::new(),
            shown_values: 0,
            uses_f64: false,
            uses_wide_atomics: false,
            fills_wide_vectors: false,
            structs: HashMap::new(),
            helper_names: HashSet::new(),
            constant_names: HashMap::new(),
            function_names: HashMap::new(),
            types: Text::default(),
            helpers: Text::default(),
            constants: Text::default(),
            functions: Text::default(),
        }
    }

    /// Whether values are hidden from the optimiser, to steer around faults of PoCL's. On a GPU
    /// that would put them in memory.
    pub fn hides_values(&self) -> bool {
        self.dialect.needs_lockstep && !self.is_for_gpu
    }

    pub fn assemble(&mut self, entry: Text, options: &PrintOptions) -> Text {
        let (dialect, kernel) = (self.dialect, &self.module.entry);

        let mut text = Text::of(comment(&format!("{}, printed by isokern", kernel.name)));
        let lines = [
            (!options.fast_math, dialect.no_contraction),
            (self.uses_f64, dialect.enable_f64),
            (self.uses_wide_atomics, dialect.enable_wide_atomics),
            (true, dialect.prelude),
            (self.uses_f64, "typedef double f64;"),
        ];
        lines.into_iter().filter(|line| line.0).for_each(|line| text.add(line.1));
        text = self.assemble_parts(text);
        text.paragraph(entry);
        text
    }

    /// Adds all that has been written to what comes before it.
    pub fn assemble_parts(&mut self, mut text: Text) -> Text {
        for part in [&mut self.types, &mut self.constants, &mut self.helpers, &mut self.functions] {
            text.paragraph(mem::take(part));
        }
        text
    }

    /// What the status holds once the check has failed.
    pub fn status_code(&mut self, check: CheckId) -> usize {
        *self.codes.entry(check).or_insert_with(|| {
            self.checks.push(check);
            self.checks.len()
        })
    }

    pub fn constant(&mut self, id: ConstantId) -> String {
        if !self.constant_names.contains_key(&id) {
            let constant = &self.module.constants[id];
            let (name, ty) = (self.namer.constant(&constant.name), self.ty(constant.ty));
            let value = wrap(&self.initialiser(&constant.value));
            let Dialect { constant, constants_are_local, inline_function, .. } = self.dialect;
            let name = if *constants_are_local {
                let body = Text::of(format!("{constant} {ty} value = {value};\nreturn value;"));
                self.constants.block(&format!("{inline_function} const {ty}& {name}()"), body);
                format!("{name}()")
            } else {
                self.constants.add(format!("{constant} {ty} {name} = {value};"));
                name
            };
            self.constant_names.insert(id, name);
        }
        self.constant_names[&id].clone()
    }

    fn initialiser(&mut self, value: &Expr) -> String {
        match value {
            Expr::Literal(scalar, bits) => self.constant_literal(*scalar, *bits),
            Expr::Compose(ty, parts) if !parts.is_empty() => {
                let parts: Vec<_> = parts.iter().map(|part| self.initialiser(part)).collect();
                self.braces(*ty, &parts)
            }
            Expr::Zero(ty) | Expr::Compose(ty, _) => match self.module.types[*ty] {
                Type::Scalar(_) => "0".to_owned(),
                _ => self.braces(*ty, &[]),
            },
            other => unreachable!("{other:?} is not a constant"),
        }
    }

    /// A function that can fail returns a status code. Its result, or the values of its failed
    /// check, go through further parameters.
    pub fn function(&mut self, id: FunctionId) -> String {
        if let Some(name) = self.function_names.get(&id) {
            return name.clone();
        }
        let function = &self.module.functions[id];
        let name = self.namer.function(&function.name);
        let fails = self.effects[id.index()].fails;
        let role = if fails { Role::Fallible } else { Role::Infallible };
        let mut body = Body::new(self, function, role);

        let mut parameters: Vec<_> = function.parameters.iter().map(|&p| body.declare(p)).collect();
        let mut result = function.result.map_or("void".to_owned(), |ty| body.file.ty(ty));
        if fails {
            parameters.extend(function.result.map(|_| format!("{result}* result")));
            parameters.extend(body.file.values().map(|values| format!("u64* {values}")));
            result = body.file.scalar(Scalar::U32).to_owned();
        }
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let statements = body.print();

        let mut text = Text::of(comment(&short(function.location)));
        text.add(match function.inlining {
            Inlining::Always => self.dialect.inline_function,
            Inlining::Never => self.dialect.outline_function,
        });
        text.block(&format!("{result} {name}({parameters})"), statements);
        self.functions.paragraph(text.at(function.location));
        self.function_names.insert(id, name.clone());
        name
    }
}

/// Breaks a long list of literals into lines.
fn wrap(list: &str) -> String {
    const WIDTH: usize = 96;
    let (mut wrapped, mut column) = (String::new(), WIDTH / 2);
    for item in list.split_inclusive(", ") {
        if column + item.len() > WIDTH && !wrapped.is_empty() {
            wrapped.truncate(wrapped.trim_end().len());
            wrapped.push_str("\n    ");
            column = 0;
        }
        wrapped.push_str(item);
        column += item.len();
    }
    wrapped
}
