//! ALSA's default device, which on a desktop leads to PipeWire or PulseAudio. The library is found when the game runs,
//! so that building needs no `-dev` package, and a machine without it still plays in silence.
#![expect(unsafe_code, reason = "it calls a C library")]

use std::{
    ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void},
    ptr,
};

use libloading::Library;

use crate::Mix;

const PLAYBACK: c_int = 0;
const FLOAT_LE: c_int = 14;
const RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROS: c_uint = 50_000;
const FRAMES_IN_A_WRITE: usize = 256;

type Pcm = *mut c_void;
type Logger = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

/// The signatures are those of `alsa/pcm.h` and `alsa/error.h`.
struct Alsa {
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    log_this_thread_to: unsafe extern "C" fn(Logger) -> *mut c_void,
}

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: each field has its function's type, and the library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libasound.so.2")?));
            Ok(Self {
                open: *library.get("snd_pcm_open")?,
                set_params: *library.get("snd_pcm_set_params")?,
                write: *library.get("snd_pcm_writei")?,
                recover: *library.get("snd_pcm_recover")?,
                close: *library.get("snd_pcm_close")?,
                describe: *library.get("snd_strerror")?,
                log_this_thread_to: *library.get("snd_lib_error_set_local")?,
            })
        }
    }

    fn check(&self, status: c_int) -> Result<(), String> {
        if status >= 0 {
            return Ok(());
        }
        // SAFETY: it returns a C string for any number.
        let cause = unsafe { CStr::from_ptr((self.describe)(status)) };
        Err(format!("ALSA says \"{}\"", cause.to_string_lossy()))
    }
}

/// With no device ALSA would write a screenful about its configuration.
extern "C" fn log_nothing(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

pub(super) struct Speakers {
    alsa: Alsa,
    /// Open until this is dropped.
    pcm: Pcm,
}

impl Speakers {
    pub(super) fn open() -> Result<Self, String> {
        let alsa = Alsa::load().map_err(|error| format!("libasound.so.2 did not load ({error})"))?;
        let mut pcm = ptr::null_mut();
        // SAFETY: the pointers are valid for the calls, and the logger for good.
        alsa.check(unsafe {
            (alsa.log_this_thread_to)(log_nothing);
            (alsa.open)(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0)
        })?;
        let speakers = Self { alsa, pcm };
        let may_resample = 1;
        // SAFETY: `pcm` is open.
        speakers.alsa.check(unsafe {
            (speakers.alsa.set_params)(
                pcm,
                FLOAT_LE,
                RW_INTERLEAVED,
                2,
                Mix::SAMPLE_RATE,
                may_resample,
                LATENCY_MICROS,
            )
        })?;
        Ok(speakers)
    }

    /// Plays a few milliseconds. Returns whether the device is still there.
    pub(super) fn write(&mut self, mix: &mut Mix) -> bool {
        let mut samples = [[0.0; 2]; FRAMES_IN_A_WRITE];
        mix.render(&mut samples);
        let mut rest = &samples[..];
        while !rest.is_empty() {
            // SAFETY: `pcm` is open and set to pairs of floats, and `rest` holds this many.
            let written = unsafe { (self.alsa.write)(self.pcm, rest.as_ptr().cast(), rest.len() as c_ulong) };
            match usize::try_from(written) {
                Ok(count) => rest = &rest[count..],
                // SAFETY: `pcm` is open. This restarts it if it ran dry or the machine slept.
                Err(_) => return unsafe { (self.alsa.recover)(self.pcm, written as c_int, 1) } >= 0,
            }
        }
        true
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        // SAFETY: `pcm` is open, and is not used again.
        unsafe { (self.alsa.close)(self.pcm) };
    }
}
