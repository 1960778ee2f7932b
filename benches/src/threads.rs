//! One thread and all of them, in one process.
//!
//! The `parallel` feature uses the rayon pool of the thread that calls it, and a game cannot move between threads.
//! So the measuring thread joins a pool of one, and a game that is to use every core lives on another.

use std::{
    sync::mpsc::{Sender, channel},
    time::Duration,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Workload;

/// From now on, what this thread asks of rayon it does itself.
pub(crate) fn keep_to_this_one() {
    thread_local! {
        static POOL: &'static ThreadPool = {
            let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
            Box::leak(Box::new(pool.expect("this thread is in no other pool")))
        };
    }
    POOL.with(|_| assert_eq!(rayon::current_num_threads(), 1));
}

type Job = Box<dyn FnOnce(&mut dyn Workload) + Send>;

/// A workload on a thread that has rayon's global pool.
pub(crate) struct OnAllThreads(Sender<Job>);

impl OnAllThreads {
    pub(crate) fn new<W: Workload>(build: impl FnOnce() -> W + Send + 'static) -> Self {
        let (sender, jobs) = channel::<Job>();
        std::thread::spawn(move || {
            let mut workload = build();
            jobs.iter().for_each(|job| job(&mut workload));
        });
        Self(sender)
    }

    fn ask<T: Send + 'static>(&self, job: fn(&mut dyn Workload) -> T) -> T {
        let (sender, answer) = channel();
        let _ = self.0.send(Box::new(move |workload| _ = sender.send(job(workload))));
        answer.recv().expect("the workload's thread has panicked")
    }
}

impl Workload for OnAllThreads {
    fn step(&mut self) {
        self.ask(|workload| workload.step());
    }

    fn check(&mut self) -> Result<(), String> {
        self.ask(|workload| workload.check())
    }

    /// Timed over there, so that the messages do not count.
    fn timed_step(&mut self) -> Duration {
        self.ask(|workload| workload.timed_step())
    }
}
