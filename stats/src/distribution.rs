//! Student's t, which is the normal distribution at infinite degrees of freedom.

use std::cell::RefCell;
use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

fn student(df: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, df).ok().filter(|_| df.is_finite())
}

/// The chance of a value above `t`.
pub(crate) fn upper_tail(t: f64, df: f64) -> f64 {
    student(df).map_or_else(|| Normal::standard().sf(t), |student| student.sf(t))
}

pub(crate) fn quantile(p: f64, df: f64) -> f64 {
    thread_local! {
        // Inverting the distribution is slow, and a report asks for the same few values throughout.
        static KNOWN: RefCell<HashMap<(u64, u64), f64>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        *known.entry((p.to_bits(), df.to_bits())).or_insert_with(|| {
            student(df).map_or_else(|| Normal::standard().inverse_cdf(p), |t| t.inverse_cdf(p))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_printed_tables() {
        for (p, df, t) in [(0.975, 4.0, 2.776), (0.95, 8.0, 1.860), (0.975, f64::INFINITY, 1.960)] {
            assert!((quantile(p, df) - t).abs() < 1e-3);
            assert!((upper_tail(t, df) - (1.0 - p)).abs() < 1e-4);
        }
    }
}
