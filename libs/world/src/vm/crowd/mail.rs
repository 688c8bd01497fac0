//! Signals that many agents of a block take at once, and the communiques that they send at once.

use dramaturg_script::Value;
use dramaturg_script::program::{Effect, Source};

use super::names::{plain, seat_named};
use super::{Crowd, Outcome, WORK_OF_THE_LANES, unless};
use crate::block::{LANES, Lanes, bits, each_lane, lanes_where};
use crate::inboxes::{Delivered, Link};
use crate::letter::{FEW_ARGS, Letter, NO_ARG};
use crate::limits::EFFECT_COST;
use crate::seating::Seat;
use crate::vm::{Machine, Stack, case_budget};

/// Fewer agents than this are quicker one at a time.
const MANY: u32 = 6;

static ABSENT: Lanes = [NO_ARG; LANES];

impl Machine<'_> {
    /// Has agents take all their mail: the first signal of each, then the second, while they are many.
    pub fn receive_all(&mut self, stack: &mut Stack, delivered: &Delivered, mut lanes: u64) {
        let (inboxes, seating) = (&delivered.inboxes, &self.scene.cast.seating);
        let block = self.block.number;
        let first = |lane| inboxes.first(seating, Seat::new(block, lane));
        if self.block.agents.len() < LANES || self.scene.debug || lanes.count_ones() < MANY {
            return bits(lanes).for_each(|lane| {
                self.select(lane);
                self.receive_from(stack, delivered, first(lane));
            });
        }
        let mut links = *inboxes.firsts(seating, block);
        while lanes.count_ones() >= MANY {
            self.receive_one(stack, delivered, &links, lanes);
            lanes &= lanes_where(|lane| !links[lane].is_last());
            bits(lanes)
                .for_each(|lane| links[lane] = inboxes.after(links[lane]).unwrap_or_default());
        }
        for lane in bits(lanes) {
            self.select(lane);
            self.receive_from(stack, delivered, Some(links[lane]));
        }
    }

    fn receive_one(
        &mut self,
        stack: &mut Stack,
        delivered: &Delivered,
        links: &[Link; LANES],
        mut lanes: u64,
    ) {
        while let Some(first) = bits(lanes).next() {
            let signal = links[first].signal;
            let takers = lanes & lanes_where(|lane| links[lane].signal == signal);
            lanes &= !takers;
            for action in self.class.actions_for(signal) {
                let mut alone = takers & self.lanes_in(action.behaviour.state);
                if alone.count_ones() >= MANY {
                    let (code, mail, mut unfit) = (action.behaviour.code, (delivered, links), 0);
                    alone = self.as_crowd(code, Some(mail), alone, |crowd| {
                        unfit = crowd.take_arguments(mail, action.params);
                        crowd.run(stack);
                    });
                    alone |= unfit;
                }
                for lane in bits(alone) {
                    self.select(lane);
                    self.act(stack, action, delivered, links[lane].mail);
                }
            }
        }
    }
}

impl Crowd<'_, '_> {
    /// Gives the lanes whose arguments it cannot hold, which take no part.
    fn take_arguments(
        &mut self,
        (delivered, links): (&Delivered, &[Link; LANES]),
        count: u16,
    ) -> u64 {
        let (mut unfit, mut others, mut numbers) = (0, 0, [[0.0; LANES]; FEW_ARGS]);
        each_lane(
            self.mask,
            #[inline(always)]
            |lane| {
                let mail = delivered.mail(links[lane].mail);
                match mail.contents() {
                    _ if !mail.suits(count.into()) => unfit |= 1 << lane,
                    Ok(&given) => [numbers[0][lane], numbers[1][lane]] = given,
                    Err(_) => others |= 1 << lane,
                }
            },
        );
        for (at, numbers) in (0..count).zip(&numbers) {
            let register = self.numbers_of(at);
            self.registers.numbers[register] = *numbers;
        }
        for lane in bits(others) {
            let args = delivered.mail(links[lane].mail).contents().err().unwrap_or_default();
            for (at, arg) in (0..count).zip(args) {
                if let Value::Number(n) = *arg {
                    let register = self.numbers_of(at);
                    self.registers.numbers[register][lane] = n;
                    continue;
                }
                let seat = plain(self.machine.scene.cast, seat_named(&self.machine.scene, arg));
                let value = &mut self.registers.values[usize::from(at)];
                value.seats[lane] = seat;
                *if seat == Seat::NONE { &mut unfit } else { &mut value.agents } |= 1 << lane;
            }
        }
        self.registers.values[..count.into()].iter_mut().for_each(|it| it.numbers = !it.agents);
        self.machine.vm.out.work += WORK_OF_THE_LANES;
        self.mask &= !unfit;
        unfit
    }

    #[inline(never)]
    pub(super) fn send(&mut self, effect: &Effect) -> Outcome {
        let Effect::Send { to, signal: Source::Constant(signal), args, after: None, key: None } =
            effect
        else {
            return Err(self.mask);
        };
        let signal = self.machine.brief_signal(&self.code.constants[usize::from(*signal)]);
        let signal = signal.filter(|_| args.len() <= FEW_ARGS).ok_or(self.mask)?;
        let (to, mut registers) = (self.seats(*to)?, [None; FEW_ARGS]);
        for ((register, &arg), nth) in registers.iter_mut().zip(args).zip(0..) {
            *register = Some(self.number(arg, nth)?);
        }
        let machine = &mut *self.machine;
        let (most, budget, block) =
            (machine.most_effects(), machine.full_budget, machine.block.number);
        let tallies: &mut [_; LANES] =
            machine.block.tallies(machine.scene.clock.tick).try_into().map_err(|_| self.mask)?;
        let mut short = 0;
        each_lane(self.mask, |lane| {
            let (tally, cost) = (&tallies[lane], EFFECT_COST as u64);
            if tally.effects >= most || case_budget(budget, tally) < u64::from(tally.owed) + cost {
                short |= 1 << lane;
            }
        });
        unless(short)?;

        let (out, seating, mail) = (&mut machine.vm.out, &machine.scene.cast.seating, self.mail);
        let numbers = |at: usize| registers[at].map_or(&ABSENT, |it| &self.registers.numbers[it]);
        let (to, first, second) = (&self.registers.values[to].seats, numbers(0), numbers(1));
        let (seated, mut left) = (seating.block(block), self.mask);
        out.sent.extend((0..left.count_ones()).map(move |_| {
            let lane = left.trailing_zeros() as usize % LANES;
            left &= left - 1;
            tallies[lane].owed += EFFECT_COST as u32;
            tallies[lane].effects += 1;
            let cause = mail.map(|(delivered, links)| delivered.id(links[lane].mail));
            let (seats, args) = ([Seat::new(block, lane), to[lane]], [first[lane], second[lane]]);
            Letter::brief(seated[lane].1, seats, (signal, args), cause)
        }));
        (out.busy, self.owing) = (true, self.owing | self.mask);
        out.work += 4 * WORK_OF_THE_LANES;
        Ok(())
    }
}
