//! Keeping `sim clean` and runs apart, without file locks, which network file systems may ignore.
//!
//! A process leaves a marker in the folder, and only then looks for the markers of others. So of
//! two that start together, at least one sees the other. Runs never wait for each other.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use input::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::identity::random;
use crate::report::entries;

const WORKING: &str = "working";
const CLEANING: &str = "cleaning";
/// How often a process writes to its marker.
const HEARTBEAT: Duration = Duration::from_secs(20);
/// A process on another machine is taken for dead after this silence. NFS may hide a minute of it.
const SILENCE: Duration = Duration::from_mins(5);
/// One on this machine may be suspended, but in the end its number may have passed to another.
const LOCAL_SILENCE: Duration = Duration::from_hours(24 * 7);
const PAUSE: Duration = Duration::from_millis(50);

/// This process's marker. Dropping it removes it.
pub(super) struct Presence {
    /// A number that no other process has, which also names its log.
    pub tag: u64,
    path: PathBuf,
    /// The heartbeat goes on until this is dropped.
    _stop: Sender<()>,
}

impl Presence {
    /// Enters `folder` to read and add files, once any cleaning has ended.
    pub fn to_work(folder: &Path) -> Result<Self> {
        let presence = Self::new(folder, WORKING)?;
        let others = || Marker::alive_in(folder, presence.now()?);
        while others()?.iter().any(|other| other.is_cleaning) {
            thread::sleep(PAUSE);
        }
        Ok(presence)
    }

    /// Enters `folder` to remove files, unless another process is there.
    pub fn to_clean(folder: &Path) -> Result<Self> {
        let presence = Self::new(folder, CLEANING)?;
        let now = presence.now()?;
        let markers = Marker::all_in(folder)?;
        for other in markers.iter().filter(|other| other.tag != presence.tag) {
            if other.is_alive(now) {
                let place = if other.is_local { "this" } else { "another" };
                return Err(Error::Failure(format!(
                    "sim is at work in {} (process {} on {place} machine); clean it when that has ended. \
                     A process that was killed on another machine counts for {} minutes more",
                    folder.parent().unwrap_or(folder).display(),
                    other.process,
                    SILENCE.as_secs() / 60,
                )));
            }
            let _ = fs::remove_file(&other.path);
        }
        Ok(presence)
    }

    fn new(folder: &Path, purpose: &str) -> Result<Self> {
        let (tag, machine, process) = (random(), *MACHINE, std::process::id());
        let path = folder.join(format!(".sim-{purpose}-{tag:x}-{machine:x}-{process}.tmp"));
        let (marker, (_stop, stopped)) = (path.clone(), mpsc::channel());
        let heartbeat = move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let file = File::options().append(true).open(&marker);
                let _ = file.and_then(|mut file| file.write_all(b".").and(file.sync_data()));
            }
        };
        (thread::Builder::new().spawn(heartbeat))
            .and_then(|_| File::create_new(&path))
            .map_err(|cause| Error::unwritable(&path, cause))?;
        Ok(Self { tag, path, _stop })
    }

    /// The time by the file system's clock, which also dates the other markers.
    fn now(&self) -> Result<SystemTime> {
        last_heard(&self.path).map_err(|cause| Error::unreadable(&self.path, cause))
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The sign that some process is, or was, in a folder.
pub(super) struct Marker {
    pub tag: u64,
    path: PathBuf,
    is_cleaning: bool,
    is_local: bool,
    process: i32,
}

impl Marker {
    /// Those in `folder` whose processes may still be running.
    pub fn alive_in(folder: &Path, now: SystemTime) -> Result<Vec<Self>> {
        let mut markers = Self::all_in(folder)?;
        markers.retain(|marker| marker.is_alive(now));
        Ok(markers)
    }

    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        Ok(entries(folder)?.into_iter().filter_map(Self::at).collect())
    }

    fn at((name, path): (String, PathBuf)) -> Option<Self> {
        let parts = name.strip_prefix(".sim-")?.strip_suffix(".tmp")?.split('-');
        let [purpose @ (WORKING | CLEANING), tag, machine, process] = Vec::from_iter(parts)[..]
        else {
            return None;
        };
        Some(Self {
            tag: u64::from_str_radix(tag, 16).ok()?,
            is_cleaning: purpose == CLEANING,
            is_local: u64::from_str_radix(machine, 16).ok()? == *MACHINE,
            process: process.parse().ok()?,
            path,
        })
    }

    fn is_alive(&self, now: SystemTime) -> bool {
        let patience = match self.is_local.then(|| exists(self.process)) {
            Some(false) => return false,
            Some(true) => LOCAL_SILENCE,
            None => SILENCE,
        };
        match last_heard(&self.path) {
            Ok(heard) => heard + patience > now,
            Err(cause) => cause.kind() != ErrorKind::NotFound,
        }
    }
}

/// Opening the file makes NFS ask its server.
fn last_heard(path: &Path) -> io::Result<SystemTime> {
    File::open(path)?.metadata()?.modified()
}

/// Equal for processes that see the same process numbers: one host, boot and container.
/// Where those numbers cannot be looked up, each process counts as a machine.
static MACHINE: LazyLock<u64> = LazyLock::new(|| {
    #[cfg(unix)]
    let host = rustix::system::uname().nodename().to_owned();
    #[cfg(not(unix))]
    let host = random();
    let boot = fs::read("/proc/sys/kernel/random/boot_id").ok();
    let container = fs::read_link("/proc/self/ns/pid").ok();
    xxh3_64(format!("{host:?} {boot:?} {container:?}").as_bytes())
});

#[cfg(unix)]
fn exists(process: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(process).is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn exists(_: i32) -> bool {
    true
}
