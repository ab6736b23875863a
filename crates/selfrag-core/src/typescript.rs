//! Keeps the package's public types those of this crate.

use std::{collections::BTreeMap, env, fs, process::Command};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Answer, Event, Place, Request, Verification};

const FILE: &str = "../../pkg/src/generated.ts";
const UPDATE: &str = "UPDATE_TYPES=1 cargo test -p selfrag-core --lib typescript";

/// A type's declaration and those of all that it names, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new();
        if T::output_path().is_some() {
            let declared =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), declared);
            T::visit_dependencies(self);
        }
    }
}

/// ts-rs drops the comments of variants, which are all that explains a step.
fn with_step_comments(mut declared: String) -> String {
    let lines = Vec::from_iter(include_str!("trace.rs").lines().map(str::trim));
    for pair in lines.windows(2) {
        if let (Some(doc), Some((name, _))) =
            (pair[0].strip_prefix("/// "), pair[1].split_once(" {"))
        {
            let tag = format!("\"step\": \"{}\"", name.to_lowercase());
            declared = declared.replace(&tag, &format!("\n/** {doc} */\n{tag}"));
        }
    }
    declared
}

/// Without what a formatter may change.
fn gist(source: &str) -> String {
    source.chars().filter(|it| !it.is_whitespace() && !"\",;|()".contains(*it)).collect()
}

#[test]
fn the_generated_types_are_current() {
    let mut all = Declarations::default();
    all.visit::<Answer>();
    all.visit::<Event>();
    all.visit::<Place>();
    all.visit::<Request>();
    all.visit::<Verification>();
    let declared = Vec::from_iter(all.0.into_values()).join("\n");
    let declared = with_step_comments(declared).replace("/**\n * ", "/** ").replace("\n */", " */");
    let generated = format!("// Generated from crates/selfrag-core by: {UPDATE}\n\n{declared}");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &generated).unwrap();
        assert!(
            Command::new("npx").args(["prettier", "--write", FILE]).status().unwrap().success()
        );
    }
    let committed = fs::read_to_string(FILE).unwrap();
    assert!(gist(&committed) == gist(&generated), "pkg/src/generated.ts is stale. Run: {UPDATE}");
}
