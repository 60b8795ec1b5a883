//! Lowers the functions of a header, each behind one that C++ can call.

use super::Compiler;
use super::types::Ty;
use crate::export::{Exports, Interface, Name, PublicFunction, PublicType, Shape};
use crate::ir::{self, Arena, Expr, Local, Place, Statement};
use crate::{Error, Location};
use isokern_core::__private::{Function, Sink, Type};
use isokern_syntax::Pattern;

pub fn lower(exports: &Exports<'_>) -> Result<(ir::Module, Interface), Error> {
    let compiler = Compiler { checks_indices: true, ..Compiler::default() };
    let mut exporter = Exporter { compiler, known: Vec::new(), types: Vec::new() };
    exports.types.iter().for_each(|(_, ty)| exporter.compiler.catalog.mention(*ty));
    for (name, ty) in exports.types {
        exporter.name_type(name, *ty)?;
    }
    let probe = (Name { text: "probe".into(), ..*exports.namespace }, exports.probe.function);
    let functions = exports.functions.iter().map(|(name, it)| exporter.function(name, *it));
    let mut functions = functions.collect::<Result<Vec<_>, _>>()?;
    let public_types = exporter.types.len();
    functions.push(exporter.function(&probe.0, probe.1)?);
    exporter.types.truncate(public_types);

    let Exporter { mut compiler, types: public, .. } = exporter;
    let nothing = compiler.types.lower(&Ty::unit());
    let Compiler { types, constants, functions: lowered, checks, .. } = compiler;
    // No kernel is printed, so any function will do.
    let (name, function) = (exports.namespace.text.clone(), functions[0].function);
    let entry = ir::Entry::new(name, ir::Unit::Item, function, nothing, nothing);
    let module = ir::Module { types: types.table, constants, functions: lowered, checks, entry };
    Ok((module, Interface { types: public, functions }))
}

struct Exporter {
    compiler: Compiler,
    /// What each of `types` is in Rust.
    known: Vec<Ty>,
    types: Vec<PublicType>,
}

fn refuse<T>(location: Location, reason: String) -> Result<T, Error> {
    Err(Error::Unsupported { location, reason })
}

impl Exporter {
    fn resolve(&mut self, ty: Type, location: Location) -> Result<Ty, Error> {
        self.compiler.catalog.resolve(ty).or_else(|reason| refuse(location, reason))
    }

    fn name_type(&mut self, name: &Name, ty: Type) -> Result<(), Error> {
        let ty = self.resolve(ty, name.location)?;
        let (Shape::Plain(index) | Shape::Views(index)) = self.shape(&ty, name.location)? else {
            return refuse(name.location, format!("`{ty}` already has a name in C++"));
        };
        match self.types[index].chosen_name.replace(name.clone()) {
            Some(_) => refuse(name.location, format!("`{ty}` is given a name twice")),
            None => Ok(()),
        }
    }

    fn shape(&mut self, ty: &Ty, location: Location) -> Result<Shape, Error> {
        let parts = match ty {
            Ty::Primitive(_) => return Ok(Shape::Scalar(self.compiler.types.lower(ty))),
            Ty::Reference { mutable, target } => {
                let is_slice = matches!(**target, Ty::Slice(_));
                let inner = if is_slice { target.element().unwrap_or(target) } else { target };
                let (mutable, inner) = (*mutable, Box::new(self.plain(inner, ty, location)?));
                return Ok(match is_slice {
                    true => Shape::Slice { mutable, element: inner },
                    false => Shape::Reference { mutable, target: inner },
                });
            }
            Ty::Array(element, _) => vec![self.plain(element, ty, location)?],
            Ty::Data(data) => {
                let fields = data.tag().map(Ty::Primitive).into_iter().chain(ty.fields());
                fields.map(|field| self.shape(&field, location)).collect::<Result<_, _>>()?
            }
            Ty::Unknown => {
                let reason = "a type in this signature is known by name alone; if it derives \
                              `DeviceType`, export it too";
                return refuse(location, reason.into());
            }
            Ty::Slice(_) | Ty::Closure(_) | Ty::Function(_) | Ty::Iterator(..) | Ty::Text(_) => {
                return refuse(location, format!("C++ cannot be given a `{ty}`"));
            }
        };
        let shape = if parts.iter().all(Shape::is_plain) { Shape::Plain } else { Shape::Views };
        if let Some(index) = self.known.iter().position(|known| known == ty) {
            return Ok(shape(index));
        }
        let variants = ty.as_data().filter(|data| data.tag().is_some()).map(|it| it.variants());
        self.known.push(ty.clone());
        self.types.push(PublicType {
            rust_name: ty.to_string(),
            chosen_name: None,
            location,
            ty: self.compiler.types.lower(ty),
            parts,
            variants: variants.into_iter().flatten().map(|it| (it.name, it.discriminant)).collect(),
        });
        Ok(shape(self.types.len() - 1))
    }

