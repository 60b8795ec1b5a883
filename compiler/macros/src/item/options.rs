use crate::core_names;
use crate::invocation::INVOCATION;
use crate::names::Root;
use isokern_syntax::Author;
use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::{Attribute, Ident, Result, Type};

/// What the attribute, and the item that it is on, say of every function inside.
#[derive(Clone)]
pub struct Context {
    pub root: Root,
    pub author: Author,
    /// Overrides the functions' own `#[inline]` in printed source.
    pub inline: Option<bool>,
    pub unsized_self: bool,
    /// The functions stand in for those of `core`, so they have no native form.
    pub model: bool,
    /// What `self` is in a model, if not `Self`.
    pub modelled: Option<Type>,
    /// The type that an `impl` is for.
    pub self_type: Option<Type>,
    /// Whether the item around the functions has type parameters.
    pub generic: bool,
    /// Its generics with their bounds, or its supertraits.
    pub bounds: TokenStream,
    /// Why devices must not run any of its functions, if they must not.
    pub refusal: Option<String>,
}

impl Context {
    pub fn new(root: Root) -> Self {
        let is_own = INVOCATION.name.as_deref() == Some("isokern_core");
        Self {
            root,
            author: if is_own { Author::Isokern } else { Author::User },
            inline: None,
            unsized_self: false,
            model: false,
            modelled: None,
            self_type: None,
            generic: false,
            bounds: TokenStream::new(),
            refusal: None,
        }
    }

    pub(super) fn parse(root: Root, options: TokenStream, known: &[&str]) -> Result<Self> {
        let mut context = Self::new(root);
        let parser = syn::meta::parser(|option| {
            match known.iter().copied().find(|name| option.path.is_ident(name)) {
                Some("unsized_self") => context.unsized_self = true,
                Some("of") => context.modelled = Some(option.value()?.parse()?),
                Some("inline") => option.parse_nested_meta(|when| {
                    if !when.path.is_ident("always") && !when.path.is_ident("never") {
                        return Err(when.error("expected `always` or `never`"));
                    }
                    context.inline = Some(when.path.is_ident("always"));
                    Ok(())
                })?,
                _ => {
                    let known = known.join("`, `");
                    return Err(option.error(format!("unknown option; there is `{known}`")));
                }
            }
            Ok(())
        });
        parser.parse2(options)?;
        Ok(context)
    }
}

/// What the attributes of one function say.
#[derive(Clone, Default)]
pub struct Marks {
    pub host_only: bool,
    /// A variant of `Builtin`, if the code generator supplies the body.
    pub builtin: Option<TokenStream>,
    /// Why devices must not run the body, if they must not.
    pub refusal: Option<String>,
    pub never_inline: bool,
    pub track_caller: bool,
    /// The `#[cfg]` attributes, which whatever is generated for the function needs too.
    pub conditions: Vec<Attribute>,
}

impl Marks {
    /// Reads the attributes, and removes those that rustc does not know.
    pub fn take(attributes: &mut Vec<Attribute>) -> Self {
        let mut marks = Self::default();
        attributes.retain(|attribute| {
            let name = crate::names::last(attribute.path());
            // Anywhere else, a body that devices do not run could differ from theirs.
            if name == "builtin"
                && INVOCATION
                    .name
                    .as_ref()
                    .is_some_and(|it| it != "isokern" && it != "isokern_core")
            {
                return true;
            }
            match name.as_str() {
                "host_only" => marks.host_only = true,
                "builtin" => marks.builtin = attribute.parse_args().ok(),
                "track_caller" => marks.track_caller = true,
                "cfg" => marks.conditions.push(attribute.clone()),
                "inline" => {
                    marks.never_inline =
                        attribute.parse_args::<Ident>().is_ok_and(|w| w == "never");
                }
                "gpu_hd" | "gpu_d" => {}
                _ => marks.refusal = marks.refusal.take().or_else(|| refusal(attribute)),
            }
            // A method that is marked again inside a marked item would be described twice.
            !matches!(name.as_str(), "host_only" | "builtin" | "gpu_hd" | "gpu_d")
        });
        marks
    }
}

/// Why devices must not run what has this attribute, if it may be a macro.
pub fn refusal(attribute: &Attribute) -> Option<String> {
    (!core_names::leaves_the_body_alone(attribute.path())).then(|| {
        let name = crate::names::last(attribute.path());
        format!("`#[{name}]` may change this code after `#[gpu_hd]` has read it; remove it, or put it first")
    })
}
