//! The flight of a thrown thing, under gravity and a drag in proportion to its speed.

use crate::vector::Vector;

/// With this drag the acceleration keeps its direction, and fades by `exp(-drag * time)`.
pub(crate) struct Arc {
    pub from: Vector,
    pub velocity: Vector,
    pub gravity: Vector,
    pub drag: f64,
}

impl Arc {
    /// How much of the first velocity has been added to the place by `time`, and how much of gravity.
    fn shares(&self, time: f64) -> (f64, f64) {
        let x = self.drag * time;
        if x > 0.01 {
            let coasted = -libm::expm1(-x) / self.drag;
            return (coasted, (time - coasted) / self.drag);
        }
        // The closed form cancels to nothing as the drag goes to 0, so here is its series.
        let series = [8.0, 7.0, 6.0, 5.0, 4.0, 3.0].iter().fold(1.0, |sum, n| 1.0 - x / n * sum);
        let fallen = time * time / 2.0 * series;
        (time - self.drag * fallen, fallen)
    }

    fn first_acceleration(&self) -> Vector {
        self.gravity - self.velocity * self.drag
    }

    pub fn place(&self, time: f64) -> Vector {
        let (coasted, fallen) = self.shares(time);
        self.from + (self.velocity * coasted + self.gravity * fallen)
    }

    pub fn velocity_at(&self, time: f64) -> Vector {
        self.velocity + self.first_acceleration() * self.shares(time).0
    }

    /// A bound on how far the arc strays from the chord between two times.
    pub fn sag(&self, start: f64, end: f64) -> f64 {
        let acceleration = self.first_acceleration().length() * libm::exp(-self.drag * start);
        let span = end - start;
        acceleration * (span * span / 8.0).min(1.0 / (self.drag * self.drag))
    }

    /// The distance flown by `time`, to about ten digits.
    pub fn length(&self, time: f64) -> f64 {
        let samples = [0.0, time / 2.0, time].map(|time| self.sample(time));
        self.integrate(samples, simpson(samples) * 1e-11, 50)
    }

    fn sample(&self, time: f64) -> Sample {
        Sample { time, speed: self.velocity_at(time).length() }
    }

    /// Simpson's rule, on ever smaller parts where the speed turns sharply.
    fn integrate(&self, whole @ [a, b, c]: [Sample; 3], tolerance: f64, depth: u32) -> f64 {
        let half = |a: Sample, b: Sample| [a, self.sample(a.time.midpoint(b.time)), b];
        let halves = [half(a, b), half(b, c)];
        let finer = simpson(halves[0]) + simpson(halves[1]);
        let error = (finer - simpson(whole)) / 15.0;
        if depth == 0 || error.abs() <= tolerance {
            return finer + error;
        }
        halves.iter().map(|&half| self.integrate(half, tolerance, depth - 1)).sum()
    }
}

#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    speed: f64,
}

fn simpson([a, b, c]: [Sample; 3]) -> f64 {
    (c.time - a.time) / 6.0 * (a.speed + 4.0 * b.speed + c.speed)
}
