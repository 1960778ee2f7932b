//! WASAPI's default device, shared with other programs. Windows converts the sample rate and the channels.

use wasapi::{
    AudioClient, AudioRenderClient, DeviceEnumerator, Direction, Handle, SampleType, StreamMode, WasapiError,
    WaveFormat,
};

use crate::Mix;

/// In units of 100 ns: 40 ms.
const LATENCY: i64 = 400_000;
/// A device that asks for nothing in this long has gone.
const PATIENCE_MILLIS: u32 = 2_000;

pub(super) struct Speakers {
    renderer: AudioRenderClient,
    client: AudioClient,
    has_room: Handle,
    /// As long as the device's whole buffer.
    samples: Vec<[f32; 2]>,
}

impl Speakers {
    pub(super) fn open() -> Result<Self, String> {
        wasapi::initialize_mta().ok().map_err(|error| error.to_string())?;
        Self::open_default().map_err(|error| error.to_string())
    }

    fn open_default() -> Result<Self, WasapiError> {
        let mut client =
            DeviceEnumerator::new()?.get_default_device(&Direction::Render)?.get_iaudioclient()?;
        let format = WaveFormat::new(32, 32, &SampleType::Float, Mix::SAMPLE_RATE as usize, 2, None);
        let mode = StreamMode::EventsShared { autoconvert: true, buffer_duration_hns: LATENCY };
        client.initialize_client(&format, &Direction::Render, &mode)?;
        let has_room = client.set_get_eventhandle()?;
        let renderer = client.get_audiorenderclient()?;
        let samples = vec![[0.0; 2]; client.get_buffer_size()? as usize];
        client.start_stream()?;
        Ok(Self { renderer, client, has_room, samples })
    }

    /// Plays a few milliseconds. Returns whether the device is still there.
    pub(super) fn write(&mut self, mix: &mut Mix) -> bool {
        self.fill(mix).and_then(|()| self.has_room.wait_for_event(PATIENCE_MILLIS)).is_ok()
    }

    fn fill(&mut self, mix: &mut Mix) -> Result<(), WasapiError> {
        let room = (self.client.get_available_space_in_frames()? as usize).min(self.samples.len());
        let samples = &mut self.samples[..room];
        mix.render(samples);
        self.renderer.write_to_device(room, bytemuck::cast_slice(samples), None)
    }
}
