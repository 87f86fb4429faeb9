//! Makes runs of labelled values, for tables and for private scripts alike.

use crate::catalogue::{self, Kind};
use crate::draft::Draft;
use crate::findings::Findings;
use crate::formats::preamble::is_secret;
use crate::labels::{Key, Label, Measurement};
use crate::outline::Meaning;
use crate::text::{Number, is_among};
use crate::units::Scale;
use crate::{Params, Scalar, time};

/// Metrics that only a server under load has.
const SERVING: &str = "ttft tpot itl ttft_as_printed tpot_as_printed itl_as_printed output_throughput \
    total_throughput request_throughput successful_requests";

#[derive(Debug, Clone)]
pub(crate) struct Field {
    /// As printed.
    pub text: String,
    pub label: Label,
    pub content: Content,
    pub at: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    /// With the unit that stood after it.
    Number(Number, Option<Scale>),
    Text(String),
}

impl Content {
    pub fn scalar(&self) -> Scalar {
        match self {
            Self::Number(number, _) => number.value.into(),
            Self::Text(text) => Scalar::read(text),
        }
    }
}

impl Field {
    pub fn new(text: &str, content: Content, at: usize) -> Self {
        Self { text: crate::text::squeeze(text), label: Label::read(text), content, at }
    }

    /// What it says about its run, if it is no result.
    pub fn key(&self) -> Option<Key> {
        match (self.label.key()?, &self.content) {
            // `output: 35 tok/s` and `baseline run: 12 ms` are results, whatever their labels.
            (Key::Param("request_rate"), _)
                if self
                    .label
                    .scale
                    .is_none_or(|scale| scale.unit != crate::Unit::TokensPerSecond)
                    && !self.is_known_as("token_throughput") =>
            {
                self.label.key()
            }
            (key, Content::Number(_, scale))
                if key != Key::Ignored
                    && scale
                        .or(self.label.scale)
                        .is_some_and(|scale| scale.unit != crate::Unit::Count) =>
            {
                None
            }
            (key, _) => Some(key),
        }
    }

    fn is_known_as(&self, metric: &str) -> bool {
        matches!(self.content, Content::Number(number, scale) if self.label.measure(number, scale).metric == metric)
    }

    pub fn measurement(&self) -> Option<Measurement> {
        let Content::Number(number, scale) = self.content else { return None };
        self.key().is_none().then(|| self.label.measure(number, scale))
    }

    /// Whether it is a result that the catalogue can judge.
    pub fn is_judged(&self) -> bool {
        let metric = self.measurement().and_then(|found| catalogue::lookup(&found.metric));
        metric.is_some_and(|metric| metric.better.is_some() && metric.kind != Kind::Share)
    }

    /// Adds it to a run. If another label already gave its metric, it keeps its own name.
    pub fn put(&self, draft: &mut Draft) {
        let (Content::Number(number, scale), Some(mut found)) = (&self.content, self.measurement())
        else {
            return;
        };
        if draft.has(&found.metric, &found.stat) {
            let is_same = |known: &crate::Observation| {
                known.metric == found.metric
                    && known.stat == found.stat
                    && known.value == Some(found.quantity.value)
            };
            if draft.run.observations.iter().any(is_same) {
                return;
            }
            found = self.label.unlisted(*number, *scale);
        }
        draft.put_stat(found.metric, found.stat, found.quantity, self.text.clone(), self.at);
    }
}

/// What is known about a run besides its results.
#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    /// Outermost first.
    pub names: Vec<Meaning>,
    pub params: Params,
    pub env: Params,
    pub commit: Option<String>,
    pub started_at: Option<String>,
    pub is_warmup: bool,
}

impl Context {
    /// Takes in a field that is no result.
    pub fn note(&mut self, field: &Field) {
        let value = field.content.scalar();
        match field.key() {
            Some(Key::Param(key)) => self.set_param(key, value),
            Some(Key::Env(key)) => self.env.set(key, value),
            Some(Key::Variant) => self.name(&value.to_string()),
            Some(Key::Commit) => self.commit = Some(value.to_string()),
            Some(Key::Warmup) => self.is_warmup = is_among("true yes y 是", &value.to_string()),
            Some(Key::Repetition) => {
                self.is_warmup |=
                    value.as_number().is_none() && Meaning::of(&value.to_string()).is_warmup
            }
            Some(Key::Time) => self.started_at = time::from_iso(&value.to_string()),
            Some(Key::Ignored) | None => {}
        }
    }

    pub fn set_param(&mut self, key: impl Into<crate::Text>, value: Scalar) {
        let key = key.into();
        match value {
            _ if is_secret(&key) => {}
            Scalar::Text(text) if is_among("inf none unlimited null", &text) => {}
            Scalar::Text(text)
                if text.ends_with(['k', 'K']) && text[..text.len() - 1].parse::<f64>().is_ok() =>
            {
                self.params.set(key, crate::outline::amount(&text));
            }
            value => self.params.set(key, value),
        }
    }

    /// A name that the input gives as a value is one, even if it is a common word.
    pub fn name(&mut self, name: &str) {
        let meaning = Meaning::of(name);
        let is_plain = meaning.is_generic() || meaning.is_repetition && name.parse::<f64>().is_ok();
        self.names.push(if is_plain {
            Meaning { name: Some(name.to_owned()), ..Meaning::default() }
        } else {
            meaning
        });
    }
}

/// Adds the run that `fields` describe. Each accuracy is a workload of its own, since
/// the speed of an evaluation is not judged.
pub(crate) fn push_run(
    findings: &mut Findings,
    format: &'static str,
    mut context: Context,
    fields: &[Field],
) {
    fields.iter().for_each(|field| context.note(field));
    let Some(first) = fields.iter().find(|field| field.measurement().is_some()) else { return };
    let mut main = Draft::new(findings.source, format, "custom", first.at);
    let mut evaluations = Vec::new();
    for field in fields {
        match field.measurement() {
            Some(Measurement { metric, task, .. }) if metric == "accuracy" => {
                let is_gsm8k = task.as_deref() == Some("gsm8k");
                let mut draft = Draft::new(
                    findings.source,
                    format,
                    if is_gsm8k { "gsm8k" } else { "custom" },
                    field.at,
                );
                task.filter(|_| !is_gsm8k)
                    .into_iter()
                    .for_each(|task| draft.run.params.set("task", task));
                field.put(&mut draft);
                evaluations.push(draft);
            }
            _ => field.put(&mut main),
        }
    }
    if main.run.observations.iter().any(|known| is_among(SERVING, &known.metric)) {
        main.run.benchmark = "serving".into();
    } else if main.run.observations.iter().any(|known| known.metric == "batch_latency") {
        main.run.benchmark = "batch_latency".into();
    }
    for mut draft in [main].into_iter().chain(evaluations) {
        draft.run.params.fill(&context.params);
        (draft.run.env, draft.is_warmup) = (context.env.clone(), context.is_warmup);
        (draft.run.commit, draft.run.started_at) =
            (context.commit.clone(), context.started_at.clone());
        context.names.iter().rev().for_each(|meaning| meaning.enclose(&mut draft));
        draft.give_totals();
        findings.push(draft);
    }
}
