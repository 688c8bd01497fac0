//! One call's work, on a thread of its own.

use std::time::{Duration, Instant};

use dramaturg_planning::Options;
use dramaturg_planning::read::File;
use dramaturg_plot::{Budget, Course, Halt, MAX_VARIANTS, Plot, Premise, Texts};
use dramaturg_service::Abandoned;
use dramaturg_wire::v1::no_plot::Cause;
use dramaturg_wire::v1::{self, repair_response};
use tonic::Status;

use crate::{GRACE, Limits, message};

pub struct Call<'a> {
    pub limits: Limits,
    pub taken: Instant,
    pub abandoned: &'a Abandoned,
}

pub fn plan(request: v1::PlanRequest, call: &Call<'_>) -> Result<v1::PlanResponse, Status> {
    let count = request.variants as usize;
    if count > MAX_VARIANTS {
        return Err(Status::invalid_argument(format!(
            "variants is over the limit of {MAX_VARIANTS}"
        )));
    }
    let (premise, _) = read(&request.premise.unwrap_or_default(), None)?;
    Ok(match call.search(&premise, request.effort, |budget| premise.plots(count, budget)) {
        Ok(plots) => v1::PlanResponse { plots, no_plot: None },
        Err(none) => v1::PlanResponse { plots: Vec::new(), no_plot: Some(none) },
    })
}

pub fn repair(request: v1::RepairRequest, call: &Call<'_>) -> Result<v1::RepairResponse, Status> {
    let repair = Some([file("plan", &request.plan), file("history", &request.history)]);
    let (premise, course) = read(&request.premise.unwrap_or_default(), repair)?;
    let found = call.search(&premise, request.effort, |budget| {
        course.iter().map(|course| premise.repair(course, budget)).collect()
    });
    let outcome = match found {
        Ok(mut plots) => plots.pop().map(repair_response::Outcome::Plot),
        Err(none) => Some(repair_response::Outcome::NoPlot(none)),
    };
    Ok(v1::RepairResponse { outcome })
}

fn file<'a>(path: &'a str, text: &'a str) -> File<'a> {
    File { path, bytes: text.as_bytes() }
}

fn read(
    premise: &v1::Premise,
    repair: Option<[File<'_>; 2]>,
) -> Result<(Premise, Option<Course>), Status> {
    let (read, report) = Premise::read(Texts {
        domain: file("domain", &premise.domain),
        problem: file("problem", &premise.problem),
        narrative: Some(file("narrative", &premise.narrative)).filter(|own| !own.bytes.is_empty()),
        repair,
    });
    read.ok_or_else(|| Status::invalid_argument(report.first_error().unwrap_or_default()))
}

impl Call<'_> {
    fn search(
        &self,
        premise: &Premise,
        effort: Option<v1::Effort>,
        find: impl FnOnce(&Budget<'_>) -> Result<Vec<Plot>, Halt>,
    ) -> Result<Vec<v1::Plot>, v1::NoPlot> {
        let effort = effort.unwrap_or_default();
        let within = |asked: u64, most: u64| if asked == 0 { most } else { asked.min(most) };
        let memory = within(effort.memory_bytes, self.limits.memory as u64) as usize;
        let options = Options { seed: effort.seed, work: within(effort.work, u64::MAX), memory };
        let time = within(effort.timeout_ms.into(), self.limits.time.as_millis() as u64);
        let is_late = |time| self.abandoned.is_so() || self.taken.elapsed() >= time;
        let (time, end) = (Duration::from_millis(time), Duration::from_millis(time) + GRACE);
        let tell = |plot: &Plot| {
            let options = Options { work: u64::MAX, ..options };
            let structure = premise.structure(plot, &Budget::new(options, &|| is_late(end)))?;
            Ok(message(premise, plot, &structure))
        };
        let told = find(&Budget::new(options, &|| is_late(time)))
            .and_then(|plots| plots.iter().map(tell).collect());
        told.map_err(|halt| {
            let cause = match halt {
                Halt::Impossible(_) => Cause::Impossible,
                Halt::Stopped => Cause::OutOfTime,
                Halt::OutOfWork => Cause::OutOfWork,
                Halt::OutOfMemory => Cause::OutOfMemory,
            };
            v1::NoPlot { cause: cause.into(), reason: halt.to_string() }
        })
    }
}
