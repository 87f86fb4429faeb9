//! The `bench-diff` command.

fn main() -> std::process::ExitCode {
    llm_bench_diff::run_command_line()
}
