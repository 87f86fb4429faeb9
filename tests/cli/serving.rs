//! Builds the console output of `vllm bench serve` for a made-up run.

/// A run whose figures all follow from a few settings, as a real run's do.
#[derive(Clone, Copy)]
pub struct Serving {
    pub requests: u32,
    pub failed: u32,
    pub concurrency: Option<u32>,
    pub rate: Option<f64>,
    pub input_length: u32,
    pub output_length: u32,
    pub ttft_ms: f64,
    pub tpot_ms: f64,
    /// The draft depth, and the chance that a drafted token is accepted once those before it were.
    pub speculation: Option<(i32, f64)>,
}

pub const RUN: Serving = Serving {
    requests: 200,
    failed: 0,
    concurrency: Some(16),
    rate: None,
    input_length: 1024,
    output_length: 256,
    ttft_ms: 180.0,
    tpot_ms: 20.0,
    speculation: None,
};

impl Serving {
    /// Three repeats, 0.4% apart.
    pub fn thrice(self) -> String {
        [1.0, 1.004, 0.996].map(|noise| self.slower(noise).text()).concat()
    }

    pub fn slower(self, factor: f64) -> Self {
        Self { ttft_ms: self.ttft_ms * factor, tpot_ms: self.tpot_ms * factor, ..self }
    }

    pub fn text(self) -> String {
        let done = f64::from(self.requests - self.failed);
        let (input, output) =
            (done * f64::from(self.input_length), done * f64::from(self.output_length));
        let latency = (self.ttft_ms + self.tpot_ms * f64::from(self.output_length)) / 1e3;
        let busy = done * latency / f64::from(self.concurrency.unwrap_or(64));
        let duration = busy.max(self.rate.map_or(0.0, |rate| done / rate));
        let positions: Vec<f64> = self
            .speculation
            .iter()
            .flat_map(|&(depth, chance)| (1..=depth).map(move |i| chance.powi(i)))
            .collect();
        let length = 1.0 + positions.iter().sum::<f64>();

        let mut lines = vec!["============ Serving Benchmark Result ============".to_owned()];
        let mut add = |label: &str, value: f64, decimals: usize| {
            lines.push(format!("{:<40} {value:.decimals$}", format!("{label}:")))
        };
        add("Successful requests", done, 0);
        add("Failed requests", self.failed.into(), 0);
        self.concurrency
            .into_iter()
            .for_each(|limit| add("Maximum request concurrency", limit.into(), 0));
        self.rate.into_iter().for_each(|rate| add("Request rate configured (RPS)", rate, 2));
        add("Benchmark duration (s)", duration, 2);
        add("Total input tokens", input, 0);
        add("Total generated tokens", output, 0);
        add("Request throughput (req/s)", done / duration, 2);
        add("Output token throughput (tok/s)", output / duration, 2);
        add("Total token throughput (tok/s)", (input + output) / duration, 2);
        for (metric, mean) in
            [("TTFT", self.ttft_ms), ("TPOT", self.tpot_ms), ("ITL", self.tpot_ms * length)]
        {
            for (stat, factor) in [("Mean", 1.0), ("Median", 0.98), ("P99", 2.0)] {
                add(&format!("{stat} {metric} (ms)"), mean * factor, 2);
            }
        }
        if !positions.is_empty() {
            let (drafts, depth) = ((output / length).round(), positions.len() as f64);
            add("Acceptance rate (%)", 100.0 * (length - 1.0) / depth, 2);
            add("Acceptance length", length, 2);
            add("Drafts", drafts, 0);
            add("Draft tokens", drafts * depth, 0);
            add("Accepted tokens", drafts * (length - 1.0), 0);
            positions
                .iter()
                .enumerate()
                .for_each(|(i, share)| add(&format!("  Position {i}"), 100.0 * share, 2));
        }
        lines.join("\n") + "\n==================================================\n"
    }
}

/// A GSM8K result on 1,319 questions.
pub fn gsm8k(accuracy: f64) -> String {
    format!(
        "GSM8K Results for some/model:\n  Measured metric: {accuracy:.4}\n  Expected metric: 0.8500\n  Tolerance: 0.0800\n  Questions: 1319\n  Invalid rate: 0.000\n  Latency: 66.1s\n  QPS: 19.9\n"
    )
}

/// The result JSON of `vllm bench serve`, with a few of its fields.
pub fn result_json(model: &str, tpot_ms: f64) -> String {
    let duration = 200.0 * (0.18 + tpot_ms * 0.256) / 16.0;
    let result = serde_json::json!({
        "date": "20260101-120000", "backend": "vllm", "model_id": model, "num_prompts": 200,
        "request_rate": "inf", "max_concurrency": 16, "duration": duration, "completed": 200, "failed": 0,
        "total_input_tokens": 204_800, "total_output_tokens": 51_200,
        "request_throughput": 200.0 / duration, "output_throughput": 51_200.0 / duration,
        "mean_ttft_ms": 180.0, "mean_tpot_ms": tpot_ms, "median_tpot_ms": tpot_ms * 0.98,
    });
    result.to_string()
}
