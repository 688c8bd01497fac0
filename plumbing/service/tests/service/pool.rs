//! Workers and the pool that calls them, on a real broker.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use dramaturg_bus::{Bus, Bytes, Message};
use dramaturg_service::{
    CALL_HEADER, Identity, Job, Pool, PoolError, TIMEOUT_HEADER, Worker, call, call_subject,
    cancel_subject,
};
use dramaturg_testing::NatsServer;
use futures_util::future::try_join_all;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};
use tonic::Status;

use crate::PATIENCE;

/// Echoes after a while, and counts the calls that it has begun.
struct Replica {
    job: Job,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

async fn replica(bus: &Bus, takes: Duration) -> Replica {
    let job = Job::new("echo", "", "", move |payload: Bytes| async move {
        sleep(takes).await;
        if payload == "bad" { Err(Status::invalid_argument("not that")) } else { Ok(payload) }
    });
    start(bus, job).await
}

async fn start(bus: &Bus, job: Job) -> Replica {
    let worker = Worker::announce(bus, Identity::new("test", ""), vec![job.clone()]).await.unwrap();
    let (stop, stopped) = oneshot::channel();
    Replica { job, stop, task: tokio::spawn(worker.work(async { _ = stopped.await })) }
}

async fn echo(pool: &Pool, text: String) -> Result<(), PoolError> {
    let answer = pool.call("echo", text.clone().into(), Instant::now() + PATIENCE).await?;
    assert_eq!(answer, text);
    Ok(())
}

async fn burst(pool: &Pool, calls: usize) {
    try_join_all((0..calls).map(|n| echo(pool, n.to_string()))).await.unwrap();
}

/// Calls until the replica has been given one.
async fn reach(pool: &Pool, replica: &Replica) {
    let reached = async {
        while replica.job.load().0 == 0 {
            burst(pool, 4).await;
        }
    };
    timeout(PATIENCE, reached).await.unwrap();
}

#[tokio::test]
async fn a_hung_a_slow_a_dead_and_a_leaving_replica_lose_no_call() {
    let server = NatsServer::start();
    for bus in [Bus::in_process(), Bus::connect(server.url()).await.unwrap()] {
        let quick = Duration::from_millis(2);
        let (good, pool) = (replica(&bus, quick).await, Pool::new(&bus));
        pool.services().wait_for(|names| names.contains("echo")).await.unwrap();
        let mut others = Vec::new();
        for takes in [10 * PATIENCE, 10 * quick, quick, quick] {
            others.push(replica(&bus, takes).await);
            reach(&pool, others.last().unwrap()).await;
        }
        let (leaving, dying) = (others.pop().unwrap(), others.pop().unwrap());
        tokio::join!(burst(&pool, 1000), async {
            sleep(5 * quick).await;
            dying.task.abort();
            leaving.stop.send(()).unwrap();
        });
        leaving.task.await.unwrap();
        // The hung one fills its window once, and the good one is not the one that is left idle.
        assert!(others[0].job.load().0 <= 32);
        assert!(good.job.load().0 > others[0].job.load().0);
    }
}

#[tokio::test]
async fn with_nobody_a_call_fails_and_a_refusal_is_final() {
    let bus = Bus::in_process();
    let pool = Pool::new(&bus);
    assert_eq!(echo(&pool, "hello".into()).await, Err(PoolError::Nobody("echo".into())));

    let only = replica(&bus, Duration::ZERO).await;
    pool.services().wait_for(|names| names.contains("echo")).await.unwrap();
    assert_eq!(echo(&pool, "bad".into()).await.unwrap_err().to_string(), "not that");
    assert_eq!(only.job.load().0, 1);

    only.stop.send(()).unwrap();
    only.task.await.unwrap();
    assert_eq!(echo(&pool, "hello".into()).await, Err(PoolError::Nobody("echo".into())));
    pool.services().wait_for(|names| names.is_empty()).await.unwrap();
}

#[tokio::test]
async fn a_replica_that_is_leaving_finishes_what_it_has_taken() {
    let (bus, go_on, begun) = (Bus::in_process(), Arc::new(Notify::new()), Arc::new(Notify::new()));
    let shared = (go_on.clone(), begun.clone());
    let job = Job::new("echo", "", "", move |payload: Bytes| {
        let (go_on, begun) = shared.clone();
        async move {
            begun.notify_one();
            go_on.notified().await;
            Ok(payload)
        }
    });
    let only = start(&bus, job).await;
    let ask = || call(&bus, Message::new(call_subject("echo"), "first"), PATIENCE);
    let (first, ()) = tokio::join!(ask(), async {
        begun.notified().await;
        only.stop.send(()).unwrap();
        sleep(Duration::from_millis(10)).await;
        assert_eq!(ask().await.unwrap_err().to_string(), "this replica is leaving");
        go_on.notify_one();
    });
    assert_eq!(first.unwrap().payload, "first");
}

#[tokio::test]
async fn work_stops_at_its_deadline_and_when_it_is_cancelled() {
    struct Counted(Arc<AtomicUsize>);
    impl Drop for Counted {
        fn drop(&mut self) {
            self.0.fetch_add(1, SeqCst);
        }
    }
    let (bus, dropped) = (Bus::in_process(), Arc::new(AtomicUsize::new(0)));
    let counter = dropped.clone();
    let job = Job::new("echo", "", "", move |_: Bytes| {
        let counted = Counted(counter.clone());
        async move {
            let _counted = counted;
            std::future::pending().await
        }
    });
    let only = start(&bus, job).await;
    let with = |header, value| {
        let mut request = Message::new(call_subject("echo"), "");
        request.headers.insert(header, value).unwrap();
        request
    };
    let late = call(&bus, with(TIMEOUT_HEADER, "5"), PATIENCE).await;
    assert_eq!(
        (late.unwrap_err().to_string(), dropped.load(SeqCst)),
        ("the call's deadline passed".into(), 1)
    );

    let _replies = bus.request_many(with(CALL_HEADER, "mine")).await.unwrap();
    let cancelled = async {
        // It never ends by itself, and has no deadline.
        while only.job.load() != (2, 0) {
            bus.publish(Message::new(cancel_subject(), "mine")).await.unwrap();
            sleep(Duration::from_millis(1)).await;
        }
    };
    timeout(PATIENCE, cancelled).await.expect("the call is cancelled");
}
