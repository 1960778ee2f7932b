//! The engine alone, with criterion's statistics: each workload across entity counts, and a frame phase by phase.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use quadrille::{Phase, Runner};
use quadrille_benches::{Filter, benches};
use quadrille_demos::{Options, swarm};

fn workloads(criterion: &mut Criterion) {
    let (benches, filter) =
        (benches(), Filter { implementations: vec!["quadrille".into()], ..Filter::default() });
    for cases in filter.select(&benches).expect("every benchmark has this implementation") {
        let mut group = criterion.benchmark_group(cases[0].bench);
        group.sampling_mode(SamplingMode::Flat);
        for case in cases {
            let (id, mut workload) = (BenchmarkId::from_parameter(case.entities), None);
            group.throughput(Throughput::Elements(case.entities as u64)).bench_function(id, |bencher| {
                let workload = workload.get_or_insert_with(|| case.build());
                bencher.iter_custom(|steps| (0..steps).map(|_| workload.timed_step()).sum());
            });
        }
    }
}

/// The swarm demo, sprites and camera included, with one tick in each frame.
fn phases(criterion: &mut Criterion) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let mut group = criterion.benchmark_group("phase");
    group.sampling_mode(SamplingMode::Flat);
    for entities in [10_000, 100_000] {
        for phase in [Phase::Pre, Phase::Fixed, Phase::Frame, Phase::Post, Phase::Final] {
            let mut game =
                swarm::game(&swarm::Args { entities }, &Options::default()).expect("its art is embedded");
            game.profile(Some(|| START.elapsed().as_secs_f64()));
            let mut runner = Runner::new(game);
            let mut frame = |_| {
                runner.run_for(1.0 / f64::from(swarm::workload::RATE.hz()));
                let systems = runner.game().systems().filter(|system| system.phase == phase);
                Duration::from_secs_f64(systems.map(|system| system.seconds).sum())
            };
            group.bench_function(BenchmarkId::new(format!("{phase:?}"), entities), |bencher| {
                bencher.iter_custom(|frames| (0..frames).map(&mut frame).sum());
            });
        }
    }
}

fn main() {
    let quick = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(500));
    let mut criterion = quick.measurement_time(Duration::from_secs(2)).configure_from_args();
    workloads(&mut criterion);
    phases(&mut criterion);
    criterion.final_summary();
}
