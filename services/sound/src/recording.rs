//! A room's sound in virtual time, to a WAV file. The same show gives the same file.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_audio::{BLOCK_FRAMES, Ending, Motion, Player, Room};
use dramaturg_client::Schedule;
use dramaturg_engine::{Command, CommandId, Input, Outcome, Output, Rehearsal, RequestId};
use dramaturg_wire::v1;

use crate::media::Media;
use crate::output::create_wav;
use crate::wav::Wav;

/// It stands in for the room's client, so holds and `done=` take as long as the sounds do.
pub struct Recording {
    room: Arc<Room>,
    player: Player<v1::CommandId>,
    wav: Wav,
    frames: u64,
    schedule: Schedule,
    /// What stands for the first frame. Only the time since then matters.
    start: Instant,
    /// Those of the commands that have `done=`.
    requests: BTreeMap<CommandId, RequestId>,
}

impl Recording {
    pub fn create(room: Arc<Room>, media: Media, path: &Path) -> io::Result<Self> {
        let wav = create_wav(&room, &media, path)?;
        let player = Player::new(room.clone(), Box::new(media));
        let (frames, schedule, requests) = Default::default();
        Ok(Recording { room, player, wav, frames, schedule, start: Instant::now(), requests })
    }

    /// Whether a command is for its room, so that it is the one to answer.
    pub fn takes(&self, command: &Command) -> bool {
        self.room.takes(&command.kind, command.to.as_deref())
    }

    /// Plays from the tick that has just run to the next. Gives the reason for each failure.
    pub fn play(&mut self, output: &Output, show: &mut Rehearsal) -> io::Result<Vec<String>> {
        if output.started {
            self.player.reset();
            (self.schedule, self.requests) = Default::default();
        }
        show.engine.for_each_pose(|agent, pose| {
            let (velocity, acceleration) = (pose.linear_velocity, pose.linear_acceleration);
            self.player.pose(agent, Motion { location: pose.location, velocity, acceleration });
        });
        for command in output.commands().filter(|it| self.room.takes(&it.kind, it.to.as_deref())) {
            self.schedule.add(command.into());
            self.requests.extend(command.done.map(|request| (command.id, request)));
        }

        let (next, rate) = (show.engine.next_tick(), f64::from(self.room.rate));
        let end = (next.0 as f64 * rate / show.engine.show().rate()).round() as u64;
        let (mut failures, mut block) = (Vec::new(), Vec::new());
        self.settle(show, &mut failures);
        output.departed.iter().for_each(|agent| self.player.depart(agent));
        while self.frames < end {
            let frames = (end - self.frames).min(BLOCK_FRAMES as u64);
            block.resize(frames as usize * self.room.channels(), 0.0);
            self.player.render(&mut block);
            self.wav.write(&block)?;
            self.frames += frames;
            self.settle(show, &mut failures);
        }
        Ok(failures)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.wav.save()
    }

    /// Ends the commands that are over, and begins those that nothing holds back any more.
    fn settle(&mut self, show: &mut Rehearsal, failures: &mut Vec<String>) {
        let now =
            self.start + Duration::from_secs_f64(self.frames as f64 / f64::from(self.room.rate));
        loop {
            let late = std::iter::from_fn(|| self.schedule.overdue(now));
            let mut ended: Vec<_> = late.map(|id| (id, Outcome::Timeout)).collect();
            for (id, ending) in self.player.endings() {
                if let Ending::Failed(reason) = &ending {
                    failures.push(reason.clone());
                }
                let outcome = ending.result().map_or_else(Outcome::Failed, |()| Outcome::Ok(None));
                ended.extend(id.map(|id| (id, outcome)));
            }
            for (id, outcome) in ended {
                self.schedule.end(id);
                if let Some(request) = self.requests.remove(&CommandId::from(id)) {
                    show.schedule(show.engine.next_tick(), Input::Reply { request, outcome });
                }
            }
            let Some(command) = self.schedule.start(now) else { return };
            self.player.command(&command.words, command.id.unwrap_or_default());
        }
    }
}
