//! Between the messages of `causal.proto`, and the causal engine's samples and verdicts.

use dramaturg_causality::{
    Application, Cue, Effect, EventId, EventKind, Law, Object, Occurrence, Recast, Role, Ruling,
    Sample, Step, Term, TraitId, Verdict,
};

use crate::v1::law::{self, step, term};
use crate::{Malformed, v1};

fn written<'a, T: 'a, U: From<&'a T>>(items: &'a [T]) -> Vec<U> {
    items.iter().map(U::from).collect()
}

fn read<T, U: TryFrom<T, Error = Malformed>>(items: Vec<T>) -> Result<Vec<U>, Malformed> {
    items.into_iter().map(U::try_from).collect()
}

fn needed<T, U>(field: Option<T>, what: &'static str) -> Result<U, Malformed>
where
    U: TryFrom<T, Error = Malformed>,
{
    field.ok_or(Malformed::Missing(what))?.try_into()
}

fn number(event: Option<EventId>) -> Option<u32> {
    event.map(|event| event.0)
}

impl From<&Sample> for v1::JudgeRequest {
    fn from(sample: &Sample) -> Self {
        let events = sample.events.iter().map(|kind| v1::EventKind {
            name: kind.name.to_string(),
            needs: kind.needs.map(|it| it.0),
            once: kind.is_once,
            opposite: number(kind.opposite),
        });
        let laws = sample.laws.iter();
        let objects = sample.objects.iter().map(|object| {
            let [x, y, z] = object.location;
            v1::CausalObject {
                name: object.name.to_string(),
                location: Some(v1::Vector { x, y, z }),
                classes: object.classes.clone(),
                traits: object.traits.iter().map(|it| it.0).collect(),
            }
        });
        let application = |it: &Application| v1::occurrence::Application {
            law: it.law,
            given: written(&it.given),
        };
        let occurrences = sample.occurrences.iter().map(|occurrence| v1::Occurrence {
            at: occurrence.at,
            roles: written(&occurrence.roles),
            effects: written(&occurrence.effects),
            given: written(&occurrence.given),
            laws: occurrence.laws.iter().map(application).collect(),
        });
        v1::JudgeRequest {
            surprise: sample.surprise,
            events: events.collect(),
            laws: laws
                .map(|it| v1::Law { name: it.name.to_string(), steps: written(&it.steps) })
                .collect(),
            objects: objects.collect(),
            occurrences: occurrences.collect(),
        }
    }
}

impl TryFrom<v1::JudgeRequest> for Sample {
    type Error = Malformed;

    fn try_from(request: v1::JudgeRequest) -> Result<Self, Malformed> {
        let events = request.events.into_iter().map(|kind| EventKind {
            name: kind.name.into(),
            needs: kind.needs.map(TraitId),
            is_once: kind.once,
            opposite: kind.opposite.map(EventId),
        });
        let laws = request.laws.into_iter();
        let laws = laws.map(|law| Ok(Law { name: law.name.into(), steps: read(law.steps)? }));
        let objects = request.objects.into_iter().map(|object| Object {
            name: object.name.into(),
            location: object.location.map_or([0.0; 3], |v1::Vector { x, y, z }| [x, y, z]),
            classes: object.classes,
            traits: object.traits.into_iter().map(TraitId).collect(),
        });
        Ok(Sample {
            surprise: request.surprise,
            events: events.collect(),
            laws: laws.collect::<Result<_, _>>()?,
            objects: objects.collect(),
            occurrences: read(request.occurrences)?,
        })
    }
}

impl TryFrom<v1::Occurrence> for Occurrence {
    type Error = Malformed;

    fn try_from(occurrence: v1::Occurrence) -> Result<Self, Malformed> {
        let laws = occurrence.laws.into_iter();
        let laws = laws.map(|it| Ok(Application { law: it.law, given: read(it.given)? }));
        Ok(Occurrence {
            at: occurrence.at,
            roles: read(occurrence.roles)?,
            effects: read(occurrence.effects)?,
            given: read(occurrence.given)?,
            laws: laws.collect::<Result<_, _>>()?,
        })
    }
}

impl From<&Term> for law::Term {
    fn from(term: &Term) -> Self {
        let kind = match *term {
            Term::Role(role) => term::Kind::Role(role.0),
            Term::Given(at) => term::Kind::Given(at),
        };
        law::Term { kind: Some(kind) }
    }
}

impl TryFrom<law::Term> for Term {
    type Error = Malformed;

    fn try_from(term: law::Term) -> Result<Self, Malformed> {
        Ok(match term.kind.ok_or(Malformed::Missing("a term's kind"))? {
            term::Kind::Role(role) => Term::Role(Role(role)),
            term::Kind::Given(at) => Term::Given(at),
        })
    }
}

impl From<&Cue> for law::Cue {
    fn from(Cue { event, to, args, after }: &Cue) -> Self {
        let (to, after) = (Some(to.into()), after.as_ref().map(Into::into));
        law::Cue { event: event.0, to, args: written(args), after }
    }
}

impl TryFrom<law::Cue> for Cue {
    type Error = Malformed;

    fn try_from(law::Cue { event, to, args, after }: law::Cue) -> Result<Self, Malformed> {
        let (to, after) = (needed(to, "an effect's to")?, after.map(Term::try_from).transpose()?);
        Ok(Cue { event: EventId(event), to, args: read(args)?, after })
    }
}

impl From<&Recast> for law::Recast {
    fn from(&Recast { role, needs, only }: &Recast) -> Self {
        law::Recast { role: role.0, needs: needs.map(|it| it.0), only: number(only) }
    }
}

fn recast(recast: Option<law::Recast>) -> Result<Recast, Malformed> {
    let law::Recast { role, needs, only } = recast.ok_or(Malformed::Missing("a step's role"))?;
    Ok(Recast { role: Role(role), needs: needs.map(TraitId), only: only.map(EventId) })
}

impl From<&Step> for law::Step {
    fn from(step: &Step) -> Self {
        use step::Kind;
        let steps = |steps: &Vec<Step>| law::Steps { steps: written(steps) };
        let kind = match step {
            Step::Swap { recast, among, within } => Kind::Swap(law::Swap {
                recast: Some(recast.into()),
                among: among.0,
                within: *within,
            }),
            Step::Trade([one, other]) => {
                Kind::Trade(law::Trade { one: Some(one.into()), other: Some(other.into()) })
            }
            Step::Exchange(recast) => Kind::Exchange(recast.into()),
            Step::Move { recast, to } => {
                Kind::Move(law::Move { recast: Some(recast.into()), to: Some(to.into()) })
            }
            Step::Reorder(events) => {
                Kind::Reorder(law::Reorder { events: events.iter().map(|it| it.0).collect() })
            }
            Step::Delay { seconds, only } => {
                Kind::Delay(law::Delay { seconds: Some(seconds.into()), only: number(*only) })
            }
            Step::Reverse => Kind::Reverse(law::Reverse {}),
            Step::Undo { after } => Kind::Undo(after.into()),
            Step::Add(cue) => Kind::Add(cue.into()),
            Step::Delete { only } => Kind::Delete(law::Delete { only: number(*only) }),
            Step::Choice { options, otherwise } => Kind::Choice(law::Choice {
                options: options.iter().map(steps).collect(),
                otherwise: otherwise.as_ref().map(steps),
            }),
        };
        law::Step { kind: Some(kind) }
    }
}

impl TryFrom<law::Step> for Step {
    type Error = Malformed;

    // Both decoders bound the nesting, so this recursion is shallow.
    fn try_from(step: law::Step) -> Result<Self, Malformed> {
        use step::Kind;
        Ok(match step.kind.ok_or(Malformed::Missing("a step's kind"))? {
            Kind::Swap(it) => Step::Swap {
                recast: recast(it.recast)?,
                among: TraitId(it.among),
                within: it.within,
            },
            Kind::Trade(it) => Step::Trade([recast(it.one)?, recast(it.other)?]),
            Kind::Exchange(it) => Step::Exchange(recast(Some(it))?),
            Kind::Move(it) => {
                Step::Move { recast: recast(it.recast)?, to: needed(it.to, "a move's to")? }
            }
            Kind::Reorder(it) => Step::Reorder(it.events.into_iter().map(EventId).collect()),
            Kind::Delay(it) => Step::Delay {
                seconds: needed(it.seconds, "a delay's seconds")?,
                only: it.only.map(EventId),
            },
            Kind::Reverse(_) => Step::Reverse,
            Kind::Undo(after) => Step::Undo { after: after.try_into()? },
            Kind::Add(cue) => Step::Add(cue.try_into()?),
            Kind::Delete(it) => Step::Delete { only: it.only.map(EventId) },
            Kind::Choice(it) => Step::Choice {
                options: it
                    .options
                    .into_iter()
                    .map(|it| read(it.steps))
                    .collect::<Result<_, _>>()?,
                otherwise: it.otherwise.map(|it| read(it.steps)).transpose()?,
            },
        })
    }
}

impl From<Verdict> for v1::JudgeResponse {
    fn from(verdict: Verdict) -> Self {
        let effect = |Effect { event, to, args, after, was }| v1::ruling::Effect {
            event: event.0,
            to: to.to_string(),
            args: written(&args),
            after,
            was,
        };
        let ruling = |Ruling { occurrence, laws, effects }| v1::Ruling {
            occurrence,
            laws,
            effects: effects.into_iter().map(effect).collect(),
        };
        v1::JudgeResponse { rulings: verdict.rulings.into_iter().map(ruling).collect() }
    }
}

impl TryFrom<v1::JudgeResponse> for Verdict {
    type Error = Malformed;

    fn try_from(response: v1::JudgeResponse) -> Result<Self, Malformed> {
        let effect = |v1::ruling::Effect { event, to, args, after, was }| {
            Ok(Effect { event: EventId(event), to: to.into(), args: read(args)?, after, was })
        };
        let ruling = |v1::Ruling { occurrence, laws, effects }| {
            let effects = effects.into_iter().map(effect).collect::<Result<_, Malformed>>()?;
            Ok(Ruling { occurrence, laws, effects })
        };
        Ok(Verdict { rulings: response.rulings.into_iter().map(ruling).collect::<Result<_, _>>()? })
    }
}
