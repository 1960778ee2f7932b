use std::path::Path;

use quadrille::{Clock, ClockSettings, TickRate};

use crate::{Outcome, each_row};

pub(crate) fn check(path: &Path, csv: &str) -> Outcome {
    let hz = path.file_name().and_then(|name| name.to_str()?.split_once("hz")?.0.parse().ok());
    let mut settings = ClockSettings::default();
    settings.rate = TickRate::new(hz.ok_or("its name must start with a rate, as in `60hz-`")?)
        .map_err(|error| error.to_string())?;
    let mut clock = Clock::new(settings).map_err(|error| error.to_string())?;
    each_row(csv, |row| {
        let op = row.text("op")?;
        match op {
            "tick" => clock.advance(row.number("arg")? / 1e3),
            "begin" => clock.begin(row.number("arg")? / 1e3),
            "reset" => clock.reset(row.optional("arg")?.map(|millis| millis / 1e3)),
            "set_scale" => clock.set_scale(row.number("arg")?),
            "pause" => clock.pause(),
            "resume" => clock.resume(),
            "toggle_pause" => clock.toggle_pause(),
            _ => return Err(format!("`{op}` is not a call of the clock")),
        }
        let steps = if op == "tick" && !clock.is_paused() { clock.take_ticks() } else { 0 };
        let readings = [
            ("raw_delta", clock.raw_delta(), 1e-6),
            ("unscaled_dt", clock.real_dt(), 1e-6),
            ("dt", clock.dt(), 1e-6),
            ("elapsed", clock.elapsed(), 1e-6),
            ("unscaled_elapsed", clock.real_elapsed(), 1e-6),
            ("frame_count", clock.frame_count() as f64, 0.0),
            ("fps", clock.fps(), 1e-3),
            ("time_scale", clock.scale(), 1e-6),
            ("paused", clock.is_paused().into(), 0.0),
            ("steps", steps.into(), 0.0),
            ("alpha", clock.alpha().into(), 1e-3),
        ];
        readings.into_iter().try_for_each(|(column, got, tolerance)| row.compare(column, got, tolerance))
    })
}
