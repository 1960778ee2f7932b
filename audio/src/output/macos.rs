//! Core Audio's default output, which follows the system's choice of device and converts the sample rate.

use coreaudio::audio_unit::{
    AudioUnit, Element, IOType, SampleFormat, Scope, StreamFormat,
    audio_format::LinearPcmFlags,
    render_callback::{Args, data::Interleaved},
};

use crate::Mix;

/// It plays until it is dropped.
pub(crate) struct Device(Result<AudioUnit, coreaudio::Error>);

impl Device {
    pub(crate) fn open(mix: Mix) -> Self {
        Self(start(mix))
    }

    pub(crate) fn tend(&mut self) -> Result<(), String> {
        self.0.as_ref().map(drop).map_err(ToString::to_string)
    }

    pub(crate) fn awaits_gesture(&self) -> bool {
        false
    }
}

fn start(mut mix: Mix) -> Result<AudioUnit, coreaudio::Error> {
    let mut unit = AudioUnit::new(IOType::DefaultOutput)?;
    let format = StreamFormat {
        sample_rate: Mix::SAMPLE_RATE.into(),
        sample_format: SampleFormat::F32,
        flags: LinearPcmFlags::IS_FLOAT | LinearPcmFlags::IS_PACKED,
        channels: 2,
    };
    // What goes into the unit that leads to the speakers.
    unit.set_stream_format(format, Scope::Input, Element::Output)?;
    unit.set_render_callback(move |args: Args<Interleaved<f32>>| {
        mix.render(args.data.buffer.as_chunks_mut().0);
        Ok(())
    })?;
    unit.start()?;
    Ok(unit)
}
