//! Keeps the APEs on a bus as busy as they can be, through the pool that a show uses, and prints
//! how many calls a second they answer.
//!
//!     cargo bench --bench ape -- NATS_URL [SECONDS]

#![allow(clippy::print_stdout, reason = "a benchmark's job is to print its figures")]

use std::error::Error;
use std::time::Duration;

use dramaturg_ape::{Model, Query, Question, Scenery, Service, Viewpoint};
use dramaturg_bus::{Bus, Bytes};
use dramaturg_service::Pool;
use dramaturg_wire::{decode_answer, encode_question, scene_store};
use futures_util::future::try_join_all;
use tokio::time::Instant;

/// Enough that a replica whose share of a core comes in slices always has work when it wakes.
const CALLERS: usize = 48;
const WARM_UP: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(60);

/// A crowd of 150 among 2,500 pillars, in which everyone looks at everyone.
fn crowd() -> Result<(Scenery, Question), Box<dyn Error>> {
    let (mut model, mut random) = (Model::default(), fastrand::Rng::with_seed(1));
    let mut spot = |y: f64| [random.f64() * 200.0, y, random.f64() * 200.0];
    for number in 0..2_500 {
        let [x, _, z] = spot(0.0);
        model.add_box(&format!("pillar {number}"), [x, 0.0, z], [x + 0.3, 3.0, z + 0.3])?;
    }
    let person = |_| Viewpoint { point: spot(1.6), body: None, facing: [0.0, 0.0, 1.0] };
    let people: Vec<_> = (0..150).map(person).collect();
    let query = Query::Los {
        lookers: people.clone(),
        targets: people,
        fov: None,
        range: None,
        ignore: Vec::new(),
    };
    let scenery = Scenery::of(&model);
    let question = Question { scene: scenery.hash().into(), bodies: [].into(), query };
    Ok((scenery, question))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let url = args.next().ok_or("give the URL of a NATS server that has APEs on it")?;
    let time = Duration::from_secs(args.next().map_or(Ok(10), |seconds| seconds.parse())?);

    let (bus, (scenery, question)) = (Bus::connect(&url).await?, crowd()?);
    let bytes = Bytes::from_owner(scenery.bytes().clone());
    scene_store(&bus).await?.put(scenery.hash(), bytes).await?;
    let (pool, payload) = (Pool::new(&bus), Bytes::from(encode_question(&question)));
    let call = || pool.call(Service::Los.name(), payload.clone(), Instant::now() + PATIENCE);
    let first = call().await?;
    decode_answer(Service::Los, &first)?;

    let counted = Instant::now() + WARM_UP..Instant::now() + WARM_UP + time;
    let caller = async |_| {
        let mut answered = 0;
        while Instant::now() < counted.end {
            if call().await? != first {
                return Err::<usize, Box<dyn Error>>(
                    "two replicas have answered differently".into(),
                );
            }
            answered += usize::from(counted.contains(&Instant::now()));
        }
        Ok(answered)
    };
    let answered: usize = try_join_all((0..CALLERS).map(caller)).await?.iter().sum();
    let (rate, size) = (answered as f64 / time.as_secs_f64(), question.query.size());
    println!("{rate:.1} calls a second, of {size} lines of sight each");
    Ok(())
}
