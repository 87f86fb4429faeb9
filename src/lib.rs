//! Compare LLM inference benchmarks.
