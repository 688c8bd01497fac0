//! The few functions of `libasound` that we call.
//!
//! This is sound because each signature is that of ALSA's headers, whose ABI `libasound.so.2` has
//! kept since 2004; the library is never unloaded; and each handle has one owner, which passes only
//! buffers of the length that it states, and closes the handle once.

#![allow(unsafe_code)]

mod card;
mod midi;

use std::ffi::{CString, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::io;
use std::sync::LazyLock;

pub use card::SoundCard;
use libloading::Library;
pub use midi::{MidiIn, MidiOut};

const LIBRARY: &str = "libasound.so.2";

type Handle = *mut c_void;
type Text = *const c_char;
type Complaint = extern "C" fn(Text, c_int, Text, c_int, Text, *mut c_void);

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        struct Alsa {
            $($name: unsafe extern "C" fn($($parameter),*) -> $result,)*
            _library: Library,
        }

        fn load() -> Result<Alsa, libloading::Error> {
            // SAFETY: see the top of this file.
            unsafe {
                let library = Library::new(LIBRARY)?;
                Ok(Alsa { $($name: *library.get(stringify!($name))?,)* _library: library })
            }
        }
    };
}

functions! {
    snd_lib_error_set_local(Complaint) -> Option<Complaint>;
    snd_pcm_open(*mut Handle, Text, c_int, c_int) -> c_int;
    snd_pcm_set_params(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
    snd_pcm_writei(Handle, *const c_void, c_ulong) -> c_long;
    snd_pcm_wait(Handle, c_int) -> c_int;
    snd_pcm_prepare(Handle) -> c_int;
    snd_pcm_close(Handle) -> c_int;
    snd_rawmidi_open(*mut Handle, *mut Handle, Text, c_int) -> c_int;
    snd_rawmidi_read(Handle, *mut c_void, usize) -> isize;
    snd_rawmidi_write(Handle, *const c_void, usize) -> isize;
    snd_rawmidi_close(Handle) -> c_int;
}

/// Also keeps ALSA from printing on this thread, which it would do at each try of a missing card.
fn alsa() -> io::Result<&'static Alsa> {
    static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| load().ok());
    extern "C" fn ignore(_: Text, _: c_int, _: Text, _: c_int, _: Text, _: *mut c_void) {}

    let missing = || io::Error::other(format!("ALSA's library, {LIBRARY}, is not installed"));
    let alsa = ALSA.as_ref().ok_or_else(missing)?;
    // SAFETY: `ignore` reads none of its arguments.
    unsafe { (alsa.snd_lib_error_set_local)(ignore) };
    Ok(alsa)
}

/// ALSA gives a count, or an error number with a minus sign.
fn checked(result: impl TryInto<c_int>) -> io::Result<usize> {
    let result = result.try_into().unwrap_or(c_int::MAX);
    usize::try_from(result).map_err(|_| io::Error::from_raw_os_error(-result))
}

/// A name can hold a definition, and one with a bar in it would have ALSA start a program.
fn c_name(name: &str) -> io::Result<CString> {
    let name = CString::new(name).ok().filter(|_| !name.contains(['|', '\\', '{']));
    name.ok_or_else(|| io::Error::other("that is not the name of a card or a port"))
}
