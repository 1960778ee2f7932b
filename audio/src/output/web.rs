//! Web Audio. A page has no thread to mix on, so each frame mixes a little ahead. The other half is `sound.js`, in
//! `quadrille-web`.
#![expect(unsafe_code, reason = "the page's functions only read what they are given")]

use crate::Mix;

const AWAITING_GESTURE: i32 = -1;
const UNAVAILABLE: i32 = -2;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// How many pairs of samples the page wants now, or one of the constants above.
    safe fn quadrille_sound_wanted(sample_rate: u32) -> i32;
    safe fn quadrille_sound_write(samples: *const [f32; 2], count: usize);
    safe fn quadrille_sound_warn(text: *const u8, length: usize);
}

pub(crate) struct Device {
    mix: Mix,
    samples: Vec<[f32; 2]>,
}

impl Device {
    pub(crate) fn open(mix: Mix) -> Self {
        Self { mix, samples: Vec::new() }
    }

    pub(crate) fn tend(&mut self) -> Result<(), String> {
        match quadrille_sound_wanted(Mix::SAMPLE_RATE) {
            UNAVAILABLE => return Err("this browser has no Web Audio".into()),
            count @ 1.. => {
                self.samples.resize(count as usize, [0.0; 2]);
                self.mix.render(&mut self.samples);
                quadrille_sound_write(self.samples.as_ptr(), self.samples.len());
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn awaits_gesture(&self) -> bool {
        quadrille_sound_wanted(Mix::SAMPLE_RATE) == AWAITING_GESTURE
    }
}

pub(crate) fn warn(message: &str) {
    quadrille_sound_warn(message.as_ptr(), message.len());
}
