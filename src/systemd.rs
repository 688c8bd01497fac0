//! What systemd is told, if it started this process with `Type=notify`.

/// Says that the service is up, and from then on feeds the watchdog whenever `is_well` ends with
/// true. It needs a runtime at hand.
#[cfg(unix)]
pub fn ready<F: Future<Output = bool> + Send>(is_well: impl Fn() -> F + Send + 'static) {
    use sd_notify::{NotifyState, notify, watchdog_enabled};

    // If systemd cannot be told, it will end this process, and say why.
    let _ = notify(&[NotifyState::Ready]);
    let Some(patience) = watchdog_enabled() else { return };
    tokio::spawn(async move {
        loop {
            if is_well().await {
                let _ = notify(&[NotifyState::Watchdog]);
            }
            tokio::time::sleep(patience / 4).await;
        }
    });
}

#[cfg(not(unix))]
pub fn ready<F: Future<Output = bool>>(_: impl Fn() -> F) {}

/// For a service that is well for as long as its tasks are run.
pub fn serving() {
    ready(|| async { true });
}
