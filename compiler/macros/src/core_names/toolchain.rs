//! Compares the lists of names with the documentation of the toolchain that runs the tests.

use super::CORE_TYPES;
use std::collections::BTreeMap;
use std::process::Command;

/// The signature of each stable method of a type's own, by its name.
fn methods(page: &str) -> Option<BTreeMap<String, String>> {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    let folder = format!("{}/share/doc/rust/html/std", String::from_utf8(sysroot).unwrap().trim());
    let Ok(html) = std::fs::read_to_string(format!("{folder}/{page}.html")) else {
        assert!(std::env::var_os("ISOKERN_NO_SKIPS").is_none(), "rust-docs is not installed");
        println!("SKIPPED: the names of core's methods: rust-docs is not installed");
        return None;
    };
    let own = html.split("id=\"implementations-list\"").nth(1)?.split("<h2 id=").next()?;
    let sections = own.split("<section id=\"method.").skip(1);
    let stable =
        sections.filter(|it| !it.split("</summary>").next().unwrap().contains("stab unstable"));
    let signatures = stable.map(|section| {
        let header = section.split("code-header\"").nth(1).unwrap().split("</h4>").next().unwrap();
        let text: String = header.split('<').map(|it| it.split_once('>').unwrap().1).collect();
        let signature = text.split_once("fn ").unwrap().1.to_owned();
        (signature.split(['(', '&']).next().unwrap().to_owned(), signature)
    });
    Some(signatures.collect())
}

#[test]
fn every_method_of_a_number_is_listed() {
    for number in super::PRIMITIVES.iter().filter(|it| **it != "bool") {
        let Some(methods) = methods(&format!("primitive.{number}")) else { return };
        assert!(methods.len() > 50);
        for (name, signature) in methods.iter().filter(|it| it.1.contains("self")) {
            let count = signature.split(')').next().unwrap().matches(": ").count() + 1;
            assert_eq!(super::parameter_count(name), Some(count), "{number}::{name}");
        }
    }
}

#[test]
fn every_generic_method_is_known_to_be_unaskable() {
    for ty in &CORE_TYPES {
        let page = match ty.variant {
            "Slice" | "Array" => format!("primitive.{}", ty.variant.to_lowercase()),
            "Option" | "Result" => format!("{}/enum.{}", ty.variant.to_lowercase(), ty.variant),
            "Ordering" => "cmp/enum.Ordering".into(),
            "Range" | "RangeInclusive" => format!("ops/struct.{}", ty.variant),
            _ => format!("primitive.{}", ty.example),
        };
        let Some(methods) = methods(&page) else { return };
        assert!(!methods.is_empty());
        for (name, signature) in &methods {
            let head = signature.split("-&gt;").next().unwrap();
            let parameters = head.split('(').next().unwrap().split(['&', ';', ',', ' ']);
            let has_types = parameters.into_iter().any(|it| it.starts_with(char::is_uppercase));
            let is_listed = ty.unaskable.split_whitespace().any(|it| it == name);
            assert!(is_listed || !(has_types || head.contains("impl ")), "{}::{name}", ty.variant);
        }
    }
}
