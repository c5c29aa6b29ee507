//! Shows on a terminal that long work goes on. Short work, and output to a file or a pipe, show nothing.

use crate::float::show_time;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const LENGTH: u64 = 1000;

/// It is taken off the screen when it is dropped.
pub struct Bar(Option<(ProgressBar, Sender<()>, JoinHandle<()>)>);

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

impl Bar {
    pub fn new(activity: &'static str) -> Self {
        Self(stderr().is_terminal().then(|| {
            let bar = ProgressBar::hidden()
                .with_prefix(activity)
                .with_style(style("{spinner} {prefix} {elapsed} {msg}"));
            let ((end, ended), shown) = (channel(), bar.clone());
            let ticker = std::thread::spawn(move || {
                let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                if goes_on(DELAY) {
                    shown.set_draw_target(ProgressDrawTarget::stderr());
                    while goes_on(TICK) {
                        shown.tick();
                    }
                }
                shown.finish_and_clear();
            });
            (bar, end, ticker)
        }))
    }

    /// `count` is of things called `noun`, and `share` is from 0 to 1 where the end is known.
    pub fn show(&self, count: u64, noun: &str, time: Option<f64>, share: Option<f64>) {
        let Some((bar, ..)) = &self.0 else { return };
        if let Some(share) = share {
            if bar.length().is_none() {
                bar.set_length(LENGTH);
                bar.set_style(style("{prefix} {bar:24} {percent:>3}% {elapsed} {msg}"));
            }
            bar.set_position((share * LENGTH as f64) as u64);
        }
        let time = time.map(|time| format!(", time {}", show_time((time * 1e3).round() / 1e3)));
        bar.set_message(format!("{} {noun}s{}", HumanCount(count), time.unwrap_or_default()));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((_, end, ticker)) = self.0.take() {
            drop(end);
            // A bar that cannot be drawn is no reason to fail.
            let _ = ticker.join();
        }
    }
}

/// Does work whose end is not known.
pub fn during<T>(activity: &'static str, work: impl FnOnce() -> T) -> T {
    let _bar = Bar::new(activity);
    work()
}
