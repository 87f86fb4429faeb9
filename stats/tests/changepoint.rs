//! Seeded simulations of the change-point finder on series whose steps are known.

use bench_diff_stats::changepoint::{LEAST_COMMITS, SHORTEST_LEVEL, Step, segment, segment_few};
use fastrand::Rng;

const THRESHOLD: f64 = 0.029_56; // ln(1.03)

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

/// Logarithms with 1.5% noise and autocorrelation 0.3, of which 3% are 10% to 30% too high.
fn noisy(rng: &mut Rng, commits: usize) -> Vec<f64> {
    let mut noise = normal(rng);
    let values = (0..commits).map(|_| {
        noise = 0.3 * noise + (1.0_f64 - 0.09).sqrt() * normal(rng);
        let outlier = if rng.f64() < 0.03 { 0.1 + 0.2 * rng.f64() } else { 0.0 };
        0.015 * noise + outlier.ln_1p()
    });
    values.collect()
}

fn shift(values: &mut [f64], at: usize, size: f64) {
    values[at..].iter_mut().for_each(|value| *value += size);
}

fn steps(values: &[f64]) -> Vec<Step> {
    segment(values, THRESHOLD, 0.0).steps()
}

#[test]
fn at_most_two_percent_of_flat_series_raise_an_alarm() {
    let mut rng = Rng::with_seed(7);
    let alarms = (0..1000).filter(|_| !steps(&noisy(&mut rng, 500)).is_empty()).count();
    assert!(alarms <= 20, "{alarms} of 1000");
}

#[test]
fn steps_are_found_within_three_commits_and_their_intervals_hold_them() {
    let mut rng = Rng::with_seed(8);
    let (mut planted, mut reported, mut found, mut covered) = (0.0, 0.0, 0.0, 0.0);
    for _ in 0..300 {
        let mut values = noisy(&mut rng, 500);
        let truth = [100, 250, 400].map(|centre| {
            let size = if rng.bool() { 0.05_f64 } else { 0.10 }.ln_1p();
            (centre + rng.usize(..100) - 50, if rng.bool() { size } else { -size })
        });
        truth.iter().for_each(|&(at, size)| shift(&mut values, at, size));
        let steps = steps(&values);
        planted += 3.0;
        reported += steps.len() as f64;
        for (at, size) in truth {
            if let Some(step) = steps.iter().find(|step| step.at.abs_diff(at) <= 3) {
                found += 1.0;
                covered += f64::from((step.after - step.before - size).abs() <= step.margin);
            }
        }
    }
    assert!(found / reported >= 0.95, "precision: {found} of {reported}");
    assert!(found / planted >= 0.95, "recall: {found} of {planted}");
    assert!(covered / found >= 0.93, "coverage: {covered} of {found}");
}

#[test]
fn a_fresh_change_waits_for_a_whole_level_and_never_blames_an_earlier_commit() {
    for age in 1..=8 {
        let mut values = vec![0.0; 40];
        shift(&mut values, 40 - age, 0.2);
        let found: Vec<_> = steps(&values).iter().map(|step| step.at).collect();
        assert_eq!(found, Vec::from_iter((age >= SHORTEST_LEVEL).then_some(40 - age)), "{age}");
    }
}

#[test]
fn a_step_below_the_threshold_is_merged_away() {
    let mut values = vec![0.0; 90];
    shift(&mut values, 30, 0.02);
    shift(&mut values, 60, 0.10);
    let [step] = steps(&values)[..] else { panic!("{:?}", steps(&values)) };
    assert_eq!(step.at, 60);
    assert!((step.before - 0.01).abs() < 1e-12 && (step.after - 0.12).abs() < 1e-12);
}

#[test]
fn a_value_that_hovers_between_two_roundings_is_noise() {
    let digit = (0.11_f64 / 0.10).ln();
    let values: Vec<_> = (0..60).map(|i| if (20..26).contains(&i) { digit } else { 0.0 }).collect();
    assert!(segment(&values, THRESHOLD, 0.0).levels.len() > 1);
    assert_eq!(segment(&values, THRESHOLD, digit).levels.len(), 1);
}

#[test]
fn a_short_series_is_one_level() {
    for commits in 0..=LEAST_COMMITS {
        let mut values = vec![1.0; commits];
        shift(&mut values, commits / 2, 0.5);
        let expected = if commits == LEAST_COMMITS { 2 } else { commits.min(1) };
        assert_eq!(segment(&values, THRESHOLD, 0.0).levels.len(), expected, "{commits}");
    }
}