    fn plain(&mut self, part: &Ty, whole: &Ty, location: Location) -> Result<Shape, Error> {
        let shape = self.shape(part, location)?;
        if !shape.is_plain() {
            let reason = format!(
                "C++ cannot pass `{whole}`: a reference can lie behind another only if that is a \
                 parameter and not `mut`, and never in an array"
            );
            return refuse(location, reason);
        }
        Ok(shape)
    }

    fn parameter_shape(&mut self, ty: &Ty, location: Location) -> Result<Shape, Error> {
        match ty {
            Ty::Reference { mutable: false, target } if target.as_data().is_some() => {
                let target = Box::new(self.shape(target, location)?);
                Ok(Shape::Reference { mutable: false, target })
            }
            _ => self.shape(ty, location),
        }
    }

    fn function(&mut self, name: &Name, function: Function) -> Result<PublicFunction, Error> {
        self.compiler.catalog.forget_closures();
        let source = self.compiler.source(function)?;
        let (location, syntax) = (source.location(), &source.syntax);
        if let Some(reason) = source.forwards_to.and_then(|native| source.doubt(native)) {
            return refuse(name.location, reason);
        }
        let (mut types, mut parameters) = (Vec::new(), Vec::new());
        for parameter in &syntax.parameters {
            let ty =
                self.compiler.resolve(&source, &parameter.ty).or_else(|it| refuse(location, it))?;
            let ty = ty.unwrap_or(Ty::Unknown);
            let name = match parameter.pattern {
                Pattern::Bind(variable, ..) => &syntax.variables[variable.0].name,
                _ => "argument",
            };
            parameters.push((name.to_owned(), self.parameter_shape(&ty, location)?));
            types.push(ty);
        }
        let instance = self.compiler.instance(&source, None, &types, location)?;
        if !instance.scratch.is_empty() {
            return refuse(location, "C++ cannot call a function that needs a block".into());
        }
        let ir_result = self.compiler.functions[instance.function].result;
        let result = ir_result.map(|_| self.shape(&instance.result, location)).transpose()?;
        if result.as_ref().is_some_and(|shape| !shape.is_plain()) {
            let reason = "C++ cannot be returned a reference; return a value or an index";
            return refuse(location, reason.into());
        }

        let mut caller = Caller { interface: &self.types, ..Caller::default() };
        let arguments = types.iter().zip(&parameters).map(|(ty, (_, shape))| {
            let ty = self.compiler.types.lower(ty);
            caller.assemble(&self.compiler.types.table, ty, shape)
        });
        let arguments = arguments.collect();
        let Caller { mut locals, pieces, mutable, mut body, .. } = caller;
        let returned = ir_result.map(|ty| locals.push(Local { name: None, ty }));
        body.push(Statement::Call { result: returned, function: instance.function, arguments });
        body.push(Statement::Return(returned.map(Expr::local)));
        let function = self.compiler.functions.push(ir::Function {
            name: name.text.clone(),
            location,
            inlining: ir::Inlining::Always,
            parameters: pieces,
            result: ir_result,
            locals,
            body,
        });
        Ok(PublicFunction { name: name.clone(), parameters, result, function, mutable })
    }
}

/// Puts arguments together from their pieces. Only so does each pointer that C++ passes keep one
/// address space, whatever the function does with the struct around it.
#[derive(Default)]
struct Caller<'a> {
    interface: &'a [PublicType],
    locals: Arena<Local>,
    pieces: Vec<ir::LocalId>,
    mutable: Vec<bool>,
    body: Vec<Statement>,
}

impl Caller<'_> {
    fn assemble(&mut self, types: &ir::Types, ty: ir::TypeId, shape: &Shape) -> Expr {
        match shape {
            Shape::Scalar(_) | Shape::Plain(_) => self.piece(ty),
            Shape::Views(index) => {
                let parts = types.fields(ty).iter().zip(&self.interface[*index].parts);
                let parts = parts.map(|(field, shape)| self.assemble(types, field.ty, shape));
                Expr::Compose(ty, parts.collect())
            }
            Shape::Reference { mutable, target } => {
                let Shape::Views(index) = **target else {
                    self.mutable.push(*mutable);
                    return self.piece(ty);
                };
                let ty = self.interface[index].ty;
                let value = self.assemble(types, ty, target);
                let copy = self.locals.push(Local { name: None, ty });
                self.body.push(Statement::set(copy, value));
                Expr::Address(Place::local(copy))
            }
            Shape::Slice { mutable, .. } => {
                self.mutable.push(*mutable);
                Expr::Compose(ty, types.fields(ty).iter().map(|it| self.piece(it.ty)).collect())
            }
        }
    }

    fn piece(&mut self, ty: ir::TypeId) -> Expr {
        let local = self.locals.push(Local { name: None, ty });
        self.pieces.push(local);
        Expr::local(local)
    }
}
