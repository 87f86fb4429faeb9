//! Inputs that invite a wrong number, or runs pooled that differ.

use bench_diff_parsers::explain;

use crate::rows::{
    codes, collapsed, fixture_text, listing, read, read_bytes, summary, value, variants,
};

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(summary(&read(text)).join("; "), *expected, "{text}");
    }
}

#[test]
fn a_word_such_as_change_does_not_make_a_variant_derived() {
    let layouts = |name: &str, cell: &str| {
        [
            format!("|Metric|main|PR|{name}|\n|-|-|-|-|\n|TTFT (s)|700|770|{cell}|\n"),
            format!("|Variant|TTFT (s)|\n|-|-|\n|main|700|\n|PR|770|\n|{name}|{cell}|\n"),
        ]
    };
    for name in
        ["PR + delta cache", "After change", "speedup-branch", "ratio 0.9", "best-fit", "加速内核"]
    {
        for text in layouts(name, "400") {
            assert_eq!(summary(&read(&text))[2], format!("{name} {{}}: ttft=400"), "{text}");
        }
    }
    for (name, cell) in [
        ("Change", "10"),
        ("Best of 3", "690"),
        ("PR vs main", "1.2"),
        ("PR speedup", "0.91"),
        ("kernel gain", "10%"),
        ("提升幅度", "9"),
    ] {
        for text in layouts(name, cell) {
            let explanation = explain(text.clone(), &[]);
            assert_eq!(variants(&explanation.result.unwrap()), ["main", "PR"], "{text}");
            assert!(explanation.unclaimed.iter().any(|(_, line)| line.ends_with(cell)), "{text}");
        }
    }
}