#[test]
fn a_step_in_the_shortest_series_does_not_pass_for_noise() {
    let mut rng = Rng::with_seed(9);
    let (mut alarms, mut found) = (0, 0);
    for _ in 0..1000 {
        let mut values = noisy(&mut rng, LEAST_COMMITS);
        alarms += usize::from(!steps(&values).is_empty());
        shift(&mut values, 10, 0.1_f64.ln_1p());
        found += usize::from(steps(&values).iter().any(|step| step.at.abs_diff(10) <= 3));
    }
    assert!(alarms <= 20 && found >= 950, "{alarms} false alarms, {found} found");
}

/// Stretches of so many commits at such a factor, with 1.5% noise.
fn stretches(rng: &mut Rng, shape: &[(usize, f64)]) -> Vec<f64> {
    let factors = shape.iter().flat_map(|&(commits, factor)| vec![factor; commits]);
    factors.map(|factor| factor.ln() + 0.015 * normal(rng)).collect()
}

#[test]
fn commits_that_have_not_lasted_move_no_step_and_change_no_size() {
    let mut rng = Rng::with_seed(10);
    for shape in [
        [(30, 1.0), (5, 1.15), (3, 1.0)],
        [(30, 1.0), (4, 0.85), (3, 1.1)],
        [(30, 1.0), (4, 1.15), (3, 0.7)],
        [(30, 1.0), (5, 1.15), (2, 0.8)],
        [(30, 1.0), (5, 0.85), (1, 2.0)],
    ] {
        let is_right = |_: &usize| {
            matches!(steps(&stretches(&mut rng, &shape))[..], [step] if step.at == 30
                && (step.after - step.before - shape[1].1.ln()).abs() < 0.03)
        };
        let right = (0..200).filter(is_right).count();
        assert!(right >= 190, "{shape:?}: {right} of 200");
    }
}

#[test]
fn a_step_is_not_moved_to_where_it_would_not_matter() {
    let mut values = vec![0.0; 40];
    shift(&mut values, 30, 0.031);
    let mut segmentation = segment(&values, THRESHOLD, 0.0);
    segmentation.move_step(1, 27);
    assert_eq!(segmentation.steps()[0].at, 30);
}

#[test]
fn a_change_that_is_reverted_within_three_commits_is_no_level() {
    let mut rng = Rng::with_seed(11);
    for (commits, factor, since) in [(3, 3.0, 27), (3, 1.2, 10), (2, 0.5, 10), (3, 2.0, 1)] {
        let shape = [(30, 1.0), (commits, factor), (since, 1.0)];
        let alarms = (0..200).filter(|_| !steps(&stretches(&mut rng, &shape)).is_empty()).count();
        assert!(alarms <= 4, "{shape:?}: {alarms} of 200");
    }
}

#[test]
fn a_steep_climb_is_still_found() {
    let mut rng = Rng::with_seed(12);
    let climb = (1..=16).map(|commit| (1, 1.05_f64.powi(commit)));
    let shape: Vec<_> = std::iter::once((40, 1.0)).chain(climb).collect();
    for _ in 0..100 {
        let steps = steps(&stretches(&mut rng, &shape));
        assert!(steps.iter().any(|step| step.at >= 38 && step.after - step.before > step.margin));
    }
}

#[test]
fn levels_of_any_series_adjoin_last_and_differ_by_the_threshold() {
    let mut rng = Rng::with_seed(13);
    for case in 0..5000 {
        let stretch = |_| (rng.usize(1..9), [0.5, 0.95, 1.0, 1.04, 1.2, 3.0][rng.usize(..6)]);
        let shape: Vec<_> = (0..=case % 12).map(stretch).collect();
        let values = stretches(&mut rng, &shape);
        let levels = if values.len() < LEAST_COMMITS {
            segment_few(&values, THRESHOLD, 0.0, 0.014).levels
        } else {
            segment(&values, THRESHOLD, 0.0).levels
        };
        assert!(levels.last().is_some_and(|level| level.mean.is_finite()), "{shape:?}");
        for pair in levels.windows(2) {
            assert_eq!(pair[0].range.end, pair[1].range.start, "{shape:?}");
            assert!(pair.iter().all(|level| level.range.len() >= SHORTEST_LEVEL), "{shape:?}");
            assert!((pair[1].mean - pair[0].mean).abs() >= THRESHOLD, "{shape:?}");
        }
    }
}
