//! Runs the real binary in a scratch folder, and builds inputs for it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const TWO_COMMITS: &str = "vllm-serve/two-commits.txt";
pub const CONFIG_SWEEP: &str = "sweep-log/config-sweep.txt";
pub const ROUNDS: &str = "rounds-json/rounds.txt";
pub const LONG_CONTEXT: &str = "long-context-json/long-context.txt";

/// The absolute path of a file in `fixtures/`.
pub fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// A scratch folder, which is the working directory of the commands run in it.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `a.txt` and `b.txt`: the two halves of the two-commits sample.
    pub fn with_two_commits() -> Self {
        let (sandbox, text) = (Self::new(), fixture_text(TWO_COMMITS));
        let (a, b) = text.split_at(text.rfind("Commit ").unwrap());
        sandbox.write("a.txt", a).write("b.txt", b);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with nothing of this process's environment but the search path.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bench-diff"));
        command.args(args).current_dir(self.0.path()).env_clear().stdin(Stdio::null());
        command
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    pub fn run_with_stdin(&self, args: &[&str], input: &str) -> Outcome {
        let mut command = self.command(args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The output of a command that must succeed.
    pub fn text(&self, args: &[&str]) -> String {
        let outcome = self.run(args);
        assert_eq!(outcome.status, 0, "{args:?}: {}", outcome.stderr);
        outcome.stdout
    }

    /// The same with `--format json`.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[args, &["--format", "json"]].concat())).unwrap()
    }

    /// The message of a command that must exit with 2 and print no result.
    pub fn error(&self, args: &[&str]) -> String {
        let outcome = self.run(args);
        assert_eq!(
            (outcome.status, outcome.stdout.as_str()),
            (2, ""),
            "{args:?}: {}",
            outcome.stderr
        );
        outcome.stderr
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().expect("the command was killed by a signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// Whether `value` has everything that `pattern` has.
fn has(value: &Value, pattern: &Value) -> bool {
    match pattern {
        Value::Object(fields) => fields.iter().all(|(key, expected)| has(&value[key], expected)),
        _ => value == pattern,
    }
}

/// The elements of a JSON array that have all of a pattern's fields.
pub fn select(array: &Value, pattern: Value) -> Vec<&Value> {
    array.as_array().unwrap().iter().filter(|element| has(element, &pattern)).collect()
}

/// The one such element.
#[track_caller]
pub fn only(array: &Value, pattern: Value) -> &Value {
    let found = select(array, pattern.clone());
    assert_eq!(found.len(), 1, "elements like {pattern}: {found:#?}");
    found[0]
}

#[track_caller]
pub fn assert_close(actual: &Value, expected: f64, tolerance: f64) {
    let number = actual.as_f64().unwrap_or(f64::NAN);
    assert!((number - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// Wherever the lines were wrapped.
#[track_caller]
pub fn assert_says(text: &str, phrase: &str) {
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(unwrapped.contains(phrase), "no `{phrase}` in:\n{text}");
}
