//! Runs the examples of the README and of the manual, so that they cannot rot.

use std::path::Path;

use crate::support::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn code_blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// A sandbox with a copy of each fixture that `text` mentions.
fn with_fixtures_of(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for mentioned in text.split_whitespace().filter_map(|word| word.strip_prefix("fixtures/")) {
        let files = walkdir::WalkDir::new(fixture(mentioned)).into_iter().map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap();
            sandbox.write(name.to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
    }
    sandbox
}

fn arguments(command: &str) -> Vec<&str> {
    command
        .split_whitespace()
        .take_while(|word| *word != "#")
        .map(|word| word.trim_matches('\''))
        .collect()
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let readme = page("README.md");
    let (command, shown) =
        code_blocks(&readme, "console").next().unwrap().split_once('\n').unwrap();
    let command = command.strip_prefix("$ cargo run -q -- ").unwrap();
    assert_eq!(with_fixtures_of(command).text(&arguments(command)), shown);
}

#[test]
fn the_example_commands_run() {
    for name in ["README.md", "docs/inputs.md", "docs/reference.md"] {
        let text = page(name);
        let commands: Vec<&str> = code_blocks(&text, "sh").flat_map(str::lines).collect();
        let sandbox = with_fixtures_of(&commands.join("\n"));
        assert!(!commands.is_empty(), "{name}");
        for command in commands {
            sandbox.text(&arguments(command.strip_prefix("bench-diff ").unwrap()));
        }
    }
}

#[test]
fn the_example_settings_apply() {
    let (sandbox, text) = (Sandbox::with_two_commits(), page("docs/configuration.md"));
    sandbox.write("bench-diff.toml", code_blocks(&text, "toml").next().unwrap());
    let outcome = sandbox.run(&["b.txt", "a.txt", "--fail-on", "regressed"]);
    assert_says(&outcome.stdout, "no firm regression in a metric that gates");
}

#[test]
fn every_link_between_pages_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for path in pages.filter(|path| path.is_file()).chain([root.join("README.md")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{}: {target}", path.display());
        }
    }
}
